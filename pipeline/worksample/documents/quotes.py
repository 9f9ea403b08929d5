"""Finds a quote in the documents: the same words and numbers, whatever the typography."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

from worksample.documents.blocks import tidy
from worksample.documents.wrapping import CHINESE_NUMBER
from worksample.records.document import Citation, Document

_TYPOGRAPHY = str.maketrans("‘’‚‛“”„‟«»‐‑‒–−⁄。、", '\'\'\'\'""""""-----/.,') | {ord("—"): " - "}
_SMALL_NUMBER = re.compile("[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+")
_LINK = re.compile(r"\[([^\[\]]*)\]\((?:http|#|\.|/)[^()]*\)")
_EMPHASIS = re.compile(r"(?<![\d*])\*+|(?<!\*)\*++(?!\d)")
_HYPHEN = re.compile(r"(?<=[^\W\d])- ?(?=[^\W\d])")
_SCALE = r"\ (?:thousand|million|billion)\b"
_TOKEN = re.compile(
    rf"""
    (?:(?<![\w)%.-])-)? (?:(?<![\w.)])\.)? \d+ (?:[.,/:-]\d+)*  # A number, with its sign and decimals,
        (?:\ \d+/\d+)? (?:k\b|[万亿]|{_SCALE})?                 # and its fraction or scale.
    | {CHINESE_NUMBER}
    | [^\W\d_\u3040-\u9fff]+                                   # A word.
    | [^\s_`|\\#^•●○◦▪■-]                                       # Any other sign, except markup and bullets.
    """,
    re.VERBOSE,
)


def normalise(text: str) -> str:
    """The text with single spaces, plain quotation marks and dashes, and Unicode's compatibility forms."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _SMALL_NUMBER.sub(r" \g<0>", text)).translate(_TYPOGRAPHY)
    return tidy(text)


def find_quote(quote: str, documents: Sequence[Document]) -> Citation | None:
    """Where the quote starts. It must begin and end with whole words and numbers: "within 3" is not in "within 30"."""
    wanted = _tokens(quote)
    if not any(character.isalnum() for character in wanted):
        return None
    for with_headings in (False, True):
        for document in documents:
            text, starts = _index(_texts(document, with_headings))
            if (position := text.find(wanted + "\n")) >= 0:
                section = document.sections[bisect_right(starts, position) - 1]
                return Citation(
                    file=document.file, section=section.id, quote=quote, model_written=document.model_written
                )
    return None


def _tokens(text: str) -> str:
    """Each token after a line break. Hyphens inside words go, since a line break may have put them there."""
    text = _HYPHEN.sub("", _LINK.sub(r"\1", normalise(_EMPHASIS.sub("", text)).casefold()))
    return "\n".join(["", *_TOKEN.findall(text)])


def _texts(document: Document, with_headings: bool) -> tuple[str, ...]:
    if not with_headings:
        return tuple(section.text for section in document.sections)
    texts, seen = [], list[str]()
    for section in document.sections:
        own = [] if section.page else [section.id.rpartition(" > ")[2]]
        texts.append("\n".join([*(heading for heading in section.path if heading not in seen), *own, section.text]))
        seen = section.path + own
    return tuple(texts)


@lru_cache(maxsize=128)
def _index(texts: tuple[str, ...]) -> tuple[str, list[int]]:
    parts = [_tokens(text) for text in texts]
    return "".join(parts) + "\n", [0, *accumulate(map(len, parts))]
