"""A dataset in memory: its tasks, what they rest on, and how they were measured."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from worksample.records.base import FORMAT, JsonObject, Record
from worksample.records.blueprint import Blueprint
from worksample.records.document import Document
from worksample.records.episode import Aid
from worksample.records.model import Usage
from worksample.records.task import USABLE, Bundle, Task

T = TypeVar("T")


class Probe(Record):
    """One cell of the response matrix: a scored episode, in brief."""

    task: str
    agent: str
    agent_version: str
    aid: Aid
    phase: Literal["screen", "fresh"]
    """Screening episodes chose the task; fresh ones had no part in that."""
    repeat: int
    passed: bool
    score: float


class Ability(Record):
    agent: str
    simulated: bool = False
    ability: float | None = None
    low: float | None = None
    high: float | None = None
    episodes: int = 0
    passed: int = 0


class Funnel(Record):
    """Where the tasks went. `kept` includes `frontier`; `rejected` includes the trivial."""

    drafted: int = 0
    kept: int = 0
    frontier: int = 0
    rejected: dict[str, int] = {}
    failed: int = 0
    """Work that a fault left undone, to be retried."""


class Source(Record):
    """What became of one input file."""

    file: str
    blueprints: list[str] = []
    note: str = ""
    """Why it was skipped, or gave no task."""


class DatasetInfo(Record):
    format: int = FORMAT
    name: str = "worksample"
    seed: int = 0
    pool: str = ""
    agents: list[Ability] = []
    policy: str = ""
    funnel: Funnel = Funnel()
    sources: list[Source] = []
    usage: dict[str, Usage] = {}
    """By role."""
    flags: dict[str, str] = {}
    """By blueprint, what looks wrong with its difficulty."""
    notes: list[str] = []
    """Further paragraphs for the card."""
    imported_scenarios: list[JsonObject] = []
    """OccuBench's scenario lines as they came, those without a task too."""


@dataclass(frozen=True)
class Stream(Generic[T]):
    """Records that are read anew on each pass, so that they need not fit in memory."""

    read: Callable[[], Iterable[T]]

    def __iter__(self) -> Iterator[T]:
        return iter(self.read())


@dataclass(frozen=True)
class TaskSet:
    """What TASKS stands for. Iterating over it gives the kept and frontier tasks."""

    tasks: Iterable[Task]
    """All of them, trivial and rejected too: a list or a Stream, never a one-shot iterator."""
    blueprints: Mapping[str, Blueprint] = field(default_factory=dict)
    documents: Mapping[str, Document] = field(default_factory=dict)
    """By SHA-256."""
    probes: Iterable[Probe] = ()
    info: DatasetInfo = field(default_factory=DatasetInfo)
    drawn: bool = False
    """The tasks have just been drawn from blueprint folders and certified. A stored certificate is only a claim."""

    def __iter__(self) -> Iterator[Task]:
        return (task for task in self.tasks if task.verdict in USABLE)

    def bundle(self, task: Task) -> Bundle:
        documents = [self.documents[sha256] for sha256 in task.documents]
        return Bundle(task=task, blueprint=self.blueprints.get(task.blueprint), documents=documents)
