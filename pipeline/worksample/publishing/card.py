"""The dataset's card. Names and notes come from documents, models and strangers, so none of them is markup."""

import re
from collections.abc import Sequence
from functools import cache

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from worksample.publishing.columns import stored_types
from worksample.publishing.layout import KINDS, Config, Part
from worksample.publishing.tally import Tally
from worksample.records.base import JsonObject
from worksample.records.dataset import TaskSet
from worksample.version import __version__

CANARY = "worksample canary 7c1f0b6e-53d2-4a89-9e47-b0d6a2f8c315"

_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")
_MARKUP = re.compile(r"[\\`*\[\]|~#$]|(?<![^\W_])_|_(?![^\W_])|^[-+](?!\w)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_SIZES = {1_000: "n<1K", 10_000: "1K<n<10K", 100_000: "10K<n<100K", 1_000_000: "100K<n<1M"}


def render_card(tasks: TaskSet, tally: Tally, parts: Sequence[Part], repo: str | None) -> str:
    metadata = yaml.safe_dump(_metadata(tasks.info.name, tally, parts), sort_keys=False, allow_unicode=True)
    body = _template().render(
        info=tasks.info,
        blueprints=list(tasks.blueprints.values()),
        documents=list(tasks.documents.values()),
        tally=tally,
        parts=parts,
        # It stands in code blocks, where an escape would show. A Hub id has been validated.
        source=_Verbatim(repo or "path/to/dataset"),
        canary=CANARY,
        version=__version__,
    )
    return f"---\n{metadata}---\n\n{body}\n"


def _metadata(name: str, tally: Tally, parts: Sequence[Part]) -> JsonObject:
    configs = list(dict.fromkeys(part.config for part in parts))
    metadata = {
        "pretty_name": _one_line(name),
        "task_categories": ["text-generation"],
        "tags": ["worksample", "agent", "tool-use", "benchmark", "synthetic"],
        "size_categories": [next((size for limit, size in _SIZES.items() if tally.tasks < limit), "1M<n<10M")],
        "configs": [_config(config, parts) for config in configs],
        "dataset_info": [_features(config) for config in configs],
    }
    return {key: value for key, value in metadata.items() if value}


def _config(config: Config, parts: Sequence[Part]) -> JsonObject:
    files = [{"split": part.split, "path": part.path} for part in parts if part.config == config]
    return {"config_name": config, "data_files": files}


def _features(config: Config) -> JsonObject:
    features = [{"name": name, "dtype": dtype} for name, dtype in stored_types(KINDS[config]).items()]
    return {"config_name": config, "features": features}


class _Verbatim(str):
    """Text that the template shows as it is."""


def _as_text(value: object) -> object:
    if type(value) is not str:
        return value
    return _MARKUP.sub(r"\\\g<0>", _one_line(value).translate(_ENTITIES))


def _one_line(text: str) -> str:
    return _BLANK.sub(" ", text).strip()


def _count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        finalize=_as_text,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["of"] = _count
    environment.filters["percent"] = lambda share: "not probed" if share is None else f"{share:.0%}"
    return environment.get_template("card.md.jinja")
