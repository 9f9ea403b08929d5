"""Look-ups: a table's leading columns name a row, and each later column of figures gives it a value."""

import re
from collections import Counter
from collections.abc import Iterator

from worksample.drafting.extractive.bands import values_in_bands
from worksample.drafting.extractive.provisions import BLANK, Provision, spread
from worksample.drafting.extractive.quantities import Quantity, parse
from worksample.drafting.extractive.sentences import live_sections
from worksample.records.document import Document, Section, Table

_LABEL = re.compile(r"\b(id|no|number|code|year|order|step|item|version|page|section|phone|zip|ref)\W*$|#", re.I)
_LONGEST_KEY = 200
_MOST_ROWS = 200
"""How many of a table's rows are considered. A blueprint uses far fewer."""


def read_entries(document: Document) -> list[Provision]:
    return [
        entry for section in live_sections(document) for table in section.tables for entry in _entries(section, table)
    ]


def _entries(section: Section, table: Table) -> Iterator[Provision]:
    columns = [column for column in range(1, len(table.header)) if _holds_figures(table, column)]
    if not columns or not all(re.search(r"[^\W\d]", name) for name in table.header[: columns[0]]):
        return
    width = columns[0]
    keys = Counter(tuple(row[:width]) for row in table.rows)
    rows = [row for row in spread(table.rows, _MOST_ROWS) if keys[tuple(row[:width])] == 1]
    bands = values_in_bands([row[0] for row in table.rows]) if len(table.rows) <= _MOST_ROWS else {}
    for column in columns:
        figures = [(row, figure) for row in rows if (figure := parse(row[column]))]
        for row, figure in figures:
            if not _names_a_row(row[:width], figure):
                continue
            # A band is asked for by a value in it, and without the columns that would name it.
            asked = [[value] for value in bands[row[0]]] if bands else [row[:width]]
            # A wrong entry is another row's, as in life, so it looks no less likely than the right one.
            others = {other.value for _, other in figures if other.unit == figure.unit} - {figure.value}
            yield Provision(
                kind="entry",
                section=section,
                statement=_clause(table, column, row[:width], row[column]),
                quotes=[f"| {' | '.join(row)} |"],
                clauses=[_clause(table, column, key, BLANK) for key in asked],
                unit=figure.unit,
                bounds=[("==", figure)],
                inside=[figure.value],
                outside=[value for _, value in sorted((abs(value - figure.value), value) for value in others)][:20],
            )


def _holds_figures(table: Table, column: int) -> bool:
    name, cells = table.header[column], [row[column] for row in spread(table.rows, _MOST_ROWS)]
    named = re.search(r"[^\W\d]", name) and table.header.count(name) == 1 and not _LABEL.search(name)
    figures = [cell for cell in cells if re.match(r"[-−$£€]?(?!0\d)\.?\d", cell) and parse(cell)]
    return bool(named) and len(figures) >= max(2, len(cells) / 2)


def _names_a_row(key: list[str], figure: Quantity) -> bool:
    gives_away = re.search(rf"(?<![\w.]){re.escape(str(figure.value))}(?!\.?\d)", " ".join(key).replace(",", ""))
    return bool(key[0]) and sum(map(len, key)) <= _LONGEST_KEY and not gives_away


def _clause(table: Table, column: int, key: list[str], value: str) -> str:
    row = "; ".join(f"{name}: {cell}" for name, cell in zip(table.header, key, strict=False) if cell)
    return f"{row}; {table.header[column]}: {value}"
