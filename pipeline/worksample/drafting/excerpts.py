"""Fits documents into a model's context, keeping a passage with the definitions and exceptions that bear on it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from worksample.documents.quotes import find_quote
from worksample.documents.ranking import Index, terms
from worksample.records.base import digest
from worksample.records.document import Document, Section

_OWN_SHARE = 0.75
"""Of a part of a long text. The rest is room for what it refers to."""
_NUMBER = r"\d+(?:[.-]\d+)*"
_ARTICLE = r"第[零〇一二三四五六七八九十百\d]+条"
_LABEL = re.compile(rf"^\W*(?:section|article|clause|chapter|sec\.)?\W*({_NUMBER}|{_ARTICLE})", re.IGNORECASE)
_MENTION = re.compile(rf"(?:§|sections?|articles?|clauses?|chapters?|paragraphs?)\s*({_NUMBER})|({_ARTICLE})", re.I)
_DEFINITIONS = re.compile(r"defin|interpretation|glossary|\bterms\b|定义|术语|附则", re.IGNORECASE)


@dataclass(frozen=True)
class Piece:
    """A section, or a run of its lines if it is too long to handle whole."""

    position: int
    file: str
    section: str
    text: str
    defines: bool

    @cached_property
    def labels(self) -> set[str]:
        """The numbers by which others may refer to it: 5.2 answers to "section 5" as well."""
        found = _LABEL.match(self.section.rpartition(" > ")[2])
        steps = found[1].split(".") if found else []
        return {".".join(steps[: depth + 1]) for depth in range(len(steps))}

    @cached_property
    def mentions(self) -> set[str]:
        return {number or article for number, article in _MENTION.findall(self.text)}


class Text:
    """Documents as models are shown them, at most `limit` characters at a time."""

    def __init__(self, documents: Sequence[Document], limit: int) -> None:
        self.documents, self._limit = documents, limit
        runs = [(d, s, text) for d in documents for s in d.sections for text in _runs(s, limit // 8)]
        self._pieces = [
            Piece(position, d.file, s.id, text, defines=bool(_DEFINITIONS.search(" ".join([*s.path[-1:], s.id]))))
            for position, (d, s, text) in enumerate(runs)
        ]

    def parts(self) -> list[list[Piece]]:
        """The whole text, in consecutive parts."""
        if _size(self._pieces) <= self._limit:
            return [self._pieces]
        parts: list[list[Piece]] = [[]]
        for piece in self._pieces:
            if _size([*parts[-1], piece]) > self._limit * _OWN_SHARE:
                parts.append([])
            parts[-1].append(piece)
        return parts

    def with_context(self, core: Sequence[Piece]) -> list[Piece]:
        """The pieces, then as far as there is room: what they refer to, what refers to them, definitions, and
        their neighbours. A text that fits is given whole."""
        if _size(self._pieces) <= self._limit:
            return self._pieces
        mentioned = {label for piece in core for label in piece.mentions}
        own = {max(piece.labels, key=len) for piece in core if piece.labels}
        near = {piece.position + step for piece in core for step in (-1, 1)}
        wanted = [
            *core,
            *(piece for piece in self._pieces if piece.labels and max(piece.labels, key=len) in mentioned),
            *(piece for piece in self._pieces if piece.mentions & own),
            *(piece for piece in self._pieces if piece.defines),
            *(piece for piece in self._pieces if piece.labels & mentioned or piece.position in near),
        ]
        chosen, room = [], self._limit
        for piece in dict.fromkeys(wanted):
            if _size([piece]) <= room:
                chosen.append(piece)
                room -= _size([piece])
        return sorted(chosen, key=lambda piece: piece.position)

    def around(self, quotes: Iterable[str]) -> list[Piece]:
        return self.with_context(self._cited(quotes))

    def nearest(self, quotes: Iterable[str]) -> list[Piece]:
        """Like `around`, for quotes that the text may no longer hold word for word."""
        index = Index(terms(piece.text) for piece in self._pieces)
        best = [number for quote in quotes for number, _ in islice(index.rank(quote), 2)]
        return self.with_context([self._pieces[number] for number in best])

    def cited_version(self, quotes: Iterable[str]) -> str:
        """Changes when a section in which one of the quotes stands does, and with no other."""
        return digest([piece.text for piece in self._cited(quotes)])[:12]

    def _cited(self, quotes: Iterable[str]) -> list[Piece]:
        cited: set[Piece] = set()
        for found in filter(None, (find_quote(quote, self.documents) for quote in quotes)):
            pieces = [piece for piece in self._pieces if (piece.file, piece.section) == (found.file, found.section)]
            cited.update([piece for piece in pieces if found.quote in piece.text] or pieces)
        return sorted(cited, key=lambda piece: piece.position)


def _runs(section: Section, size: int) -> Iterator[str]:
    run = ""
    for line in section.text.splitlines():
        for start in range(0, len(line), size):
            if run and len(run) + len(line[start : start + size]) > size:
                yield run.rstrip()
                run = ""
            run += line[start : start + size] + "\n"
    if run:
        yield run.rstrip()


def _size(pieces: Iterable[Piece]) -> int:
    return sum(len(piece.text) + len(piece.section) for piece in pieces)
