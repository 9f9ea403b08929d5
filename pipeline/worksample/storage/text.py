"""Bytes to text, for files as people save them."""

from charset_normalizer import from_bytes

from worksample.errors import InputError


def decode(data: bytes) -> str:
    """The text, with LF line ends and no byte order mark."""
    match = from_bytes(data).best()
    if match is None:
        raise InputError("not text in any known encoding; save it as UTF-8")
    return str(match).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
