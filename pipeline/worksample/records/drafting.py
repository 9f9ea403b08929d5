"""How drafting and hardening went."""

from pathlib import Path

from worksample.records.base import Record
from worksample.records.dataset import DatasetInfo, Funnel, Source
from worksample.records.model import Usage


class Drafted(Record):
    """One blueprint's line in a run's drafts.jsonl."""

    id: str
    basis: str
    """A hash of all that it was drafted from."""
    written: list[str]
    """Hashes of its folder as worksample last wrote it, and the time before. Any other content is a person's."""
    accepted: bool = True
    """The sample tasks needed no further repair, and the review found nothing."""
    repairs: list[str] = []
    """The cause of each."""
    usage: Usage = Usage()


class Round(Record):
    """One level of a blueprint, as the pool played it during hardening."""

    blueprint: str
    level: int
    features: list[str]
    episodes: int
    passed: int
    fair_failures: list[str] = []
    unfair_failures: list[str] = []
    """Each with the reviewer's evidence. They send the blueprint to repair."""
    outcome: str


class Estimate(Record):
    """What a run is likely to use. Costs are None where a price is unknown."""

    blueprints: int
    tasks: int
    drafting_calls: int
    drafting_usd: float | None
    episodes: int
    probing_calls: int
    probing_usd: float | None


class Generated(Record):
    folder: Path
    sources: list[Source]
    blueprints: list[str] = []
    failures: dict[str, str] = {}
    """By scenario or document, the fault that left it undrafted. The same command retries it."""
    hardening: list[Round] = []
    info: DatasetInfo | None = None
    """None when the run stopped before the dataset."""
    estimate: Estimate | None = None
    """Only from a dry run."""
    usage: Usage = Usage()
    """What this command paid for."""

    @property
    def funnel(self) -> Funnel:
        return self.info.funnel if self.info else Funnel(failed=len(self.failures))
