"""Finds the headings that a file only shows by their wording, such as "Subpart B—Fees" or "第三条"."""

import re
from collections.abc import Iterable, Iterator

from worksample.documents.blocks import Block, Heading
from worksample.documents.wrapping import CHINESE_NUMBER

UNMARKED = 1_000
"""The level of the outermost heading found by wording: inside every heading that the file marks as one."""

_TITLE = r"(?:\.? ?[-–—:] ?|\.? )[A-Z\[][^.]*(?:\.\S[^.]*)*\.?$"
_RANKS = [
    re.compile(rf"(?:Chapter|CHAPTER|Part|PART|Appendix|APPENDIX) [\dA-Z]{{1,5}}{_TITLE}|第{CHINESE_NUMBER}[编章] "),
    re.compile(rf"(?:Subpart|SUBPART) [\dA-Z]{{1,3}}{_TITLE}|第{CHINESE_NUMBER}节 "),
    re.compile(rf"(?:§§? ?|Sec\. |Section |SECTION |Article |ARTICLE )\d[\d.-]*[a-z]?{_TITLE}"),
]
_ARTICLE = re.compile(rf"第(?:{CHINESE_NUMBER}|\d+)条(?=\s)")
_SENTENCE = re.compile(r"\b(?:shall|must|may|is|are|applies)\b.*[.:;]$|[:;,]$")


def with_headings(blocks: Iterable[Block]) -> Iterator[Block]:
    found: list[str] = []
    for block in blocks:
        if isinstance(block, Heading) and _repeats(block.text, found):
            continue
        found = []
        if isinstance(block, str) and (heading := provision(block)):
            found = _words(block)
            yield heading
            continue
        if isinstance(block, str) and (article := _ARTICLE.match(block)):
            yield Heading(article[0], UNMARKED + 10)
        yield block


def provision(text: str) -> Heading | None:
    if len(text) > 160 or (_SENTENCE.search(text) and not text.startswith("§")):
        return None
    return next((Heading(text, UNMARKED + rank) for rank, form in enumerate(_RANKS) if form.match(text)), None)


def _repeats(heading: str, above: list[str]) -> bool:
    """Converters often follow a provision's title with a heading that holds only its number."""
    words = _words(heading)
    return bool(words) and words == above[: len(words)]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
