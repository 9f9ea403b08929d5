"""Cuts a section into passages to rank, and into parts short enough for one reply."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from worksample.records.document import Section

PART_CHARACTERS = 8_000
PASSAGE_CHARACTERS = 900


class Passage(NamedTuple):
    text: str
    line: int
    part: int
    context: str
    """What it cannot be read without: a row's header, or the lead-in of a list item."""
    is_row: bool


def passages(section: Section) -> Iterator[Passage]:
    part, size = 1, 0
    context, in_table = "", False
    for number, line in enumerate(section.text.split("\n")):
        is_row = line.startswith("|")
        if is_row != in_table or not (is_row or re.match(r"[-•●(（]|\w{1,3}[.)] ", line)):
            context = ""
        for text in _pieces(line):
            if size + len(text) > PART_CHARACTERS:
                part, size = part + 1, 0
            size += len(text) + 1
            yield Passage(text, number, part, context, is_row)
        if is_row and not in_table:
            context = line[:PASSAGE_CHARACTERS]
        elif not is_row and line.endswith((":", "：", "—")):
            context = line if len(line) <= 300 else "…" + line[-300:]
        in_table = is_row


def parts(section: Section) -> list[str]:
    """A part that starts inside a table repeats its header."""
    texts: list[list[str]] = []
    line = -1
    for passage in passages(section):
        if passage.part > len(texts):
            texts.append([passage.context] if passage.is_row else [])
        texts[-1] += [" " if passage.line == line else "\n", passage.text]
        line = passage.line
    return ["".join(text).strip() for text in texts]


def _pieces(line: str) -> Iterator[str]:
    """Whole sentences, as many as fit."""
    start = end = 0
    for boundary in re.finditer(r"(?<=[.;] )(?=[A-Z(])|(?<=[。；])|$", line):
        if boundary.end() - start > PASSAGE_CHARACTERS and end > start:
            yield from _fitted(line[start:end])
            start = end
        end = boundary.end()
    yield from _fitted(line[start:])


def _fitted(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > PASSAGE_CHARACTERS:
        end = text.rfind(" ", start, start + PASSAGE_CHARACTERS) + 1 or start + PASSAGE_CHARACTERS
        yield text[start:end].strip()
        start = end
    yield text[start:].strip()
