"""Excel workbooks: a section for each visible sheet, with values as the sheet shows them."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from worksample.documents import limits
from worksample.documents.blocks import Block, Heading, tidy
from worksample.documents.tables import table_blocks
from worksample.errors import InputError

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?![^<>]*t="str")[^<>]*><f[^<>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read(data: bytes) -> Iterator[Block]:
    with warnings.catch_warnings(action="ignore"):  # openpyxl warns of every feature that it would not save.
        book = openpyxl.load_workbook(limits.office_archive(data), read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible" and (blocks := list(table_blocks(_grid(sheet)))):
                yield Heading(tidy(sheet.title) or "Sheet", 1)
                yield from blocks


def _grid(sheet: Any) -> list[list[str]]:
    # Only the streaming mode has bounded memory, and it tells neither merged cells nor missing results.
    source = sheet._get_source().read()
    if formula := _UNCALCULATED.search(source):
        place = f"{sheet.title}!{formula[1].decode()}"
        raise InputError(f"incomplete: the formula in {place} has no saved result; open the workbook and save it")
    sheet.reset_dimensions()
    grid, cells = [], 0
    for row in sheet.iter_rows():
        limits.CELLS.check(cells := cells + max(len(row), 1))
        grid.append(["" if cell.value is None else _shown(cell.value, cell.number_format) for cell in row])
    for merged in _MERGED.findall(source):
        left, top, right, bottom = (bound or 1 for bound in range_boundaries(merged.decode()))
        rows = grid[top - 1 : bottom]
        limits.CELLS.check(cells := cells + len(rows) * (right - left + 1))
        for line in rows:
            line += [""] * (right - len(line))
            line[left - 1 : right] = [rows[0][left - 1]] * (right - left + 1)
    return grid


def _shown(value: object, number_format: str) -> str:
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in re.sub(r'"[^"]*"|\\.', "", number_format):
        return f"{value * 100:.15g}%"
    if re.fullmatch("0{2,30}", number_format):
        return f"{value:0{len(number_format)}.0f}"
    currency = re.search(r"(?<!\[)\$|[€£¥]", number_format)
    return f"{currency[0] if currency else ''}{value:.15g}"
