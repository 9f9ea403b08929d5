"""Abilities, difficulties and pass rates with 90% intervals, from the unaided marks.

Each is a posterior under a prior fitted to all probed tasks, kept or not. That corrects for luck in the episodes
that chose a task, and is unaffected by probing having stopped early.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

TAILS = (0.05, 0.95)


class Interval(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of(cls, *numbers: float) -> "Interval":
        """Rounded, so that the last bits of a machine's arithmetic do not reach the rows."""
        return cls(*(round(float(number), 3) + 0.0 for number in numbers))


@dataclass(frozen=True)
class Estimates:
    pass_rates: dict[str, Interval] = field(default_factory=dict)
    """By task: the chance that an agent drawn from the pool passes it."""
    difficulties: dict[str, Interval] = field(default_factory=dict)
    """By task, in logits: the ability that passes it half the time."""
    abilities: dict[str, Interval] = field(default_factory=dict)
    """By agent, in logits from the pool's mean."""
