"""The HTML file. Data goes in as inert blocks of JSON, never as markup, and assets/store.js reads them on demand."""

import gzip
import hashlib
import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from itertools import count, islice
from pathlib import Path
from string import Template
from typing import NamedTuple, TextIO

from pydantic import BaseModel

from worksample.records.base import Json, JsonObject, digest
from worksample.storage.files import replacing
from worksample.version import __version__

_STYLES = ("theme", "layout", "charts", "details")
_SCRIPTS = ("dom", "words", "store", "charts", "browser", "run", "documents", "tasks", "evaluation", "episodes", "app")
_GENERATOR = b'<meta name="generator" content="worksample'
_SHELF = 25
"""Details are compressed this many together: enough to share their wording, few enough to open at once."""


class Entry(NamedTuple):
    row: JsonObject
    """What a list shows, searches and filters. It has an `id`."""
    detail: JsonObject


class Page:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._shared: set[str] = set()

    def summarise(self, **summary: Json) -> None:
        self.add("summary", summary | {"version": __version__})

    def add(self, name: str, value: Json) -> None:
        self._block(f'id="{name}"', _json(value))

    def collect(self, kind: str, entries: Iterable[Entry]) -> int:
        """Add a collection that can be browsed, and say how large it is."""
        remaining, total = iter(entries), 0
        for number in count():
            if not (shelf := list(islice(remaining, _SHELF))):
                break
            self._block(f'class="{kind}-rows"', _json([entry.row for entry in shelf]))
            self._block(f'id="{kind}-{number}"', _packed([entry.detail for entry in shelf]))
            total += len(shelf)
        return total

    def share(self, value: Json) -> str:
        """Store once what many entries have in common, and give its key."""
        key = f"shared-{digest(value)[:16]}"
        if key not in self._shared:
            self._shared.add(key)
            self._block(f'id="{key}"', _packed(value))
        return key

    def _block(self, attribute: str, text: str) -> None:
        # Without a "<", no text can close its element or open a comment.
        inert = text.replace("<", "\\u003c")
        self._file.write(f'<script type="application/json" {attribute}>{inert}</script>\n')


@contextmanager
def open_page(path: Path) -> Iterator[Page]:
    style = "".join(_asset(f"{name}.css") for name in _STYLES)
    script = "".join(_asset(f"{name}.js") for name in _SCRIPTS)
    inlined = {"style": style, "script": script, "style_hash": _hash(style), "script_hash": _hash(script)}
    head, tail = (Template(part).substitute(inlined) for part in _asset("page.html").split("<!-- data -->\n"))
    with replacing(path) as draft, draft.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.write(head)
        yield Page(file)
        file.write(tail)


def is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return _GENERATOR in file.read(1000)


def _json(value: Json) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=BaseModel.model_dump)
    if "NaN" in text or "Infinity" in text:  # An agent may send these, and no browser parses them.
        return json.dumps(json.loads(text, parse_constant=str), ensure_ascii=False)
    return text


def _packed(value: Json) -> str:
    data = gzip.compress(_json(value).encode("utf-8", "backslashreplace"), compresslevel=6, mtime=0)
    return f'"{b64encode(data).decode()}"'


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
