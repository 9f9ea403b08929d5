"""Reads a list of occupations: CSV, JSON Lines, or one name a line."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path

from worksample.drafting.author import Occupation
from worksample.errors import InputError
from worksample.records.base import JsonObject
from worksample.storage.edited import read_text

_NAME_KEYS = ("occupation", "task_scenario_name", "name", "title", "job")
_INDUSTRY_KEYS = ("industry", "category")


def read_occupations(path: Path) -> list[Occupation]:
    lines = read_text(path).split("\n")
    first = next((line.strip() for line in lines if line.strip()), "")
    if first.startswith("{"):
        rows = _json_rows(path, lines)
    elif path.suffix.lower() in (".csv", ".tsv"):
        rows = _table_rows(lines)
    else:
        rows = ((number, {"name": line}) for number, line in enumerate(lines, 1) if not line.startswith("#"))
    found = [_occupation(f"{path}:{number}", row) for number, row in rows if any(str(v).strip() for v in row.values())]
    if not found:
        raise InputError(f"{path}: lists no occupation")
    return list({occupation.name.casefold(): occupation for occupation in found}.values())


def _json_rows(path: Path, lines: list[str]) -> Iterator[tuple[int, JsonObject]]:
    for number, line in enumerate(lines, 1):
        try:
            yield number, dict(json.loads(line.strip() or "{}"))
        except (ValueError, TypeError) as error:
            raise InputError(f"{path}:{number}: not a JSON object; put one on each line") from error


def _table_rows(lines: list[str]) -> Iterator[tuple[int, JsonObject]]:
    """The header is the first row that has a known column. Without one, the names are in the first column."""
    delimiter = max(",;\t|", key=lambda sign: sum(sign in line for line in lines))
    rows = list(csv.reader(lines, delimiter=delimiter))
    cells = [[cell.strip().lower() for cell in row] for row in rows]
    start = next((number for number, row in enumerate(cells, 1) if set(row) & set(_NAME_KEYS)), 0)
    header = cells[start - 1] if start else ["name"]
    for number, row in enumerate(rows[start:], start + 1):
        yield number, dict(zip(header, row, strict=False))


def _occupation(where: str, row: JsonObject) -> Occupation:
    def first_of(*keys: str) -> str:
        return next((" ".join(str(row[key]).split()) for key in keys if row.get(key)), "")

    if not (name := first_of(*_NAME_KEYS)):
        raise InputError(f"{where}: no occupation here; name it under one of {', '.join(_NAME_KEYS)}")
    return Occupation(name=name, industry=first_of(*_INDUSTRY_KEYS), domain=first_of("domain"))
