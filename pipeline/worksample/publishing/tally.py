"""What the card says of the tasks, counted as they stream past."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from worksample.records.task import USABLE, Task


@dataclass
class Level:
    tasks: int = 0
    frontier: int = 0
    reference_calls: int = 0
    probed: int = 0
    pass_rates: float = 0

    @property
    def mean_calls(self) -> float:
        return self.reference_calls / self.tasks

    @property
    def mean_pass_rate(self) -> float | None:
        return self.pass_rates / self.probed if self.probed else None


@dataclass
class Tally:
    """Of the kept and frontier tasks."""

    tasks: int = 0
    levels: defaultdict[int, Level] = field(default_factory=lambda: defaultdict(Level))
    industries: Counter[str] = field(default_factory=Counter)
    blueprints: Counter[str] = field(default_factory=Counter)
    drafters: Counter[str] = field(default_factory=Counter)
    documents: Counter[str] = field(default_factory=Counter)
    uncertified: int = 0
    dependent: int = 0
    """Tasks whose solution and checks rest on one reading of the document."""
    judged: int = 0

    def add(self, task: Task) -> None:
        if task.verdict not in USABLE:
            return
        self.tasks += 1
        self.industries[task.industry] += 1
        self.blueprints[task.blueprint] += 1
        self.drafters[task.drafter] += 1
        self.documents.update(task.documents)
        self.uncertified += not (task.certificate and task.certificate.certified)
        self.dependent += bool(task.certificate and not task.certificate.independent)
        self.judged += any(criterion.judged for criterion in task.criteria)
        level = self.levels[task.level]
        level.tasks += 1
        level.frontier += task.verdict == "frontier"
        level.reference_calls += len(task.reference_calls)
        level.probed += task.pass_rate is not None
        level.pass_rates += task.pass_rate or 0
