"""From a task's marks to its verdict, and from the policy to which tasks stay."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from worksample.filtering.policy import Policy
from worksample.probing.estimates import Interval
from worksample.probing.sheets import Sheet
from worksample.records.base import digest
from worksample.records.task import USABLE

REVISABLE = (
    *USABLE,
    "trivial",
    "unsolvable",
    "unscored",
    "duplicate",
    "too_easy",
    "too_hard",
    "easier_level",
    "over_cap",
)
"""The verdicts on a certified task that another pool or policy may change."""


class Ruling(NamedTuple):
    verdict: str
    evidence: str
    split: str = "test"


def verdict_on(sheet: Sheet) -> Ruling:
    unaided, with_plan = sheet.tally(), sheet.tally("plan")
    if sheet.unscored:
        return Ruling("unscored", sheet.unscored)
    if sheet.inferred:
        return Ruling("trivial", "by inference: the pool passed all its first episodes on the blueprint's top level")
    if unaided.passes:
        return Ruling("kept" if unaided.fails else "trivial", f"passed {unaided} episodes")
    evidence = f"passed {unaided} episodes unaided, and {with_plan} with the plan"
    return Ruling("frontier", evidence, "frontier") if with_plan.passes else Ruling("unsolvable", evidence)


def apply_policy(sheets: Iterable[Sheet], rates: Mapping[str, Interval], policy: Policy) -> dict[str, Ruling]:
    """A ruling for each task."""
    rulings: dict[str, Ruling] = {}
    usable: dict[str, list[Sheet]] = defaultdict(list)
    for sheet in sorted(sheets, key=lambda sheet: sheet.task):
        ruling = verdict_on(sheet)
        if ruling.verdict in USABLE:
            ruling = _outside_band(rates[sheet.task].value, policy) or ruling
        if ruling.verdict in USABLE:
            usable[sheet.blueprint].append(sheet)
        rulings[sheet.task] = ruling
    train = _train_blueprints(usable, policy.train_share)
    for blueprint, group in usable.items():
        surplus = dict(_easier_levels(group, rates)) if policy.hardest_level_only else {}
        if policy.max_per_blueprint:
            surplus |= _over_cap([sheet for sheet in group if sheet.task not in surplus], policy.max_per_blueprint)
        if blueprint in train:
            rulings |= {sheet.task: rulings[sheet.task]._replace(split="train") for sheet in group}
        rulings |= surplus
    return rulings


def _outside_band(rate: float, policy: Policy) -> Ruling | None:
    if rate > policy.max_pass_rate:
        return Ruling("too_easy", f"pass rate {rate:.1%}, above the policy's {policy.max_pass_rate:.0%}")
    if rate < policy.min_pass_rate:
        return Ruling("too_hard", f"pass rate {rate:.1%}, below the policy's {policy.min_pass_rate:.0%}")
    return None


def _easier_levels(sheets: list[Sheet], rates: Mapping[str, Interval]) -> Iterator[tuple[str, Ruling]]:
    levels = sorted({sheet.level for sheet in sheets}, reverse=True)
    hardest = min(levels, key=lambda level: fmean(rates[s.task].value for s in sheets if s.level == level))
    ruling = Ruling("easier_level", f"the policy keeps only the level that is passed least often, {hardest}")
    return ((sheet.task, ruling) for sheet in sheets if sheet.level != hardest)


def _over_cap(sheets: list[Sheet], cap: int) -> dict[str, Ruling]:
    """Levels take turns from the top, so that what stays still spans them."""
    levels: dict[int, list[str]] = defaultdict(list)
    for sheet in sheets:
        levels[sheet.level].append(sheet.task)
    turns = sorted((turn, -level, task) for level, tasks in levels.items() for turn, task in enumerate(tasks))
    ruling = Ruling("over_cap", f"the policy's max_per_blueprint is {cap}")
    return {task: ruling for *_, task in turns[cap:]}


def _train_blueprints(blueprints: Iterable[str], share: float) -> set[str]:
    shuffled = sorted(blueprints, key=digest)
    count = round(share * len(shuffled))
    if 0 < share < 1:
        count = min(max(count, 1), len(shuffled) - 1)  # Neither side is left empty, and a lone blueprint is a test.
    return set(shuffled[:count])
