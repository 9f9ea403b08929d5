"""XML: prose under its headings, as publishers of regulations and manuals mark it, or rows of data."""

import re
from collections.abc import Iterator
from functools import cache

from lxml import etree

from worksample.documents import limits
from worksample.documents.blocks import Block
from worksample.documents.formats.markup import Element, Walker, tag
from worksample.documents.formats.plain import text_of
from worksample.errors import InputError

_HEADINGS = {"head", "hd", "heading", "title", "subject", "h1", "h2", "h3", "h4", "h5", "h6"}
_NUMBERS = {"sectno", "num", "enum", "label"}
_INLINE = {"e", "i", "b", "em", "strong", "span", "a", "emphasis", "ref", "xref", "prtpage"}
_PROSE = {
    "p",
    "fp",
    "hed",
    "pspace",
    "para",
    "text",
    "content",
    "li",
    "td",
    "th",
    "entry",
    "ent",
    "ched",
    *_HEADINGS,
    *_NUMBERS,
}
_APPARATUS = {"contents", "toc", "fdsys", "ear", "meta", "metadata", "del"}


def read(data: bytes) -> Iterator[Block]:
    root = _parse(text_of(data))
    for element in list(root.iter("*")):
        if tag(element) in _APPARATUS:
            _empty(element)
        elif tag(element) in _NUMBERS:
            _join_to_next(element)
        elif _holds_records(element):
            _make_table(element)
    has_text = cache(_has_text)

    def is_inline(element: Element) -> bool:
        return tag(element) in _INLINE or (tag(element) not in _PROSE | {"table"} and has_text(element.getparent()))

    for element in root.iter("*"):
        if _is_value(element) and element is not root and not is_inline(element):
            element.text = f"{tag(element)}: {element.text} {element.get('unit', '')}"
    yield from Walker(is_inline, _level).read(root)


def _parse(text: str) -> Element:
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        return etree.fromstring(text.strip().encode(), parser)
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in error.msg:
            limits.NESTING.check(float("inf"))
        raise InputError(f"corrupt: not well-formed XML: {error.msg}") from error


def _level(element: Element) -> int:
    """By depth in the tree; among siblings, by a rank such as h2 or SOURCE="HD2"."""
    if tag(element) not in _HEADINGS or (element.text or "").strip().endswith(":"):
        return 0
    rank = re.search(r"[1-9]$", element.get("SOURCE", tag(element)))
    return 10 * sum(1 for _ in element.iterancestors()) + (int(rank[0]) if rank else 0)


def _empty(element: Element) -> None:
    element.text = None
    del element[:]


def _has_text(element: Element) -> bool:
    return any(text and text.strip() for text in (element.text, *(child.tail for child in element)))


def _is_value(element: Element) -> bool:
    """Such as <grace_days>5</grace_days>, which says nothing without its name."""
    return len(element) == 0 and tag(element) not in _PROSE and 0 < len((element.text or "").split()) < 5


def _join_to_next(number: Element) -> None:
    following = number.getnext()
    if following is not None and tag(following) in _PROSE and len(number) == 0:
        following.text, number.text = f"{number.text or ''} {following.text or ''}", ""


def _holds_records(element: Element) -> bool:
    if len(element) < 2 or tag(element) in _PROSE or len({tag(child) for child in element}) > 1:
        return False
    return all(
        len(fields := _fields(record)) == len(record) + len(record.attrib) > 1
        and not _has_text(record)
        and not any(len(field) or tag(field) in _PROSE | {""} for field in record)
        and any(fields.values())
        for record in element
    )


def _fields(record: Element) -> dict[str, str]:
    attributes = {str(name): str(value) for name, value in record.items()}
    return attributes | {tag(field): field.text or "" for field in record}


def _make_table(element: Element) -> None:
    records = [_fields(record) for record in element]
    header = list(dict.fromkeys(name for record in records for name in record))
    limits.CELLS.check(len(header) * len(records))
    _empty(element)
    element.tag = "table"
    for values in (header, *([record.get(name, "") for name in header] for record in records)):
        row = etree.SubElement(element, "tr")
        for value in values:
            etree.SubElement(row, "td").text = value
