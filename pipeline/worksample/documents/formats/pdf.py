"""PDF text, page by page, without line numbers, running headers or page numbers."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2

from worksample.documents import limits, wrapping
from worksample.documents.blocks import Block, Page, tidy
from worksample.errors import InputError

_PDFIUM = threading.Lock()  # PDFium is not thread-safe.
_BREAK = "\ufffe"  # PDFium's mark for a hyphen at the end of a line.
_EDGE_LINES = 4
_SENTENCE_END = re.compile(r"[.!?][\"”)]?(?= [A-Z])|。")


class _Text(NamedTuple):
    text: str
    margin_numbers: list[re.Match[str]]


def read(data: bytes) -> Iterator[Block]:
    texts = _texts(data)
    if 2 * sum(len(page.text.strip()) < 10 for page in texts) > len(texts):
        raise InputError("scanned: most of its pages hold no text; run OCR on it first")
    plain = [_without_numbers(page) for page in texts] if _has_line_numbers(texts) else [page.text for page in texts]
    words = set(re.findall(r"\w+", " ".join(plain).lower()))
    pages = _without_running_lines([_lines(text, words) for text in plain])
    width = wrapping.usual_width(line for page in pages for line in page)
    paragraphs = [list(wrapping.unwrap(page, width)) for page in pages]
    for (lines, _), (page, following) in zip(pairwise(pages), pairwise(paragraphs), strict=True):
        if page and following and wrapping.continues(lines[-1], following[0], width):
            _finish_sentence(page, following)
    for number, page in enumerate(paragraphs, 1):
        yield Page(number)
        yield from page


def _texts(data: bytes) -> list[_Text]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            limits.PAGES.check(len(document))
            texts, size = [], 0
            for page in document:
                with closing(page):
                    texts.append(_text(page.get_textpage()))
                limits.TEXT.check((size := size + len(texts[-1].text)) / limits.MB)
            return texts
    except pypdfium2.PdfiumError as error:
        if re.search("password|security", str(error)):
            raise InputError("encrypted: save a copy without the password") from error
        raise


def _text(page: Any) -> _Text:
    """A page's text, and the numbers that stand to the left of all its words."""
    text = page.get_text_range()

    def left(position: int) -> float:
        index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(page, position)
        return float(page.get_charbox(index)[0] if 0 <= index < page.count_chars() else "inf")

    starts = re.finditer(rf"(?:^|{_BREAK})[\d ]*([^\d\s])", text, re.MULTILINE)
    margin = min((left(start.start(1)) for start in starts), default=float("inf"))
    numbers = re.finditer(rf"(?<![^\s{_BREAK}])\d{{1,6}}(?!\S)", text)
    return _Text(text, [number for number in numbers if left(number.end() - 1) < margin - 8])


def _has_line_numbers(pages: list[_Text]) -> bool:
    """They count up beside most lines, even in mid-sentence, which the first column of a table does not."""
    pairs = [pair for page in pages for pair in pairwise(page.margin_numbers)]
    counting = [number for before, number in pairs if int(number[0]) == int(before[0]) + 1]
    in_prose = sum(bool(re.match(r"(?: [a-z]+,?){4}", number.string[number.end() :][:80])) for number in counting)
    return 2 * len(counting) > sum(page.text.count("\n") for page in pages) and 10 * in_prose > len(counting)


def _without_numbers(page: _Text) -> str:
    cuts = [0, *(edge for number in page.margin_numbers for edge in number.span()), len(page.text)]
    return "".join(page.text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))


def _lines(text: str, words: set[str]) -> list[str]:
    """A word broken over two lines keeps its hyphen, unless the document also spells it without."""

    def mend(broken: re.Match[str]) -> str:
        return broken[1] + ("" if (broken[1] + broken[2]).lower() in words else "-") + broken[2]

    text = re.sub(rf"\b(\w+){_BREAK} *(\w*)", mend, text)
    return [line for line in map(tidy, text.splitlines()) if line]


def _without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """Those at the top or bottom of many pages that are the same on each, or count the pages."""
    seen = Counter(
        form
        for number, page in enumerate(pages)
        for form in {form for line in page[:_EDGE_LINES] + page[-_EDGE_LINES:] for form in _forms(line, number)}
    )
    often = max(2, 0.4 * len(pages))

    def running(lines: list[str], number: int) -> int:
        repeats = [any(seen[form] >= often for form in _forms(line, number)) for line in lines[:_EDGE_LINES]]
        return [*repeats, False].index(False)

    bodies = [page[running(page, n) : len(page) - running(page[::-1], n)] for n, page in enumerate(pages)]
    return bodies if any(bodies) else pages


def _forms(line: str, page: int) -> list[str]:
    """The line itself, and with what may be a page number given relative to the page."""
    numbers = re.finditer(r"(?i)(?:^[-– ]*|(?:page|p\.|第|\|) ?)(\d{1,5})\b|\b(\d{1,5})$", line)
    return [line, *(f"{line[: n.start()]}<{int(n[1] or n[2]) - page}>{line[n.end() :]}" for n in numbers)]


def _finish_sentence(page: list[str], following: list[str]) -> None:
    """A sentence belongs whole to the page on which it starts."""
    if page[-1][-1] not in ".!?。":
        end = _SENTENCE_END.search(following[0])
        cut = end.end() if end else len(following[0])
        page[-1] = wrapping.join([page[-1], following[0][:cut]])
        following[:1] = filter(None, [following[0][cut:].strip()])
