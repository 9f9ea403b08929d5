"""Grids of cells to tables: merged cells, a title above the header, empty rows, notes below."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from worksample.documents import limits
from worksample.documents.blocks import Block, tidy
from worksample.records.document import Table


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def spread(rows: Sequence[Sequence[Cell]]) -> list[list[str]]:
    """The grid in which each merged cell is repeated wherever it reaches."""
    grid: list[dict[int, str]] = [{} for _ in rows]
    cells = 0
    for top, row in enumerate(rows):
        left = 0
        for cell in row:
            while left in grid[top]:
                left += 1
            reached = grid[top : top + cell.rows]
            limits.CELLS.check(cells := cells + cell.columns * len(reached))
            for line in reached:
                line.update(dict.fromkeys(range(left, left + cell.columns), cell.text))
    width = max((max(line, default=-1) + 1 for line in grid), default=0)
    limits.CELLS.check(width * len(grid))
    return [[line.get(column, "") for column in range(width)] for line in grid]


def table_blocks(grid: Sequence[Sequence[str]], caption: str = "", header_rows: int = 1) -> Iterator[Block]:
    """The table in a grid. Lines of text above and below it become paragraphs."""
    rows = _filled(grid)
    widest = max(map(_values, rows), default=0)
    start = next(
        (n for n, row in enumerate(rows) if _is_header(row, widest) and not _is_title(rows[n : n + 3])), len(rows)
    )
    end = len(rows)
    while end > start + 2 and _is_note(rows[end - 1]):
        end -= 1
    above = [_sentence(row) for row in rows[:start]]
    yield from filter(None, [caption, *above])
    if body := _filled(rows[start:end]):
        depth = min(max(header_rows - start, 1), len(body))
        depth += depth == 1 and _has_subheader(body)
        header = [_sentence(cell for cell in column if cell != "-") for column in zip(*body[:depth], strict=True)]
        yield Table(caption=caption or "".join(above[:1]), header=header, rows=body[depth:])
    yield from map(_sentence, rows[end:])


def table_lines(table: Table) -> list[str]:
    rows = [table.header, *table.rows]
    return ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]


def _filled(grid: Sequence[Sequence[str]]) -> list[list[str]]:
    """Equally wide rows, without empty rows and columns, or a column that is merged throughout with the last."""
    limits.TEXT.check(sum(len(cell) for row in grid for cell in row) / limits.MB)
    rows = [row for row in ([tidy(cell) for cell in row] for row in grid) if any(row)]
    used = sorted({column for row in rows for column, cell in enumerate(row) if cell})
    limits.CELLS.check(len(used) * len(rows))
    columns = ([row[column] if column < len(row) else "" for row in rows] for column in used)
    return [list(row) for row in zip(*(column for column, _ in groupby(columns)), strict=True)]


def _values(row: Sequence[str]) -> int:
    return len(set(row) - {""})


def _is_header(row: Sequence[str], widest: int) -> bool:
    filled = [cell for cell in row if cell]
    if not row[0]:
        return _values(row) > 1 or all(row[1:])
    return _values(row) > 1 and 2 * len(filled) > widest and not filled[0].endswith(":")


def _is_title(rows: list[list[str]]) -> bool:
    """A title that a comma split into cells: it falls short of a row of names, under which the figures start."""
    return (
        len(rows) == 3
        and bool(rows[0][0])
        and not rows[0][-1]
        and all(rows[1])
        and not _has_digit(rows[1])
        and _has_digit(rows[2])
    )


def _has_digit(row: Sequence[str]) -> bool:
    return any(character.isdigit() for character in "".join(row))


def _is_note(row: Sequence[str]) -> bool:
    return _values(row) == 1 and len(row[0].split()) > 2


def _has_subheader(rows: list[list[str]]) -> bool:
    """Whether the second row names the columns under a merged cell of the first, or gives their units."""
    if len(rows) < 3 or _has_digit(rows[1]):
        return False
    top, below = rows[:2]
    merged = any(top[n] and top[n] == top[n + 1] and below[n] != below[n + 1] for n in range(len(top) - 1))
    if merged:
        return max(map(len, below)) <= 40 and (below[0] in ("", top[0]) or _has_digit(rows[2]))
    return max(map(len, below)) <= 12 and not below[0] and all(row[0] for row in rows[2:])


def _sentence(cells: Iterable[str]) -> str:
    return " ".join(cell for cell, _ in groupby(cells) if cell)
