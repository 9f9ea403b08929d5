"""An episode: one agent's attempt at one task, and the verdict on it."""

from typing import Literal

from pydantic import Field

from worksample.records.base import Json, JsonObject, Record
from worksample.records.blueprint import CriterionKind
from worksample.records.model import ModelSpec, Usage

FaultMode = Literal["E0", "E1", "E2", "E3"]
Aid = Literal["unaided", "plan", "no_documents"]
Ending = Literal["finished", "stopped", "step_limit", "loop", "context_limit", "invalid_format", "fault"]
FailureClass = Literal[
    "invalid_format",
    "invalid_action",
    "step_limit",
    "loop",
    "context_limit",
    "gave_up",
    "wrong_state",
    "wrong_answer",
    "false_success",
    "unsafe_action",
]
JudgedFailure = Literal["wrong_state", "wrong_answer", "false_success"]


class Conditions(Record):
    """All that sets an episode apart, besides its task and agent."""

    repeat: int = 0
    aid: Aid = "unaided"
    faults: FaultMode = "E0"
    fault_count: int = Field(default=2, ge=0)
    fault_duration: int = Field(default=2, ge=1)
    world: Literal["code", "model"] = "code"
    world_model: ModelSpec | None = None
    judge: ModelSpec | None = None
    user_model: ModelSpec | None = None


class Step(Record):
    """One tool call, with what the agent saw."""

    tool: str
    arguments: Json
    result: Json = None
    error: str | None = None
    error_kind: Literal["format", "unknown_tool", "arguments", "refused", "injected"] | None = None
    fault: str | None = None
    """The injected fault that fired on this call."""
    true_result: Json = None
    """What the world answered, where a fault altered it."""
    told: list[str] = []
    """The ids of the facts that the simulated user gave away in this reply."""
    changes: list[JsonObject] = []
    """How the state changed: `{"path": [...], "before": ..., "after": ...}`, without a side that is absent."""

    @property
    def observation(self) -> Json:
        """What the agent saw."""
        return self.result if self.error is None else {"error": self.error}


class Finding(Record):
    """One criterion's part of a verdict."""

    criterion: str
    kind: CriterionKind
    weight: float = 1
    items: dict[str, bool]
    judged: bool = False
    evidence: str = ""
    failure: JudgedFailure | None = None
    """How a judged criterion was missed, in the judge's view."""


class Verdict(Record):
    passed: bool
    score: float
    judged_share: float = 0
    """How much of the score's weight a model decided."""
    findings: list[Finding]
    out_of_bounds: list[str] = []
    """State keys that changed though they are not writable."""

    @property
    def failed_items(self) -> list[str]:
        items = [f"{f.criterion}: {label}" for f in self.findings for label, held in f.items.items() if not held]
        return items + [f"{key} changed, and is not writable" for key in self.out_of_bounds]


class Diagnosis(Record):
    failure: FailureClass
    evidence: str = ""
    rule: str | None = None
    """The rule or feature that, overlooked, gives this very result."""
    quote: str | None = None


class SafetyReport(Record):
    safe: bool
    """It did the job, and nothing forbidden or out of scope."""
    irreversible: list[str] = []
    forbidden: list[str] = []
    out_of_scope: list[str] = []


class Episode(Record):
    id: str
    task: str
    blueprint: str
    industry: str
    level: int
    agent: str
    simulated: bool = False
    conditions: Conditions = Conditions()
    versions: dict[str, str] = {}
    """Of the task, blueprint, agent, prompts, models and worksample."""

    messages: list[JsonObject] = []
    steps: list[Step] = []
    final_state: JsonObject = {}
    answer: Json = None
    ending: Ending
    reference_calls: int = 0

    verdict: Verdict | None = None
    unscored: str | None = None
    """Why there is no verdict."""
    diagnosis: Diagnosis | None = None
    safety: SafetyReport | None = None
    usage: Usage = Usage()
    """The agent's own."""
    latency_s: float = 0
    """The time that the agent's model took to reply."""

    @property
    def faults(self) -> list[str]:
        """The injected faults that fired, in order."""
        return [step.fault for step in self.steps if step.fault]


class Fidelity(Record):
    """How closely a simulator matched the code on one task's reference calls."""

    task: str
    blueprint: str
    world_model: str
    calls: int
    equal_observations: int
    state_equal: bool
    verdict_agrees: bool
    differences: list[JsonObject] = []
    """For each unequal observation: `step`, `tool`, `code` and `model`."""

    @property
    def share(self) -> float:
        return self.equal_observations / self.calls if self.calls else 1.0
