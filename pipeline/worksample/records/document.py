"""A reference document, parsed into parts that can be cited."""

from worksample.records.base import Record


class Table(Record):
    caption: str = ""
    header: list[str]
    rows: list[list[str]]
    """Each as wide as the header, with merged cells repeated."""


class Section(Record):
    id: str
    """How a person would cite it: a heading, a paragraph number or a page. Unique in its document."""
    path: list[str] = []
    """The headings above it, outermost first."""
    text: str
    """One paragraph or list item a line. Tables stand in place, one row a line, as `| a | b |`."""
    page: int | None = None
    tables: list[Table] = []


class Document(Record):
    file: str
    """The file's name, without its folder."""
    sha256: str
    title: str
    sections: list[Section]
    industry: str = ""
    occupation: str = ""
    model_written: bool = False
    licence: str = ""
    url: str = ""


class Skipped(Record):
    file: str
    reason: str


class Citation(Record):
    file: str
    section: str
    quote: str
    rule: str = ""
    model_written: bool = False
