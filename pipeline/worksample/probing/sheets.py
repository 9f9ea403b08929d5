"""What calibration remembers of a task: its place and its results, never its state."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from worksample.records.episode import Aid

Phase = Literal["screen", "fresh"]


class Mark(NamedTuple):
    """A scored episode. Far smaller than a Probe, since all of a run's are held at once."""

    aid: Aid
    agent: str
    repeat: int
    phase: Phase
    passed: bool
    score: float


class Tally(NamedTuple):
    passes: int
    attempts: int

    @property
    def fails(self) -> int:
        return self.attempts - self.passes

    def __str__(self) -> str:
        return f"{self.passes} of {self.attempts}"


@dataclass(slots=True)
class Sheet:
    task: str
    blueprint: str
    level: int
    marks: list[Mark] = field(default_factory=list)
    unscored: str | None = None
    """Why an episode has no score. Probing stops there, and goes on in the next run."""
    inferred: bool = False
    """Taken as trivial because its blueprint's top level is."""

    def tally(self, aid: Aid = "unaided", agent: str | None = None) -> Tally:
        passed = [mark.passed for mark in self.marks if mark.aid == aid and agent in (None, mark.agent)]
        return Tally(sum(passed), len(passed))

    @property
    def mixed(self) -> bool:
        passes, attempts = self.tally()
        return 0 < passes < attempts
