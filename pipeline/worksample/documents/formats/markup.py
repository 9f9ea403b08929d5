"""Walks the element trees of HTML and XML, which name their headings, lists and tables much alike."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from lxml import etree

from worksample.documents import limits
from worksample.documents.blocks import Block, Heading, raised, tidy
from worksample.documents.tables import Cell, spread, table_blocks, table_lines
from worksample.records.document import Table

Element: TypeAlias = etree._Element

_TABLES = {"table", "gpotable", "informaltable"}
_ROWS = {"tr", "row", "boxhd"}
_CELLS = {"td", "th", "entry", "ent", "ched"}
_ROMAN = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]


def tag(element: Element) -> str:
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def list_label(number: int, style: str) -> str:
    """A list item's number in one of HTML's styles: 1, a, A, i or I."""
    if style.lower() == "a" and 0 < number < 200:
        label = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.lower() == "i" and 0 < number < 40:
        label = "x" * (number // 10) + _ROMAN[number % 10]
    else:
        label = str(number)
    return label.upper() if style.isupper() else label


def whole_number(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,9}", text) else default


def flat(blocks: Iterable[Block]) -> str:
    """Blocks on one line, as a table's cell or a heading needs them."""
    parts: list[str] = []
    for block in blocks:
        if isinstance(block, Table):
            parts += table_lines(block)
        elif isinstance(block, Heading | str):
            parts.append(block if isinstance(block, str) else block.text)
    return " ".join(parts)


class Walker:
    """A format says which elements run within a line, and which are headings of what level (0 for none)."""

    def __init__(self, is_inline: Callable[[Element], bool], level: Callable[[Element], int]) -> None:
        self._is_inline, self._level = is_inline, level

    def read(self, root: Element) -> Iterator[Block]:
        depth = 0
        for event, _ in etree.iterwalk(root, events=("start", "end")):
            limits.NESTING.check(depth := depth + (1 if event == "start" else -1))
        return self._blocks(root)

    def _blocks(self, element: Element) -> Iterator[Block]:
        if tag(element) in _TABLES:
            yield from self._table(element)
        elif tag(element) in ("ol", "ul"):
            yield from self._list(element)
        elif tag(element) == "pre":
            yield from filter(None, map(tidy, "".join(map(str, element.itertext())).splitlines()))
        elif level := self._level(element):
            if text := flat(self._contents(element)):
                yield Heading(text, level)
        else:
            yield from self._contents(element)

    def _contents(self, element: Element) -> Iterator[Block]:
        run: list[str] = []
        for piece in self._pieces(element):
            if isinstance(piece, str):
                run.append(piece)
                continue
            yield from filter(None, [tidy("".join(run))])
            yield from self._blocks(piece)
            run = []
        yield from filter(None, [tidy("".join(run))])

    def _pieces(self, element: Element) -> Iterator[str | Element]:
        """Runs of text, and the elements that break them."""
        yield element.text or ""
        for child in element:
            if isinstance(child, etree._Entity):
                yield html.unescape(child.text or "")
            elif tag(child) in ("sup", "su"):
                yield raised(flat(self._contents(child)))
            elif tag(child) and child.get("hidden") is None:
                yield from self._pieces(child) if self._is_inline(child) else [child]
            yield child.tail or ""

    def _list(self, element: Element) -> Iterator[Block]:
        number = whole_number(element.get("start"), 1) - 1
        for item in self._pieces(element):
            blocks = [tidy(item)] if isinstance(item, str) else list(self._blocks(item))
            if not isinstance(item, str) and tag(item) == "li":
                number = whole_number(item.get("value"), number + 1)
                marker = "-" if tag(element) == "ul" else list_label(number, element.get("type", "1")) + "."
                if blocks and isinstance(blocks[0], str):
                    blocks[0] = f"{item.get('data-marker', marker)} {blocks[0]}"
            yield from filter(None, blocks)

    def _table(self, table: Element) -> Iterator[Block]:
        rows = list(_rows(table))
        cells = [[cell for cell in row if tag(cell) in _CELLS] for row in rows]
        if len(rows) < 2 or any(self._level(inner) for row in cells for cell in row for inner in cell):
            yield from self._contents(table)  # It lays out a page.
            return
        captions = [child for child in table if tag(child) in ("caption", "title", "ttitle")]
        yield from table_blocks(
            spread([[self._cell(cell) for cell in row] for row in cells]),
            caption=flat(block for caption in captions for block in self._contents(caption)),
            header_rows=next((n for n, row in enumerate(cells) if any(tag(cell) != "th" for cell in row)), 1),
        )
        for note in table:
            if tag(note) == "tnote":
                yield from self._contents(note)

    def _cell(self, cell: Element) -> Cell:
        columns, rows = (max(whole_number(cell.get(span), 1), 1) for span in ("colspan", "rowspan"))
        return Cell(flat(self._contents(cell)), columns, rows)


def _rows(element: Element) -> Iterator[Element]:
    for child in element:
        yield from [child] if tag(child) in _ROWS else _rows(child)
