"""A task, its certificate, and what it takes to run one."""

from typing import Literal

from worksample.records.base import Json, JsonObject, Record, digest
from worksample.records.blueprint import Blueprint, Criterion
from worksample.records.document import Citation, Document

Reason = Literal[
    "unsolvable", "invalid_schema", "ungrounded", "weak_checks", "strict_checks", "broken_code", "leak", "duplicate"
]
USABLE = ("kept", "frontier")
"""The verdicts of a dataset's default config."""


class Call(Record):
    tool: str
    arguments: JsonObject


class Certificate(Record):
    reason: Reason | None = None
    """Why the task was refused one; None when it is certified."""
    evidence: str = ""
    independent: bool = True
    wrong_runs: int = 0
    """How many failed the checks, as they should."""
    harmless_variants: int = 0
    tolerated: list[str] = []
    """Wrong runs that passed under an open outcome."""
    mistakes: dict[str, str] = {}
    """By rule id or feature, the fingerprint of the result that overlooking it gives."""

    @property
    def certified(self) -> bool:
        return self.reason is None


class Task(Record):
    id: str
    blueprint: str
    industry: str
    domain: str
    scenario: str
    occupation: str = ""
    archetype: str = ""
    level: int
    seed: int
    drafter: str
    documents: list[str] = []
    """The SHA-256 of each."""
    blueprint_version: str = ""
    worksample_version: str = ""

    instruction: str = ""
    tools: list[JsonObject] = []
    """The task's own tools, `ask_user` among them, in OpenAI's function format."""
    answer_schema: JsonObject | None = None
    """The parameters of `finish`. None where the answer is the agent's last message."""
    initial_state: JsonObject = {}
    brief: JsonObject = {}

    criteria: list[Criterion] = []
    citations: list[Citation] = []
    decisive_rules: list[str] = []
    features: list[str] = []
    plan: str = ""
    reference_calls: list[Call] = []
    reference_answer: Json = None
    certificate: Certificate | None = None
    """None for imported tasks, which have no code."""
    imported: JsonObject | None = None
    """An OccuBench task as it came: `task`, `config` and `scenario`."""

    verdict: str = "kept"
    """kept, frontier, trivial, or the reason for rejection."""
    evidence: str = ""
    split: str = "test"
    flags: list[str] = []
    pool: str = ""
    pass_rate: float | None = None
    pass_rate_low: float | None = None
    pass_rate_high: float | None = None
    difficulty: float | None = None
    difficulty_low: float | None = None
    difficulty_high: float | None = None
    pass_rate_without_documents: float | None = None

    @property
    def version(self) -> str:
        """Changes with what an agent meets, not with how it is graded or calibrated."""
        met = self.instruction, self.tools, self.answer_schema, self.initial_state, self.documents, self.imported
        return digest(self.id, *met)


class Bundle(Record):
    """A task with all that running and grading it takes."""

    task: Task
    blueprint: Blueprint | None
    """None for imported tasks."""
    documents: list[Document]
