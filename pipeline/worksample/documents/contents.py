"""The table of contents of some documents, and which entry a loosely written name means."""

import difflib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from worksample.documents.quotes import normalise
from worksample.records.document import Document, Section

_PREFIX = re.compile(r"^(?:sections?|sec|articles?|art|paragraph|para|clause|rule|chapter|part) (?=\d)")


@dataclass(eq=False)
class Entry:
    """A file, a heading or a page."""

    file: str
    id: str
    section: Section | None = None
    children: list["Entry"] = field(default_factory=list)


class Contents:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.files = [_tree(document) for document in documents]
        self._entries = [(entry, _key(entry.id)) for file in self.files for entry in _descend(file)]

    def __iter__(self) -> Iterator[Entry]:
        return (entry for entry, _ in self._entries)

    def __contains__(self, name: str) -> bool:
        return any(name in (entry.id, self.name(entry)) for entry in self)

    def name(self, entry: Entry) -> str:
        """What to ask for to get this entry."""
        return entry.id if len(self.files) == 1 or entry.id == entry.file else f"{entry.file}: {entry.id}"

    def find(self, name: str) -> Entry:
        found = [entry for entry in self if name in (entry.id, self.name(entry))]
        found = found or self._in_named_file(name) or _matching(name, self._entries)
        if len(found) == 1 or len({self.name(entry) for entry in found}) == 1:
            return found[0]
        problem = "could be several sections" if found else "is not a section"
        options = "; ".join(f'"{self.name(entry)}"' for entry in found[:8] or self._closest(name))
        raise ValueError(f'"{name[:200]}" {problem}. Try {options or "none: there are no documents"}.')

    def _in_named_file(self, name: str) -> list[Entry]:
        for file in sorted(self.files, key=lambda file: -len(file.id)):
            for label in (file.id, PurePath(file.id).stem):
                pattern = rf"(?i)^{re.escape(label)}(?![\w-])[\s:#>,/]*|[\s,(]+(?:in |of )?{re.escape(label)}\)?$"
                rest, named = re.subn(pattern, "", name, count=1)
                entries = [pair for pair in self._entries if pair[0].file == file.file] if named else []
                if named and (found := _matching(rest, entries) if rest else [file]):
                    return found
        return []

    def _closest(self, name: str) -> list[Entry]:
        by_key = {key: entry for entry, key in self._entries}
        return [by_key[key] for key in difflib.get_close_matches(_key(name[:200]), by_key, 5, 0.5)] or self.files[:8]


def _matching(name: str, entries: list[tuple[Entry, str]]) -> list[Entry]:
    """By the strictest test that any entry passes. "3.2(b)" falls back to "3.2"."""
    for wanted in filter(None, dict.fromkeys([_key(name), _key(name.partition("(")[0])])):
        for test in _tests(name, wanted):
            if found := [entry for entry, key in entries if test(entry, key)]:
                return found
    return []


def _tests(name: str, wanted: str) -> list[Callable[[Entry, str], object]]:
    paragraph = re.compile(rf"^{re.escape(wanted)}\.? (?!.*\.{{5}})", re.MULTILINE)
    return [
        lambda entry, _: entry.id == name,
        lambda _, key: key == wanted,
        lambda _, key: key.startswith(wanted + " "),
        lambda entry, _: (
            wanted[0].isdigit() and "." in wanted and entry.section and paragraph.search(entry.section.text)
        ),
        lambda _, key: key.endswith(" " + wanted),
        lambda _, key: f" {wanted} " in f" {key} ",
    ]


def _key(name: str) -> str:
    words = " ".join(re.findall(r"\d+(?:[.-]\d+)*|[^\W\d_]+", normalise(name).casefold()))
    return _PREFIX.sub("", re.sub(r"^p (?=\d)", "page ", words))


def _tree(document: Document) -> Entry:
    root = Entry(document.file, document.file)
    trail: list[tuple[str, Entry]] = [("", root)]
    for section in document.sections:
        for depth, heading in enumerate(section.path, 1):
            if depth >= len(trail) or trail[depth][0] != heading:
                trail[depth:] = [(heading, Entry(document.file, heading))]
                trail[depth - 1][1].children.append(trail[depth][1])
        entry = Entry(document.file, section.id, section)
        trail[len(section.path) + 1 :] = [(section.id.rpartition(" > ")[2], entry)]
        trail[-2][1].children.append(entry)
    return root


def _descend(entry: Entry) -> Iterator[Entry]:
    yield entry
    for child in entry.children:
        yield from _descend(child)
