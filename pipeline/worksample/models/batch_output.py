"""Reads a Batch output file, keeping whatever in it is whole."""

import codecs
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from worksample.models.keys import Secrets
from worksample.models.wire import read_reply
from worksample.records.base import Json, digest

_NAMED = 5
"""How many of a file's damaged lines a warning names."""


@dataclass(frozen=True)
class Line:
    key: str
    body: Json
    error: str
    """Empty if the body holds a reply."""
    place: str
    hash: str


def read_output(file: Path, warn: Callable[[str], None]) -> Iterator[Line]:
    damaged, secrets = [], Secrets()
    for number, text in enumerate(_lines(file, warn), 1):
        try:
            if text.strip():
                yield _parse(secrets.hidden_in_reply(text.strip()), file, number)
        except (ValueError, RecursionError):
            damaged.append(str(number))
    if damaged:
        more = f" and {len(damaged) - _NAMED} more" if len(damaged) > _NAMED else ""
        warn(f"{file}:{', '.join(damaged[:_NAMED])}{more}: skipped, as damaged or not in the Batch output format")


def _lines(file: Path, warn: Callable[[str], None]) -> Iterator[str]:
    try:
        with file.open("rb") as start:
            wide = start.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)  # As PowerShell redirects output.
        with file.open(encoding="utf-16" if wide else "utf-8-sig", errors="replace") as lines:
            yield from lines
    except OSError as error:
        warn(f"{file}: skipped: {error.strerror}")


def _parse(text: str, file: Path, number: int) -> Line:
    match json.loads(text):
        case {"custom_id": str(key), "error": error} if error:
            body, problem = None, _said(error)
        case {"custom_id": str(key), "response": {"body": body} as response}:
            problem = _problem(body, response.get("status_code", 200))
        case _:
            raise ValueError("not a line of Batch output")
    return Line(key, body, problem, place=f"{file}:{number}", hash=digest(file.name, text))


def _problem(body: Json, status: Json) -> str:
    if isinstance(body, dict) and body.get("error"):
        return _said(body["error"])
    if status != 200:
        return f"status {status}"
    try:
        read_reply(body, 0)
    except ValueError as error:
        return _said(error)
    return ""


def _said(error: Json) -> str:
    return " ".join(str(error.get("message") or error if isinstance(error, dict) else error).split())[:200] or "error"
