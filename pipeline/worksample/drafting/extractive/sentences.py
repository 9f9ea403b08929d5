"""A document's live sentences, each with the surroundings that can change its meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from worksample.records.document import Document, Section

_MARKER = re.compile(r"(?:\((\w{1,5})\)|(\d{1,2}|[a-z])[.)](?= )|([-*•])(?= ))\s*")
_BREAK = re.compile(r"(?<=[.?!])(?<!\b[A-Z]\.[A-Z]\.)(?<!\b[a-z]\.[a-z]\.)(?<!\bNo\.)(?<!\bSec\.)\s+(?=[A-Z(\"“])")
_NOT_IN_FORCE = re.compile(
    r"\b(model (forms?|clauses?|notices?)|sample (forms?|letters?)|examples?|history|historical|change ?log"
    r"|(revision|editorial|statutory) notes|table of contents|references|bibliography)\b",
    re.I,
)
_AMENDMENT = re.compile(
    r"^[\W\d]*((recent|temporary) )?(amendments?|revisions?|errata|addend(um|a))\b(?! (of|or) )", re.I
)


@dataclass
class _Paragraph:
    section: Section
    text: str
    style: str
    """How it is numbered, which tells its depth in a list. Empty for running text."""
    parent: "_Paragraph | None"
    items: "list[_Paragraph]" = field(default_factory=list)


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
        texts = _BREAK.split(paragraph.text)
        for index, (text, following) in enumerate(zip(texts, [*texts[1:], ""], strict=True)):
            lead_in = _lead_in(paragraph.parent) if index == 0 else ""
            yield Sentence(paragraph.section, text, lead_in, following, _is_alternative(paragraph))


def _paragraphs(document: Document) -> list[_Paragraph]:
    paragraphs: list[_Paragraph] = []
    above: list[_Paragraph] = []
    for section in live_sections(document):
        for line in section.text.splitlines():
            if line.startswith("|"):
                continue
            text, styles = _unnumbered(line.strip(), [paragraph.style for paragraph in above], paragraphs)
            for style in styles:
                depth = next((n for n, paragraph in enumerate(above) if paragraph.style == style), len(above))
                above = above[:depth] if style else []
                paragraph = _Paragraph(section, "", style, above[-1] if above else None)
                if paragraph.parent:
                    paragraph.parent.items.append(paragraph)
                above.append(paragraph)
            above[-1].text = text
            paragraphs.append(above[-1])
    return paragraphs


def _unnumbered(line: str, open_styles: list[str], before: list[_Paragraph]) -> tuple[str, list[str]]:
    styles: list[str] = []
    while marker := _MARKER.match(line):
        opens_list = bool(styles) or "letter" not in open_styles or bool(before and _lead_in(before[-1]))
        styles.append(_style(marker[1] or marker[2] or marker[3], opens_list or "roman" in open_styles))
        line = line[marker.end() :]
    return line, styles or [""]


def _style(mark: str, roman_fits: bool) -> str:
    if mark.isdigit():
        return "digit"
    if re.fullmatch("[ivx]+", mark) and (roman_fits or len(mark) > 1):
        return "roman"
    return "letter" if mark.islower() else "capital" if mark.isupper() else "bullet"


def _lead_in(parent: _Paragraph | None) -> str:
    last = _BREAK.split(parent.text)[-1] if parent else ""
    return last if last.endswith((":", "—", "-")) else ""


def _is_alternative(paragraph: _Paragraph) -> bool:
    if not (parent := paragraph.parent):
        return False
    offers = re.search(r"\b(unless|except\w*|exempt\w*|if|either|one of|any of|means)\b", _lead_in(parent), re.I)
    return bool(offers) or any(re.search(r"\bor$", item.text) for item in parent.items) or _is_alternative(parent)
