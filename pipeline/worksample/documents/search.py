"""The two tools with which an agent finds rules in the reference documents."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from worksample.documents.contents import Contents, Entry
from worksample.documents.passages import Passage, parts, passages
from worksample.documents.ranking import Index, terms
from worksample.records.base import Json, JsonObject
from worksample.records.document import Document

HITS = 5
HIT_CHARACTERS = 1_500
LISTED_SECTIONS = 60
_PART = re.compile(r"(.+?)[ ,]*[(\[]?part (\d{1,6})(?: of \d+)?[)\]]?", re.IGNORECASE)


def _tool(name: str, description: str, parameter: str, meaning: str) -> JsonObject:
    properties = {parameter: {"type": "string", "description": meaning}}
    parameters = {"type": "object", "properties": properties, "required": [parameter], "additionalProperties": False}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


REFERENCE_TOOLS: list[JsonObject] = [
    _tool(
        "search_reference",
        "Search the reference documents. Returns the best sections, each with its matching passages or table rows.",
        "query",
        "Keywords, in the language of the documents.",
    ),
    _tool(
        "read_reference",
        "Read a section of the reference documents. A long section comes in parts, and `next` names the next one.",
        "section",
        "A section as a search names it, a heading, or a number such as 3.2. A file's name lists its sections.",
    ),
]


class Library:
    def __init__(self, documents: Sequence[Document]) -> None:
        key = tuple((doc.file, tuple((s.id, *s.path, s.text) for s in doc.sections)) for doc in documents)
        self._shelf = _shared(_Shelf(key, tuple(documents)))

    def search(self, query: str) -> Json:
        by_section: dict[Entry, list[tuple[Passage, float]]] = defaultdict(list)
        for number, score in self._shelf.index.rank(query):
            entry, passage = self._shelf.passages[number]
            if entry in by_section or len(by_section) < HITS:
                by_section[entry].append((passage, score))
        if not by_section:
            files = [file.id for file in self._shelf.contents.files[:LISTED_SECTIONS]]
            return {"hits": [], "note": "Nothing matches. Try other words, or read a file by name.", "files": files}
        return {"hits": [self._hit(entry, ranked) for entry, ranked in by_section.items()]}

    def read(self, section: str) -> Json:
        entry, number = self._locate(section.strip())
        name = self._shelf.contents.name
        texts = parts(entry.section) if entry.section else [""]
        last = max(len(texts), -(-len(entry.children) // LISTED_SECTIONS))
        if not 1 <= number <= last:
            raise ValueError(f'"{name(entry)}" has no part {number}: its last is part {last}.')
        reply = {
            "file": entry.file,
            "section": entry.id,
            "under": entry.section.path if entry.section else [],
            "part": f"{number} of {last}" if last > 1 else "",
            "text": "".join(texts[number - 1 : number]),
            "subsections": [
                name(child) for child in entry.children[(number - 1) * LISTED_SECTIONS :][:LISTED_SECTIONS]
            ],
            "next": f"{name(entry)} (part {number + 1})" if number < last else "",
        }
        return {key: value for key, value in reply.items() if value or key == "text"}

    def _locate(self, name: str) -> tuple[Entry, int]:
        contents = self._shelf.contents
        part = _PART.fullmatch(name[:1000])
        if part and name not in contents:
            return contents.find(part[1]), int(part[2])
        return contents.find(name), 1

    def _hit(self, entry: Entry, ranked: list[tuple[Passage, float]]) -> JsonObject:
        best, top = ranked[0]
        close = [passage for passage, score in ranked if score >= 0.7 * top]
        shown = sorted(_fitting(close), key=lambda passage: passage.line)
        lines = dict.fromkeys(text for passage in shown for text in (passage.context, passage.text) if text)
        hit: JsonObject = {"file": entry.file, "section": entry.id, "passage": "\n".join(lines)}
        if len(close) > len(shown):
            hit["more_matches"] = len(close) - len(shown)
        if (read := self._shelf.contents.name(entry) + (f" (part {best.part})" if best.part > 1 else "")) != entry.id:
            hit["read"] = read
        return hit


def _fitting(ranked: list[Passage]) -> Iterator[Passage]:
    size = 0
    for passage in ranked:
        if (size := size + len(passage.text)) > HIT_CHARACTERS:
            return
        yield passage


@dataclass(frozen=True)
class _Shelf:
    """What is worked out once for some documents, when first needed, and shared by all their episodes."""

    key: object
    documents: Sequence[Document] = field(compare=False)

    @cached_property
    def contents(self) -> Contents:
        return Contents(self.documents)

    @cached_property
    def passages(self) -> list[tuple[Entry, Passage]]:
        return [(entry, passage) for entry in self.contents if entry.section for passage in passages(entry.section)]

    @cached_property
    def index(self) -> Index:
        around = lru_cache(maxsize=16)(terms)
        return Index(
            terms(passage.text) + around(entry.id) + around(passage.context) for entry, passage in self.passages
        )


@lru_cache(maxsize=32)
def _shared(shelf: _Shelf) -> _Shelf:
    return shelf
