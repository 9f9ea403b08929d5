"""A provision is one figure of a document, ready to be audited: prose and tables both come to this."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, TypeVar

from worksample.drafting.extractive.quantities import Quantity
from worksample.records.document import Section

BLANK = "____"
T = TypeVar("T")


@dataclass(frozen=True)
class Provision:
    kind: Literal["measure", "deadline", "entry"]
    section: Section
    statement: str
    quotes: list[str]
    clauses: list[str]
    """What a record may show of it, with the figure blanked. A band has one for each value that falls in it."""
    unit: str
    bounds: list[tuple[str, Quantity]]
    """Comparisons that a compliant observation meets."""
    inside: list[Decimal]
    """Observations that comply, the nearest to a bound first."""
    outside: list[Decimal]
    """Observations in breach, the nearest to a bound first."""


def spread(items: list[T], most: int) -> list[T]:
    """At most so many, taken evenly from first to last."""
    count = min(most, len(items))
    return [items[n * len(items) // count] for n in range(count)]
