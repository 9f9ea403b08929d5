"""Assembles a reader's blocks into sections that can be cited."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from worksample.documents.blocks import Block, Heading, Page
from worksample.documents.tables import table_lines
from worksample.records.document import Section, Table

_PARAGRAPH_NUMBER = re.compile(r"(\d{1,3}(?:\.\d{1,3})+)\.? [A-Z]")
_CAPTION = re.compile(r"(?:Table|TABLE|Exhibit|Schedule|表) ?[\dA-Z][\d.-]*(?:[.:—–]| [^a-z])")
_LONGEST_NAME = 200


@dataclass
class _Draft:
    name: str
    path: list[str]
    page: int | None = None
    lines: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    def add(self, block: Table | str) -> None:
        if isinstance(block, str):
            self.lines.append(block)
            return
        if not block.caption and self.lines and _CAPTION.match(self.lines[-1]):
            block = block.replace(caption=self.lines[-1])
        self.tables.append(block)
        self.lines += table_lines(block)


def assemble(blocks: Sequence[Block], title: str) -> list[Section]:
    """What stands before the first heading is cited by the title. A heading over subsections only is in their path."""
    drafts = [draft for draft in _drafts(blocks, title) if draft.lines]
    return [
        Section(id=id, path=draft.path, text="\n".join(draft.lines), page=draft.page, tables=draft.tables)
        for id, draft in zip(_ids(drafts), drafts, strict=True)
    ]


def _drafts(blocks: Sequence[Block], title: str) -> Iterator[_Draft]:
    by_number = sum(isinstance(block, Heading | Page) for block in blocks) < 2
    draft = _Draft(title, [])
    above: list[Heading] = []
    for block in blocks:
        if isinstance(block, Heading):
            if above and above[-1].level >= block.level and not draft.lines:
                draft.add(above[-1].text)  # A heading with nothing under it may itself be a rule.
            yield draft
            above = [*(heading for heading in above if heading.level < block.level), block]
            *path, name = (heading.text[:_LONGEST_NAME] for heading in above)
            draft = _Draft(name, path, lines=[block.text] if name != block.text else [])
        elif isinstance(block, Page):
            yield draft
            draft = _Draft(f"page {block.number}", [], block.number)
        elif isinstance(block, Table | str):
            if by_number and isinstance(block, str) and (number := _PARAGRAPH_NUMBER.match(block)):
                yield draft
                draft = _Draft(number[1], [heading.text[:_LONGEST_NAME] for heading in above])
            draft.add(block)
    if above and not draft.lines:
        draft.add(above[-1].text)
    yield draft


def _ids(drafts: list[_Draft]) -> Iterator[str]:
    """A name used twice is told apart by the heading above it, and failing that by a count."""
    uses = Counter(draft.name for draft in drafts)
    taken: Counter[str] = Counter()
    for draft in drafts:
        id = name = " > ".join([*draft.path[-1:], draft.name]) if uses[draft.name] > 1 else draft.name
        while taken[id]:
            taken[name] += 1
            id = f"{name} ({taken[name]})"
        taken[id] += 1
        yield id
