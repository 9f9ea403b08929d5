"""rules.yaml: each scenario's rules beside their quotes, for a person to edit or reject."""

from collections import Counter
from pathlib import Path

import yaml

from worksample.drafting.scenarios import Scenario
from worksample.errors import InputError
from worksample.records.base import FORMAT, Record
from worksample.storage.edited import read_record
from worksample.storage.files import write_text

RULES_FILE = "rules.yaml"
_HEADER = """\
# Edit anything here, then run the same command again: only the scenarios that you change are drafted anew.
# Set `rejected: true` to leave out a rule or a scenario. Quotes must stand in the documents.
# A rule without quotes becomes a house rule, which the agent is told.
"""


class Entry(Scenario):
    documents: list[str]
    """Paths under the run's documents/ folder."""
    patterns: bool = False
    """Read by the extractive drafter, not by an analyst."""


class _Content(Record):
    format: int = FORMAT
    scenarios: list[Entry] = []


def read_rules_file(path: Path) -> list[Entry]:
    entries = read_record(path, _Content).scenarios if path.exists() else []
    for name, count in Counter(entry.id for entry in entries).items():
        if count > 1:
            raise InputError(f'{path}: two scenarios have the id "{name}"; give each its own')
    return entries


def write_rules_file(path: Path, entries: list[Entry]) -> None:
    content = _Content(scenarios=entries).model_dump()
    for scenario in content["scenarios"]:
        scenario["rules"] = scenario.pop("rules")  # Last, since they are long.
    write_text(path, _HEADER + yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=110))
