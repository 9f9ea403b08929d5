"""The `read` command, and reading many files at once."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from worksample.documents.reading import find_files, read_file
from worksample.drafting.extractive import draft, read_rules
from worksample.errors import InputError
from worksample.records.document import Document, Skipped
from worksample.records.reading import FileReading, Reading
from worksample.records.settings import Provenance, Settings
from worksample.runs.processes import Processes, cores
from worksample.runs.settings import load_settings

_WORTH_WORKERS_BYTES = 5_000_000
"""Below this, starting processes takes longer than reading."""


def read(*paths: str | Path, config: str | Path | None = None, **settings: Any) -> Reading:
    """What each file holds and what patterns can read in it, or why it was skipped. Calls no model."""
    files = read_files(paths, load_settings(config, **settings))
    return Reading(documents=[_describe(file) for file in files.values()])


def read_files(paths: Iterable[str | Path], settings: Settings) -> dict[Path, Document | Skipped]:
    """What came of each file in or under the paths."""
    given = [Path(path) for path in paths]
    if not (files := find_files(given)):
        raise InputError(f"{', '.join(map(str, given)) or 'DOCS'}: no files here; name documents or a folder of them")
    results: list[Document | Skipped] = []
    first: dict[str, Path] = {}
    for path, file in zip(files, _read_all(files), strict=True):
        if isinstance(file, Skipped):
            results.append(file)
        elif (original := first.setdefault(file.sha256, path)) != path:
            results.append(Skipped(file=file.file, reason=f"duplicate: the same bytes as {str(original)!r}"))
        else:
            results.append(
                file.replace(**settings.sources.get(file.file, Provenance()).model_dump(exclude_defaults=True))
            )
    return dict(zip(files, results, strict=True))


def _read_all(files: list[Path]) -> list[Document | Skipped]:
    if len(files) < 2 or sum(file.stat().st_size for file in files) < _WORTH_WORKERS_BYTES:
        return [read_file(file) for file in files]
    with Processes(min(cores(), len(files))) as workers:
        return [reading.result() for reading in [workers.submit(read_file, file) for file in files]]


def _describe(file: Document | Skipped) -> FileReading:
    if isinstance(file, Skipped):
        return FileReading(file=file.file, skipped=file.reason)
    blueprints, reason = draft(file)
    return FileReading(
        file=file.file,
        sections=len(file.sections),
        tables=sum(len(section.tables) for section in file.sections),
        rules=read_rules(file),
        blueprints=[blueprint.id for blueprint in blueprints],
        abstained=reason or None,
    )
