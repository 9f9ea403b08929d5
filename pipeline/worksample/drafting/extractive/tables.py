"""Look-ups: a table's leading columns name a row, and each later column of figures gives it a value."""

import re
from collections.abc import Iterator

from worksample.drafting.extractive.bands import values_in_bands
from worksample.drafting.extractive.provisions import BLANK, Provision
from worksample.drafting.extractive.quantities import Quantity, parse
from worksample.drafting.extractive.sentences import live_sections
from worksample.records.document import Document, Section, Table

_LABEL = re.compile(r"\b(id|no|number|code|year|order|step|item|version|page|section|phone|zip|ref)\W*$|#", re.I)
_LONGEST_KEY = 200


def read_entries(document: Document) -> list[Provision]:
    return [
        entry for section in live_sections(document) for table in section.tables for entry in _entries(section, table)
    ]


def _entries(section: Section, table: Table) -> Iterator[Provision]:
    columns = [column for column in range(1, len(table.header)) if _holds_figures(table, column)]
    if not columns or not all(re.search(r"[^\W\d]", name) for name in table.header[: columns[0]]):
        return
    bands = values_in_bands([row[0] for row in table.rows])
    for column in columns:
        figures = [parse(row[column]) for row in table.rows]
        known = {figure for figure in figures if figure}
        for row, figure in zip(table.rows, figures, strict=True):
            key = row[: columns[0]]
            if figure and _names_a_row(key, figure):
                # With bands, the first column alone is asked for: the others may only name the band.
                asked = [[value] for value in bands[row[0]]] if bands and _distinct(table) else [key]
                yield _entry(section, table, row, column, figure, asked, known)


def _entry(
    section: Section,
    table: Table,
    row: list[str],
    column: int,
    figure: Quantity,
    asked: list[list[str]],
    known: set[Quantity],
) -> Provision:
    # A wrong entry is another row's, as in life, so it looks no less likely than the right one.
    others = {other.value for other in known if other.unit == figure.unit} - {figure.value}
    name = table.header[column]
    return Provision(
        kind="entry",
        section=section,
        statement=f"{name} for {_describe(table, row[: len(asked[0])] if asked else row[:1])} is {row[column]}.",
        quotes=[f"| {' | '.join(row)} |"],
        clauses=[f"{name} for {_describe(table, key)} is {BLANK}." for key in asked],
        unit=figure.unit,
        bounds=[("==", figure)],
        inside=[figure.value],
        outside=sorted(others, key=lambda value: (abs(value - figure.value), value))[:8],
    )


def _holds_figures(table: Table, column: int) -> bool:
    name, cells = table.header[column], [row[column] for row in table.rows]
    named = re.search(r"[^\W\d]", name) and table.header.count(name) == 1 and not _LABEL.search(name)
    figures = [cell for cell in cells if re.match(r"[-−$£€]?(?!0\d)\.?\d", cell) and parse(cell)]
    return bool(named) and len(figures) >= max(2, len(cells) / 2)


def _names_a_row(key: list[str], figure: Quantity) -> bool:
    gives_away = re.search(rf"(?<![\w.]){re.escape(str(figure.value))}(?!\.?\d)", " ".join(key).replace(",", ""))
    return bool(key[0]) and sum(map(len, key)) <= _LONGEST_KEY and not gives_away


def _distinct(table: Table) -> bool:
    return len({row[0] for row in table.rows}) == len(table.rows)


def _describe(table: Table, key: list[str]) -> str:
    return "[" + "; ".join(f"{name}: {cell}" for name, cell in zip(table.header, key, strict=False) if cell) + "]"
