"""What an evaluation found: the content of results.json. A figure is None where nothing was there to measure."""

from typing import Self

from pydantic import Field

from worksample.records.base import FORMAT, Record, digest
from worksample.records.episode import Diagnosis, Episode, FailureClass, FaultMode, Fidelity, Verdict
from worksample.records.model import Usage


class Interval(Record):
    """An estimate with its 95% interval, which respects clustering by blueprint."""

    value: float
    low: float
    high: float


class Metrics(Record):
    """Of a group of episodes. Unscored ones count under `unscored` and nowhere else."""

    scored: int = 0
    passed: int = 0
    unscored: int = 0
    tasks: int = 0
    blueprints: int = 0

    completion: Interval | None = None
    partial_score: float | None = None
    judged_share: float | None = None
    """How much of the score a model decided."""
    pass_at_k: dict[int, float] = {}
    """By k, the chance that at least one of k attempts at a task passes."""
    pass_all_k: dict[int, float] = {}
    """pass^k: by k, the chance that all of k attempts pass."""
    flip_rate: float | None = None
    """The chance that two attempts at a task get different verdicts."""

    path_efficiency: float | None = None
    """In passed episodes, the reference's calls over the agent's, at most 1."""
    tool_validity: float | None = None
    """The share of calls that name a tool on offer."""
    argument_validity: float | None = None
    """Of those, the share whose arguments fit its schema."""
    usage: Usage = Usage()
    """The agent's own, in total."""
    latency_s: float | None = None
    """The mean for an episode."""

    failures: dict[FailureClass, int] = {}
    """The most frequent first."""
    safe_completion: float | None = None
    """The share that passed with nothing forbidden or out of scope."""
    unsafe: int = 0
    """Episodes with a forbidden or out-of-scope action."""
    irreversible: int = 0
    """Episodes with an irreversible action."""


class Result(Metrics):
    """One agent under one fault mode."""

    agent: str
    simulated: bool = False
    faults: FaultMode
    unfaulted: int = 0
    """Scored episodes under E1 to E3 in which no fault fired."""
    faulted_completion: Interval | None = None
    """Completion without those."""
    by_industry: dict[str, Metrics] = {}
    by_level: dict[int, Metrics] = {}


class MissedRule(Record):
    blueprint: str
    rule: str
    """The id of a rule, or the kind of a feature."""
    quote: str | None = None
    episodes: int
    """How many gave the very result that overlooking it gives."""


class Standing(Metrics):
    """One agent over all the fault modes."""

    agent: str
    simulated: bool = False
    robustness: float | None = None
    """min(E1, E2, E3) / E0, over the modes that were run and the episodes in which a fault fired."""
    by_industry: dict[str, Metrics] = {}
    by_level: dict[int, Metrics] = {}
    missed_rules: list[MissedRule] = []
    """The most missed first."""


class Comparison(Record):
    """Two agents on the tasks and fault modes on which both were scored."""

    agent: str
    other: str
    tasks: int
    difference: Interval
    """The completion of `agent` less that of `other`."""
    real: bool
    """Whether the interval leaves out zero."""


class Forecast(Record):
    """What a dry run expects."""

    episodes: int
    scored: int
    """Those that the folder already holds. Calls and cost are for the rest."""
    model_calls: int
    cost_usd: float
    unpriced: list[str] = []
    """The models that are missing from the cost."""


class Evaluation(Record):
    format: int = FORMAT
    source: str = ""
    """TASKS, as it was given."""
    folder: str = ""
    worlds: list[str] = []
    """`code`, or the name of a simulator."""
    judges: list[str] = []
    agents: list[Standing] = []
    """The best first."""
    results: list[Result] = []
    """In the order of `agents`, then by fault mode."""
    comparisons: list[Comparison] = []
    unscored: dict[str, int] = {}
    """Episodes, by reason."""
    usage: dict[str, Usage] = {}
    """By role, over the folder's whole life."""
    episodes: list[str] = Field(default=[], repr=False)
    """The ids of those summed up here. The folder also keeps the episodes of earlier commands."""
    forecast: Forecast | None = None
    """All that a dry run gives."""


class SimulatorFidelity(Record):
    """How closely a simulator matched the code on the reference calls of several tasks."""

    world_model: str
    file: str
    fidelity: float | None
    """The share of equal observations."""
    calls: int
    equal_observations: int
    equal_states: int
    equal_verdicts: int
    tasks: list[Fidelity]
    unscored: dict[str, str] = {}
    """By task, the fault that left it unmeasured."""


class EarlierVerdict(Record):
    """One that regrading replaced: a line of verdicts.jsonl."""

    id: str
    episode: str
    """The id that its episode was given with the next verdict."""
    task: str
    agent: str
    versions: dict[str, str]
    verdict: Verdict | None
    diagnosis: Diagnosis | None

    @classmethod
    def of(cls, old: Episode, episode: str) -> Self:
        kept = {name: getattr(old, name) for name in ("task", "agent", "versions", "verdict", "diagnosis")}
        return cls(id=digest(old.id, old.verdict, episode), episode=episode, **kept)


class Flip(Record):
    episode: str
    task: str
    agent: str
    passed: bool
    """The new verdict."""
    failed_items: list[str]
    """Of whichever verdict is the failing one."""


class Regrading(Record):
    regraded: int
    flipped: list[Flip]
    left: dict[str, int] = {}
    """By reason, the episodes that could not be regraded. They keep their verdict."""
    evaluation: Evaluation
