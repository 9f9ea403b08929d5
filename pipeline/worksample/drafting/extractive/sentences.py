"""A document's live sentences, each with the surroundings that can change its meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from worksample.records.document import Document, Section

_MARKER = re.compile(r"(?:\((\w{1,5})\)|(\d{1,2}|[a-z])[.)](?= )|([-*•])(?= ))\s*")
_BREAK = re.compile(r"(?<=[.?!])(?<!\b[A-Z]\.[A-Z]\.)(?<!\b[a-z]\.[a-z]\.)(?<!\bNo\.)(?<!\bSec\.)\s+(?=[A-Z(\"“])")
_NOT_IN_FORCE = re.compile(
    r"\b(model (forms?|clauses?|notices?)|sample (forms?|letters?)|examples?|history|historical|change ?log"
    r"|(revision|editorial|statutory) notes|table of contents|references|bibliography)\b",
    re.I,
)
_AMENDMENT = re.compile(r"^[\W\d]*(\w+ )?(amendments?|revisions?|errata|addend(um|a))\b(?! (?!to\b|no\b)[a-z])", re.I)
_LONGEST_SENTENCE = 2000


@dataclass
class _Paragraph:
    section: Section
    text: str
    style: str
    """How it is numbered, which tells its depth in a list. Empty for running text."""
    parent: "_Paragraph | None"
    offers_choice: bool = False
    """Whether one of its items ends in "or"."""

    @cached_property
    def lead_in(self) -> str:
        last = _BREAK.split(self.text)[-1]
        return last if last.endswith((":", "—", "-")) else ""


@dataclass(frozen=True)
class Sentence:
    section: Section
    text: str
    lead_in: str
    """The words that open its list, if it starts an item."""
    following: str
    alternative: bool
    """Whether it stands in a list of options, conditions or exceptions, at any depth."""


def is_amendment(section: Section) -> bool:
    return any(_AMENDMENT.search(heading) for heading in [*section.path, section.id])


def live_sections(document: Document) -> list[Section]:
    """Those that state the rules, and not their history, their changes or examples of them."""
    return [
        section
        for section in document.sections
        if not is_amendment(section) and not any(map(_NOT_IN_FORCE.search, [*section.path, section.id]))
    ]


def read_sentences(document: Document) -> Iterator[Sentence]:
    for paragraph in _paragraphs(document):
        texts = [_MARKER.sub("", text, 1) if _MARKER.match(text) else text for text in _BREAK.split(paragraph.text)]
        for index, (text, following) in enumerate(zip(texts, [*texts[1:], ""], strict=True)):
            lead_in = paragraph.parent.lead_in if paragraph.parent and index == 0 else ""
            if len(lead_in) + len(text) <= _LONGEST_SENTENCE:
                yield Sentence(paragraph.section, text, lead_in, following, _is_alternative(paragraph))


def _paragraphs(document: Document) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    above: list[_Paragraph] = []
    for section in live_sections(document):
        for line in section.text.splitlines():
            if line.startswith("|"):
                continue
            in_letters = [paragraph.style for paragraph in above][-1:] == ["letter"] and not above[-1].lead_in
            text, styles = _unnumbered(line.strip(), in_letters)
            for style in styles:
                depth = next((n for n, paragraph in enumerate(above) if paragraph.style == style), len(above))
                above = above[:depth] if style else []
                above.append(_Paragraph(section, "", style, above[-1] if above else None))
            paragraph = above[-1]
            paragraph.text = text
            if paragraph.parent and text.endswith(" or"):
                paragraph.parent.offers_choice = True
            paragraphs.append(paragraph)
    return paragraphs


def _unnumbered(line: str, in_letters: bool) -> tuple[str, list[str]]:
    """The text of a line, and the style of each number before it. In a list of letters, (i) is a letter."""
    styles: list[str] = []
    while marker := _MARKER.match(line):
        styles.append(_style(marker[1] or marker[2] or marker[3], roman_fits=bool(styles) or not in_letters))
        line = line[marker.end() :]
    return line, styles or [""]


def _style(mark: str, roman_fits: bool) -> str:
    if mark.isdigit():
        return "digit"
    if re.fullmatch("[ivx]+", mark) and (roman_fits or len(mark) > 1):
        return "roman"
    return "letter" if mark.islower() else "capital" if mark.isupper() else "bullet"


def _is_alternative(paragraph: _Paragraph) -> bool:
    if not (parent := paragraph.parent):
        return False
    offers = re.search(r"\b(unless|except\w*|exempt\w*|if|either|one of|any of|means)\b", parent.lead_in, re.I)
    return bool(offers) or parent.offers_choice or _is_alternative(parent)
