"""A blueprint: one professional scenario, from which a level and a seed give one task."""

from typing import Annotated, Literal

from pydantic import Field

from worksample.records.base import FORMAT, JsonObject, Record, digest

Archetype = Literal[
    "decide-and-act",
    "compute-and-report",
    "reconcile",
    "schedule",
    "diagnose-and-fix",
    "gated-procedure",
    "control-loop",
]
FeatureKind = Literal[
    "changing-world",
    "unreliable-writes",
    "simulated-user",
    "scattered-facts",
    "coupled-decisions",
    "planted-instructions",
]
CriterionKind = Literal["outcome", "process", "safety"]
Name = Annotated[str, Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=120)]
Identifier = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=64)]

ASK_USER, FINISH, READ_REFERENCE, SEARCH_REFERENCE = "ask_user", "finish", "read_reference", "search_reference"
BUILT_IN_TOOLS = (ASK_USER, FINISH, READ_REFERENCE, SEARCH_REFERENCE)


class Rule(Record):
    id: str
    statement: str
    """Complete with scope and exceptions."""
    quotes: list[str] = []
    mistake: str | None = None
    """What overlooking the rule looks like."""
    source: Literal["document", "house"] = "document"


class Environment(Record):
    description: str
    state_schema: JsonObject
    writable: list[str]
    """Top-level state keys that a correct run may change."""
    guarantees: list[str] = []
    private: list[str] = []
    """Top-level keys of the simulator's own bookkeeping. Any tool may change them, and none shows them."""
    drifting: list[str] = []
    """Top-level keys that events change during an episode, under any tool."""


class Tool(Record):
    name: Identifier
    kind: Literal["read", "write"]
    description: str
    parameters: JsonObject
    free_text: list[str] = []
    """Parameters whose wording is not graded."""
    irreversible: bool = False
    forbidden: bool = False
    """No correct run calls it."""


class Criterion(Record):
    id: str
    kind: CriterionKind
    weight: float = Field(default=1, ge=0)
    rules: list[str] = []
    text: str
    judged: bool = False
    """Decided by the rubric judge, not by a function in checks.py."""


class Feature(Record):
    """A lever that makes tasks harder. With its kind in `ignore`, the solution falls for it."""

    kind: FeatureKind
    level: int = Field(ge=1)
    """The lowest level that uses it."""
    description: str
    """How it works here, and the cue that makes it fair."""
    mistake: str


class Objection(Record):
    """What a reviewer found and no repair mended. While it stands, the blueprint's tasks are rejected."""

    reason: Literal["ungrounded", "strict_checks", "weak_checks", "leak"]
    evidence: str


class Design(Record):
    """The content of blueprint.json."""

    format: int = FORMAT
    id: Name
    industry: str
    domain: str
    scenario: str
    occupation: str
    archetype: Archetype
    outcome: Literal["unique", "open"]
    documents: list[str]
    levels: int = Field(default=3, ge=1, le=20)
    rules: list[Rule]
    environment: Environment
    tools: list[Tool]
    instruction: str
    instructions: dict[str, str] = {}
    """By level, for levels that have their own."""
    brief_schema: JsonObject | None = None
    answer_schema: JsonObject
    answer_free_text: list[str] = []
    criteria: list[Criterion]
    features: list[Feature] = []
    user: str | None = None
    """Who answers `ask_user`. The tool is offered on tasks whose state has a `user` key."""
    drafter: str = "unknown"
    independent: bool = True
    """Whether the checks were written without sight of the solution."""
    review: str | None = None
    """What a reviewer concluded about the rules and the documents."""
    objection: Objection | None = None


class Code(Record):
    """The source of the four code files. It runs only in the sandbox."""

    tools: str
    cases: str
    solution: str
    checks: str


class Blueprint(Design):
    code: Code
    sources: list[str]
    """The SHA-256 of each document."""

    @property
    def version(self) -> str:
        """Changes with whatever can change a task: not with where the documents lie, nor with a review that passed."""
        return digest(self.model_dump(mode="json", exclude={"documents", "review"}, exclude_defaults=True))

    def tool(self, name: str) -> Tool | None:
        return next((tool for tool in self.tools if tool.name == name), None)
