"""The analyst: from documents to non-overlapping scenarios, each with its rules and their quotes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, TypeVar, get_args

from worksample.branches import together
from worksample.documents.quotes import find_quote, normalise
from worksample.drafting.excerpts import Piece, Text
from worksample.drafting.scenarios import INDUSTRIES, Scenario
from worksample.drafting.team import Team
from worksample.records.base import Record
from worksample.records.blueprint import Archetype, FeatureKind

S = TypeVar("S", bound=Scenario)
_MOST_SHARED = 0.6
"""Of a scenario's quotes. Definitions are rightly shared; more than this is the same scenario again."""


class Analysis(Record):
    scenarios: list[Scenario]
    note: str = ""


async def analyse(team: Team, text: Text, *, occupation: str = "", turn: int = 0) -> Analysis:
    """Part by part. Each `turn` and part puts other archetypes and features first, so that a run covers them all."""
    count = team.settings.scenarios

    async def read(number: int, part: list[Piece]) -> Analysis:
        shown = text.with_context(part)
        return await _ask(
            team,
            text,
            shown,
            outdated=None,
            count=count,
            occupation=occupation,
            archetypes=_rotated(get_args(Archetype), (turn + number) * count),
            features=_rotated(get_args(FeatureKind), turn + number),
            context=list(dict.fromkeys(piece.section for piece in shown if piece not in part)),
        )

    analyses = await together(*(read(number, part) for number, part in enumerate(text.parts())))
    distinct: list[Scenario] = []
    for scenario in (scenario for analysis in analyses for scenario in analysis.scenarios[:count]):
        if not any(_overlap(scenario, earlier) for earlier in distinct):
            distinct.append(scenario)
    return Analysis(scenarios=distinct, note="" if distinct else analyses[0].note)


async def bring_up_to_date(team: Team, text: Text, scenario: S) -> S:
    """The scenario after a change to the text that it cites. What a person rejected stays rejected."""
    outdated = scenario.model_dump(include=set(Scenario.model_fields))
    analysis = await _ask(team, text, text.nearest(scenario.quotes), outdated=outdated)
    if not analysis.scenarios:
        return scenario.replace(rejected=True)
    rejected = {rule.id for rule in scenario.rules if rule.rejected}
    rules = [rule.replace(rejected=rule.id in rejected) for rule in analysis.scenarios[0].rules]
    return scenario.replace(rules=rules)


async def _ask(team: Team, text: Text, shown: Sequence[Piece], **variables: Any) -> Analysis:
    def check(analysis: Analysis) -> list[str]:
        return list(_problems(analysis, text))

    return await team["analyst"].ask("analyst", Analysis, check=check, text=shown, industries=INDUSTRIES, **variables)


def _problems(analysis: Analysis, text: Text) -> Iterator[str]:
    for scenario in analysis.scenarios:
        if not scenario.rules:
            yield f"{scenario.id} has no rules"
        for rule_id, count in Counter(rule.id for rule in scenario.rules).items():
            if count > 1:
                yield f"{scenario.id} has two rules named {rule_id}"
        yield from (f"rule {rule.id} has no quote" for rule in scenario.accepted_rules if not rule.quotes)
        for quote in scenario.quotes:
            if find_quote(quote, text.documents) is None:
                yield f'this quote is not in the text; copy it exactly, or shorten it: "{quote}"'
    for one, other in combinations(analysis.scenarios, 2):
        if _overlap(one, other):
            yield f"{one.id} and {other.id} rest on the same passages; make them distinct, or drop one"


def _rotated(choices: tuple[str, ...], by: int) -> tuple[str, ...]:
    first = by % len(choices)
    return choices[first:] + choices[:first]


def _overlap(one: Scenario, other: Scenario) -> bool:
    ours, theirs = ({normalise(quote) for quote in scenario.quotes} for scenario in (one, other))
    return len(ours & theirs) > _MOST_SHARED * min(len(ours), len(theirs))
