"""What every reader yields, whatever the format."""

import re
import unicodedata
from dataclasses import dataclass
from typing import TypeAlias

from worksample.records.base import JsonObject
from worksample.records.document import Table


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    """Lower is further out. Only the order matters."""


@dataclass(frozen=True)
class Page:
    number: int


@dataclass(frozen=True)
class About:
    """Fields of the document itself, such as its title."""

    fields: JsonObject


Block: TypeAlias = Heading | Page | About | Table | str
"""A string is one whole paragraph or list item."""

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ufffe\uffff\ud800-\udfff]")
_LIGATURE = re.compile("[\ufb00-\ufb06]")


def tidy(text: str) -> str:
    """One line, with single spaces, ligatures spelt out and nothing invisible."""
    if not (text.isascii() and text.isprintable()):
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), _INVISIBLE.sub("", text))
        text = unicodedata.normalize("NFC", text)
    return " ".join(text.split())


def raised(text: str) -> str:
    """A superscript, kept apart so that 30 with footnote 1 does not become 301."""
    return f"^{text}" if text[:1].isdigit() else text
