"""A blueprint in the making: the state of the drafting graph."""

import operator
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from worksample.drafting.excerpts import Text
from worksample.drafting.scenarios import Scenario
from worksample.errors import Fault, Paused
from worksample.records.base import JsonObject
from worksample.records.blueprint import Blueprint, Code, Design, Environment, FeatureKind, Objection, Rule
from worksample.records.task import Task
from worksample.worlds.dialect import MODULES

Part = Literal["design", "cases", "tools", "solution", "checks"]
Update = dict[str, Any]
"""Fields of a Draft, with their new values."""

_NOT_FOR_ROLES = {"format", "documents", "drafter", "independent", "review", "objection"}


@dataclass(frozen=True)
class Setback:
    """A failed certificate or review."""

    evidence: str
    headline: str
    """As much of it as the examiner may see."""
    task: Task | None = None
    objection: Objection | None = None


@dataclass(frozen=True)
class Draft:
    text: Text
    design: Design
    wanted_features: tuple[FeatureKind, ...] = ()
    cases: str = ""
    tools: str = ""
    solution: str = ""
    checks: str = ""

    orders: dict[Part, str] = field(default_factory=dict)
    """The parts to be written in this round, each with what to change. A first version's order is empty."""
    samples: tuple[Task, ...] = ()
    setback: Setback | None = None
    repairs: tuple[str, ...] = ()
    """The cause of each, as the repairer saw it."""
    stops: Annotated[dict[str, Paused | Fault], operator.or_] = field(default_factory=dict)
    """By node, why it could not finish."""

    @classmethod
    def of_scenario(cls, scenario: Scenario, text: Text, drafter: str) -> Self:
        rules = [
            Rule(**rule.model_dump(exclude={"rejected"}), source="document" if rule.quotes else "house")
            for rule in scenario.accepted_rules
        ]
        design = Design(
            **scenario.model_dump(include={"id", "scenario", "industry", "domain", "occupation", "archetype"}),
            documents=[document.file for document in text.documents],
            rules=rules,
            drafter=drafter,
            outcome="unique",
            environment=Environment(description="", state_schema={}, writable=[]),
            tools=[],
            instruction="",
            answer_schema={},
            criteria=[],
        )
        orders: dict[Part, str] = {"design": "", "cases": "", "tools": "", "solution": "", "checks": ""}
        return cls(text, design, tuple(scenario.features), orders=orders)

    @classmethod
    def of_blueprint(cls, blueprint: Blueprint, text: Text) -> Self:
        design = Design(**blueprint.model_dump(exclude={"code", "sources", "review", "objection"}))
        return cls(text, design, **blueprint.code.model_dump())

    @property
    def blueprint(self) -> Blueprint:
        code = Code(tools=self.tools, cases=self.cases, solution=self.solution, checks=self.checks)
        return Blueprint(**dict(self.design), code=code, sources=[d.sha256 for d in self.text.documents])

    @property
    def accepted(self) -> bool:
        return self.setback is None

    @property
    def result(self) -> Blueprint:
        """The blueprint, carrying any objection that no repair mended."""
        return self.blueprint.replace(objection=self.setback.objection if self.setback else None)

    def briefing(self, *, without: tuple[str, ...] = (), **more: Any) -> JsonObject:
        """What every role's prompt starts from. `without` names fields of the design that this role is not shown."""
        shown = self.design.model_dump(mode="json", exclude={*_NOT_FOR_ROLES, *without}, exclude_defaults=True)
        return {
            "text": self.text.around(quote for rule in self.design.rules for quote in rule.quotes),
            "design": self.design,
            "shown": shown,
            "kinds": [feature.kind for feature in self.design.features],
            "modules": MODULES,
            "tools": self.tools,
            "attempt": str(len(self.repairs)),
        } | more
