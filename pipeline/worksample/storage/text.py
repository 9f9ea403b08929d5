"""Bytes to text, for files as people save them."""

import re
from contextlib import suppress

from charset_normalizer import from_bytes

from worksample.errors import InputError

_OTHER_SCRIPT = re.compile(rb"[\x80-\xff]{4}|[\x81-\xfe]\d[\x81-\xfe]\d[\x81-\xfe]")
_LIKELY = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "big5", "cp932", "cp949", "cp1251", "cp1252"]


def decode(data: bytes) -> str:
    """The text, with LF line ends and no byte order mark."""
    return _text(data).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _text(data: bytes) -> str:
    # A statistical guess goes wrong on short files, so it is only asked where the usual answers do not fit.
    if b"\0" not in data and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8")
        if not _OTHER_SCRIPT.search(data):
            with suppress(UnicodeDecodeError):
                return data.decode("cp1252")
    matches = from_bytes(data, cp_isolation=_LIKELY)
    match = min(matches, key=lambda guess: (guess.chaos, -guess.coherence, guess.encoding != "gb18030"), default=None)
    if match is None or "\0" in str(match):
        raise InputError("not text in any known encoding; save it as UTF-8")
    return str(match)
