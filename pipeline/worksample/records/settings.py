"""The content of worksample.yaml. Flags and keyword arguments of the same names override it."""

from typing import Any, Literal

from pydantic import Field, field_validator

from worksample.records.base import Record
from worksample.records.model import ModelSpec

Role = Literal["author", "analyst", "architect", "toolsmith", "solver", "examiner", "reviewer", "repairer", "hardener"]


class Provenance(Record):
    """What the user knows about a document that the file does not say."""

    licence: str = ""
    url: str = ""
    industry: str = ""


class Settings(Record):
    model: str | None = None
    roles: dict[Role, str] = {}
    pool: list[str] = []
    agents: dict[str, ModelSpec] = {}
    world_model: str | None = None
    judge: str | None = None
    user_model: str | None = None

    api_base: str | None = None
    concurrency: int = Field(default=16, ge=1)
    batch: bool = False
    budget_usd: float = Field(default=10, ge=0)
    scheduler: str | None = None

    seed: int = 0
    per_level: int = Field(default=5, ge=1)
    filter: str = "default"
    without_documents: bool = False
    """Also probe without the reference tools."""

    scenarios: int = Field(default=3, ge=1)
    """How many to draft for each document, or for each part of a long one."""
    together: bool = False
    """Treat the documents as one body, so that a scenario may draw on several."""
    context_chars: int = Field(default=60_000, ge=2_000)
    """The most document text that one request holds."""
    repair_rounds: int = Field(default=3, ge=0)
    harden: bool = False
    harden_rounds: int = Field(default=3, ge=0)
    """With 0, failures are still reviewed for fairness, but no level is added."""
    played: str | None = None
    """A folder of episodes from `play`, `serve` or `evaluate`, which stand in for the pool when hardening."""

    sources: dict[str, Provenance] = {}
    """By file name."""
    notes: list[str] = []
    """Further paragraphs for the dataset's card."""

    @field_validator("pool", mode="before")
    @classmethod
    def _split_names(cls, value: Any) -> Any:
        return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value

    @field_validator("agents", mode="before")
    @classmethod
    def _name_by_key(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {name: {"name": name, **spec} if isinstance(spec, dict) else spec for name, spec in value.items()}

    def spec(self, name: str) -> ModelSpec:
        """The model that a name stands for: one under `agents`, or else litellm's."""
        spec = self.agents.get(name) or ModelSpec(name=name, model=name)
        return spec.replace(api_base=spec.api_base or self.api_base)
