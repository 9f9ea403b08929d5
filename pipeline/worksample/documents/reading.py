"""Files to documents, or to the reason why they cannot be read."""

import hashlib
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path, PurePath

from worksample.documents import limits
from worksample.documents.blocks import About, Block, Heading, tidy
from worksample.documents.headings import with_headings
from worksample.documents.sections import assemble
from worksample.errors import InputError
from worksample.records.document import Document, Skipped

FORMATS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".xml": "xml",
    ".pdf": "pdf",
    ".docx": "docx",
    ".csv": "csv",
    ".tsv": "csv",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
}
"""The module in formats/ for each extension. It is imported, with its library, when first needed."""


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The given files and those below the given folders, each once, without hidden files and Office's lock files."""
    found: dict[Path, Path] = {}
    for path in paths:
        try:
            path.stat()
            for file in _below(path) if path.is_dir() else [path]:
                found.setdefault(file.resolve(), file)
        except FileNotFoundError as error:
            raise InputError(f"{path}: no such file or folder") from error
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from error
    return sorted(file for file in found.values() if not file.name.startswith("~$"))


def read_document(path: Path) -> Document:
    result = read_file(path)
    if isinstance(result, Skipped):
        raise InputError(f"{path}: {result.reason}")
    return result


def read_file(path: Path) -> Document | Skipped:
    """Like `parse`, but a file that is too large or of an unknown type is never loaded."""
    try:
        _check(path.name, path.stat().st_size)
        return parse(path.name, path.read_bytes())
    except InputError as error:
        return Skipped(file=_printable(path.name), reason=str(error))
    except OSError as error:
        return Skipped(file=_printable(path.name), reason=f"unreadable: {error.strerror}")


def parse(name: str, data: bytes) -> Document | Skipped:
    name = _printable(name)
    try:
        _check(name, len(data))
        return _document(name, data)
    except InputError as error:
        return Skipped(file=name, reason=str(error))


def _below(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name in ("__MACOSX", "Thumbs.db", "desktop.ini"):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _below(path)


def _printable(name: str) -> str:
    """A name saved under another encoding arrives with surrogates, which no file of ours could hold."""
    return name.encode(errors="replace").decode()


def _check(name: str, size: int) -> None:
    if PurePath(name).suffix.lower() not in FORMATS:
        raise InputError("unknown type: save it as Markdown, text, HTML, XML, PDF, DOCX, CSV or XLSX")
    if not size:
        raise InputError("empty: it holds no text")
    limits.FILE.check(size / limits.MB)


def _document(name: str, data: bytes) -> Document:
    blocks = _blocks(PurePath(name).suffix.lower(), data)
    about = {"title": _title(blocks) or tidy(PurePath(name).stem) or name}
    for block in blocks:
        if isinstance(block, About):
            about |= block.fields
    sections = assemble(blocks, about["title"])
    if not sections:
        raise InputError("empty: it holds no text")
    fields = {"file": name, "sha256": hashlib.sha256(data).hexdigest(), "sections": sections}
    return Document.model_validate(about | fields)


def _blocks(extension: str, data: bytes) -> list[Block]:
    reader = import_module(f"worksample.documents.formats.{FORMATS[extension]}")
    try:
        blocks = list(limits.bounded(reader.read(data)))
    except InputError:
        raise
    except Exception as error:  # The libraries raise anything from KeyError to zlib.error on a damaged file.
        cause = tidy(f"{type(error).__name__}: {error}")[:120]
        raise InputError(f"corrupt: not a readable {extension} file ({cause}); save it again") from error
    return blocks if extension == ".pdf" else list(with_headings(blocks))


def _title(blocks: list[Block]) -> str:
    """The opening heading, if no other is its equal."""
    first, *others = [block for block in blocks if isinstance(block, Heading)] or [Heading("", 0)]
    return first.text[:200] if first in blocks[:3] and all(other.level > first.level for other in others) else ""
