"""Puts paragraphs back together after a page's width has broken them into lines."""

import re
from collections.abc import Iterable, Iterator, Sequence

CHINESE_NUMBER = "[〇零一二两三四五六七八九十百千万亿]+"
_LABEL = r"(?:\d{1,3}|[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})"
_BULLET = re.compile(rf"[•●○◦▪■□➢\uf0a7\uf0b7]|[-*] |第{CHINESE_NUMBER}[编章节条]\s|{CHINESE_NUMBER}、")
_NUMBERED = re.compile(rf"(?:\({_LABEL}\))+\s|{_LABEL}[.)]\s|\d+(?:\.\d+)+\.? [A-Z]|[(（]{CHINESE_NUMBER}[)）]")
_CLAUSE_END = re.compile(r"(?:[.:;!?—。：；]| -|[;,] (?:and|or))[\"'”’)]?$")
_REFERENCE = re.compile(r" (?:sub)?(?:paragraph|section|clause)s?$")
_OPEN_END = re.compile(r"(?:,| (?:an?|the|of|in|to|by|for|with|than|within))$")
_WIDE = re.compile("[\u3000-\u9fff\uff00-\uffef]")


def usual_width(lines: Iterable[str]) -> int:
    """Where lines were wrapped; 0 if they are too short or too long to have been."""
    widths = sorted(_width(line) for line in lines if line)
    width = widths[len(widths) * 9 // 10] if widths else 0
    return width if 40 <= width <= 140 else 0


def unwrap(lines: Iterable[str], width: int) -> Iterator[str]:
    paragraph: list[str] = []
    for line in lines:
        if paragraph and not continues(paragraph[-1], line, width):
            yield join(paragraph)
            paragraph = []
        if line:
            paragraph.append(line)
    if paragraph:
        yield join(paragraph)


def continues(above: str, line: str, width: int) -> bool:
    if not line or starts_item(above, line) or "....." in above:
        return False
    if _REFERENCE.search(above[-14:]):
        return True
    if width and _width(above) + _width(line.split()[0][:12]) >= 0.85 * width:
        return True
    return not _NUMBERED.match(line) and bool(line[0].islower() or _OPEN_END.search(above[-9:]))


def starts_item(above: str, line: str) -> bool:
    """A label such as "(b)" also opens a line in the middle of "paragraph (b) of this section"."""
    if _REFERENCE.search(above[-14:]):
        return bool(_BULLET.match(line))
    if label := _NUMBERED.match(line):
        return bool(_CLAUSE_END.search(above[-9:]) or _NUMBERED.match(above) or line[label.end() :][:1].isupper())
    return bool(_BULLET.match(line))


def join(lines: Sequence[str]) -> str:
    return "".join(gap(above, line) + line for above, line in zip(["", *lines], lines, strict=False)).strip()


def gap(above: str, line: str) -> str:
    """What a line break stood for: nothing after a hyphen or inside Chinese, otherwise a space."""
    hyphenated = above.endswith("-") and above[-2:-1].isalnum() and not line.startswith(("and ", "or "))
    return "" if hyphenated or (_WIDE.match(above[-1:]) and _WIDE.match(line)) else " "


def _width(line: str) -> int:
    return len(line) + len(_WIDE.findall(line))
