"""What looks wrong in the marks. A flag points at something to read, and rejects nothing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, permutations
from math import comb, exp
from statistics import fmean

from worksample.filtering.policy import Policy
from worksample.probing.estimates import Interval
from worksample.probing.sheets import Sheet, Tally

_FEWEST_EPISODES = 4


def level_flags(sheets: Iterable[Sheet], policy: Policy) -> dict[str, str]:
    """By blueprint, how its levels fail to get harder."""
    # First attempts only: later ones go to the unanimous tasks, and the fit assumes a common step between levels.
    passed: dict[str, dict[int, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for sheet in sheets:
        passed[sheet.blueprint][sheet.level] += [m.passed for m in sheet.marks if (m.aid, m.repeat) == ("unaided", 0)]
    flags = {}
    for blueprint, levels in passed.items():
        rates = {level: fmean(marks) for level, marks in sorted(levels.items()) if len(marks) >= _FEWEST_EPISODES}
        if len(rates) > 1 and not _falling(list(rates.values()), policy.max_level_rise):
            shown = ", ".join(f"{rate:.0%} at level {level}" for level, rate in rates.items())
            flags[blueprint] = f"levels do not get harder: first attempts passed {shown}"
    return flags


def task_flags(sheet: Sheet, abilities: Mapping[str, Interval], policy: Policy) -> Iterator[str]:
    for weak, strong in permutations(abilities, 2):
        won, lost = sheet.tally(agent=weak), sheet.tally(agent=strong)
        gap = abilities[strong].value - abilities[weak].value
        upset = abilities[weak].high < abilities[strong].low and won.passes > won.fails and lost.fails > lost.passes
        if upset and _chance_of_upset(won, lost, gap) < policy.min_upset_chance:
            yield f"weak beats strong: {weak} passed {won}, {strong} {lost}"
    if (blind := sheet.tally("no_documents")).passes:
        yield f"passed without the documents: {blind} episodes"


def _falling(rates: list[float], max_rise: float) -> bool:
    return rates[-1] < rates[0] and all(higher - lower <= max_rise for lower, higher in pairwise(rates))


def _chance_of_upset(weak: Tally, strong: Tally, gap: float) -> float:
    """That the weak agent gets at least this many of the two's passes. Under Rasch, difficulty drops out of it."""
    total = weak.passes + strong.passes
    odds = [comb(weak.attempts, n) * comb(strong.attempts, total - n) * exp(-gap * n) for n in range(total + 1)]
    return sum(odds[weak.passes :]) / sum(odds)
