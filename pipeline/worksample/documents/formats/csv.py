"""Delimited text, as spreadsheets of any country save it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from worksample.documents import limits
from worksample.documents.blocks import Block
from worksample.documents.formats.plain import text_of
from worksample.documents.tables import table_blocks
from worksample.errors import InputError

_DECLARED = re.compile(r'"?sep=(.)"?\n')
_FENCE = re.compile(r"^```\w*$\n?", re.MULTILINE)
_AMOUNT = r"[-+−]?[$€£]? ?(?:{})(?: ?(?:[%$€£]|[A-Za-z]+))?"
_WITH_COMMA = re.compile(_AMOUNT.format(r"(?:[1-9]\d{0,2}(?:[.\s]\d{3})+|\d+)(?:,\d+)?"))
_WITH_POINT = re.compile(_AMOUNT.format(r"(?:[1-9]\d{0,2}(?:[,\s]\d{3})+|\d+)(?:\.\d+)?"))


def read(data: bytes) -> Iterator[Block]:
    text = _FENCE.sub("", text_of(data))
    if declared := _DECLARED.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = max("\t;|,", key=lambda candidate: _regularity(text, candidate))
    limits.CELLS.check(text.count(delimiter) + text.count("\n"))
    reader = csv.reader(StringIO(text + "\n\n"), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise InputError(f"corrupt: line {reader.line_num}: {error}; look for an unclosed quote") from error
    if rows[-1]:  # An open quote took in the empty line added above. csv's strict mode also refuses harmless spaces.
        raise InputError(f"corrupt: row {len(rows)} opens a quote and never closes it")
    if _has_decimal_commas(rows, delimiter):
        rows = [[_with_point(cell) for cell in row] for row in rows]
    yield from table_blocks(rows)


def _regularity(text: str, delimiter: str) -> int:
    """How many of the first rows split into the same number of cells. csv.Sniffer is misled by a title."""
    rows = csv.reader(StringIO(text[:100_000]), delimiter=delimiter, skipinitialspace=True)
    return max(Counter(len(row) for row in islice(rows, 200) if len(row) > 1).values(), default=0)


def _has_decimal_commas(rows: list[list[str]], delimiter: str) -> bool:
    """Judged by the numbers that can be read only one way, such as 12,5. Where they disagree, all stay as written."""
    marked = [cell for row in rows for cell in row if "," in cell or "." in cell]
    commas, points = ({cell for cell in marked if form.fullmatch(cell)} for form in (_WITH_COMMA, _WITH_POINT))
    if delimiter == ";" and commas and commas == points:
        line, cell = next((n, cell) for n, row in enumerate(rows, 1) for cell in row if cell in commas)
        raise InputError(f'ambiguous: row {line}: "{cell}" may have decimals or thousands; save the file as .xlsx')
    return bool(commas - points) and not points - commas


def _with_point(cell: str) -> str:
    return re.sub(r"(?<=\d)[.\s](?=\d)", "", cell).replace(",", ".") if _WITH_COMMA.fullmatch(cell) else cell
