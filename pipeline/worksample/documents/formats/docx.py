"""Word documents, with tracked changes accepted. python-docx's own paragraphs miss content controls."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.parser import parse_xml

from worksample.documents import limits
from worksample.documents.blocks import Block, Heading, raised, tidy
from worksample.documents.formats.markup import Element, flat, list_label, tag, whole_number
from worksample.documents.tables import Cell, spread, table_blocks

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_UNSEEN = {"del", "movefrom", "fallback", "ppr"}
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "p": " ", "nobreakhyphen": "-"}
_LIST_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_AS_ABOVE = "\0"


def read(data: bytes) -> Iterator[Block]:
    document = docx.Document(limits.office_archive(data))
    parts = {link.reltype.rpartition("/")[2]: link for link in document.part.rels.values() if not link.is_external}
    numbering = parse_xml(parts["numbering"].target_part.blob) if "numbering" in parts else None
    reader = _Reader(document.styles.element, _Numbering(numbering))
    yield from reader.blocks(document.element.body)
    if "footnotes" in parts:
        notes = [(note.get(f"{_W}id"), _text(note)) for note in parse_xml(parts["footnotes"].target_part.blob)]
        if lines := [tidy(f"[{id}] {text}") for id, text in notes if text.strip()]:
            yield Heading("Footnotes", 1)
            yield from lines


class _Numbering:
    """Word stores no list numbers: they are counted out as the document is shown."""

    def __init__(self, definitions: Element | None) -> None:
        children = [] if definitions is None else list(definitions)
        self._schemes = {child.get(f"{_W}abstractNumId"): child for child in children if tag(child) == "abstractnum"}
        linked = {_value(scheme, "styleLink"): scheme for scheme in self._schemes.values()}
        for id, scheme in self._schemes.items():
            if style := _value(scheme, "numStyleLink"):
                self._schemes[id] = linked.get(style, scheme)
        self._lists = {child.get(f"{_W}numId"): child for child in children if tag(child) == "num"}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)
        self._begun: set[str] = set()

    def next(self, list_id: str, depth: int) -> str:
        instance = self._lists.get(list_id)
        scheme = _value(instance, "abstractNumId")
        levels = self._schemes[scheme].findall(f"{_W}lvl") if scheme in self._schemes else []
        if depth >= len(levels):
            return ""
        if _value(levels[depth], "numFmt") == "bullet":
            return "-"
        starts = [whole_number(_value(level, "start"), 1) for level in levels]
        counts = {level: count for level, count in self._counts[scheme].items() if level <= depth}
        restart = (
            "" if list_id in self._begun else _value(instance, f"lvlOverride[@{_W}ilvl='{depth}']", "startOverride")
        )
        counts[depth] = whole_number(restart, counts.get(depth, starts[depth] - 1) + 1)
        self._counts[scheme] = counts
        self._begun.add(list_id)
        label = _value(levels[depth], "lvlText")
        for n, level in enumerate(levels[: depth + 1]):
            style = _LIST_STYLES.get(_value(level, "numFmt"), "1")
            label = label.replace(f"%{n + 1}", list_label(counts.get(n, starts[n]), style))
        return label


class _Reader:
    def __init__(self, styles: Any, numbering: _Numbering) -> None:
        self._styles = {style.get(f"{_W}styleId"): style for style in styles}
        self._numbering = numbering

    def blocks(self, parent: Element) -> Iterator[Block]:
        for element in _within(parent, "p", "tbl"):
            yield from self._paragraph(element) if tag(element) == "p" else self._table(element)

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        style = _value(self._styles.get(_value(paragraph, "pPr", "pStyle")), "name").lower()
        text = tidy(_text(paragraph))
        if not text or re.match(r"toc |table of figures", style):
            return
        depth = whole_number(self._setting(paragraph, "numPr", "ilvl"), 0)
        text = tidy(f"{self._numbering.next(self._setting(paragraph, 'numPr', 'numId'), depth)} {text}")
        outline = whole_number(self._setting(paragraph, "outlineLvl"), 9)
        if style == "title":
            yield Heading(text, 0)
        elif outline < 9 and ("heading" in style or not ("list" in style or text.endswith("."))):
            yield Heading(text, outline + 1)
        else:  # List items made from headings often keep an outline level.
            yield text

    def _setting(self, paragraph: Element, *path: str) -> str:
        """The paragraph's own, or else that of its style or a style that it is based on."""
        value, style = _value(paragraph, "pPr", *path), self._styles.get(_value(paragraph, "pPr", "pStyle"))
        for _ in range(10):
            if value or style is None:
                break
            value, style = _value(style, "pPr", *path), self._styles.get(_value(style, "basedOn"))
        return value

    def _table(self, table: Element) -> Iterator[Block]:
        limits.NESTING.check(sum(1 for _ in table.iterancestors()))
        rows = [list(_within(row, "tc")) for row in _within(table, "tr")]
        if len(rows) < 2 or all(len(row) < 2 for row in rows):
            yield from (block for row in rows for cell in row for block in self.blocks(cell))
            return
        grid = spread([[self._cell(cell) for cell in row] for row in rows])
        for above, row in zip([[""] * len(grid[0]), *grid], grid, strict=False):
            row[:] = [upper if text == _AS_ABOVE else text for upper, text in zip(above, row, strict=True)]
        yield from table_blocks(grid)

    def _cell(self, cell: Element) -> Cell:
        merged = cell.find(f"{_W}tcPr/{_W}vMerge") is not None and _value(cell, "tcPr", "vMerge") != "restart"
        text = _AS_ABOVE if merged else flat(self.blocks(cell))
        return Cell(text, whole_number(_value(cell, "tcPr", "gridSpan"), 1))


def _within(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with these tags, whatever wraps them."""
    for child in parent:
        if tag(child) in tags:
            yield child
        elif tag(child) not in _UNSEEN:
            yield from _within(child, *tags)


def _text(element: Element) -> str:
    name = tag(element)
    if name in _UNSEEN:
        return ""
    if name == "t":
        return element.text or ""
    if name == "footnotereference":
        return f"[{element.get(f'{_W}id')}]"
    text = _CHARACTERS.get(name, "") + "".join(map(_text, element))
    return raised(text) if name == "r" and _value(element, "rPr", "vertAlign") == "superscript" else text


def _value(element: Element | None, *path: str) -> str:
    found = None if element is None else element.find("/".join(_W + step for step in path))
    return "" if found is None else found.get(f"{_W}val", "")
