"""What the `read` command found in each file."""

from typing import Literal

from worksample.records.base import Record

Comparator = Literal["<=", ">=", "<", ">"]


class NumericRule(Record):
    section: str
    quote: str
    quantity: int | float
    unit: str
    comparator: Comparator
    """The compliant side of a limit, or the side on which a trigger fires."""


class FileReading(Record):
    file: str
    skipped: str | None = None
    """Why the file could not be read."""
    sections: int = 0
    tables: int = 0
    rules: list[NumericRule] = []
    blueprints: list[str] = []
    """The ids of those that the extractive drafter makes of it."""
    abstained: str | None = None
    """Why that drafter makes none."""


class Reading(Record):
    documents: list[FileReading]
