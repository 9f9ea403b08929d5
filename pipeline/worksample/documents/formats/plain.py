"""Plain text, hard-wrapped or not."""

import re
from collections.abc import Iterator
from itertools import groupby

from worksample.documents import limits, wrapping
from worksample.documents.blocks import Block, Heading, tidy
from worksample.documents.headings import UNMARKED, provision
from worksample.documents.tables import table_blocks
from worksample.storage.text import decode

_RULE = re.compile(r"[-=_*+| :]{3,}")
_FIELD_MARK = re.compile(r"-\w+-")
_NUMBERED_TITLE = re.compile(r"(\d{1,2}(?:\.\d{1,2})*)\.? [A-Z](?:(?!\. ).){2,70}(?<![.:;,])")
_COLUMN_GAP = re.compile(r"\t| {3,}|\|")


def text_of(data: bytes) -> str:
    limits.TEXT.check(len(data) / limits.MB)
    return decode(data)


def read(data: bytes) -> Iterator[Block]:
    lines = ["" if _FIELD_MARK.fullmatch(line.strip()) else line.strip() for line in text_of(data).splitlines()]
    width = wrapping.usual_width(map(tidy, lines))
    for filled, group in groupby(lines, key=lambda line: bool(tidy(line))):
        if filled:
            yield from _blocks(list(group), width)


def _blocks(lines: list[str], width: int) -> Iterator[Block]:
    """Of lines with no blank one between them."""
    if len(lines) > 1 and _RULE.fullmatch(lines[1]) and not (_RULE.fullmatch(lines[0]) or _COLUMN_GAP.search(lines[0])):
        yield Heading(tidy(lines[0]), 1 if "=" in lines[1] else 2)
        lines = lines[2:]
    rows = [_COLUMN_GAP.split(line.strip("|")) for line in lines if not _RULE.fullmatch(line)]
    if len(rows) > 2 and len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows) and not _is_list(lines):
        yield from table_blocks(rows)
        return
    paragraphs = list(wrapping.unwrap((tidy(line) for line in lines if not _RULE.fullmatch(line)), width))
    is_list = sum(bool(_NUMBERED_TITLE.match(text)) and "." not in text.split()[0][:-1] for text in paragraphs) > 1
    for number, text in enumerate(paragraphs):
        yield (number == 0 and not is_list and _heading(text)) or text


def _is_list(lines: list[str]) -> bool:
    return wrapping.starts_item(".", tidy(lines[0]))


def _heading(text: str) -> Heading | None:
    if provision(text):
        return None
    if numbered := _NUMBERED_TITLE.fullmatch(text):
        return Heading(text, UNMARKED + 3 + numbered[1].count("."))
    if text.isupper() and text[0].isalpha() and 3 < len(text) < 80 and text[-1] not in ".,;":
        return Heading(text, UNMARKED + 3)
    return None
