"""A scenario: what the analyst finds in the documents, a person may edit, and the graph drafts from."""

from worksample.records.base import Record
from worksample.records.blueprint import Archetype, FeatureKind, Name

INDUSTRIES = (
    "Agriculture & Environment",
    "Business & Enterprise",
    "Commerce & Consumer",
    "Education & Culture",
    "Healthcare & Life Sciences",
    "Industrial & Engineering",
    "Public Service & Governance",
    "Science & Research",
    "Technology & IT",
    "Transportation & Logistics",
)


class ProposedRule(Record):
    id: Name
    rejected: bool = False
    statement: str
    quotes: list[str] = []
    mistake: str | None = None


class Scenario(Record):
    id: Name
    rejected: bool = False
    scenario: str
    industry: str
    domain: str
    occupation: str
    archetype: Archetype
    features: list[FeatureKind] = []
    rules: list[ProposedRule]

    @property
    def accepted_rules(self) -> list[ProposedRule]:
        return [rule for rule in self.rules if not rule.rejected]

    @property
    def quotes(self) -> list[str]:
        return [quote for rule in self.accepted_rules for quote in rule.quotes]
