"""`worksample read`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from worksample.cli.options import AsJson, Config
from worksample.cli.terminal import print_json, say
from worksample.errors import InputError

if TYPE_CHECKING:
    from worksample.records.reading import FileReading


def read(
    documents: Annotated[list[Path], Argument(metavar="DOCS...", help="Documents, or folders of them.")],
    config: Config = None,
    as_json: AsJson = False,
) -> None:
    """Show what is read from each document, or why it is skipped. Calls no model."""
    from worksample.runs import reading

    result = reading.read(*documents, config=config)
    if as_json:
        print_json(result)
    else:
        for file in result.documents:
            say(f"{file.file}: {_summary(file)}")
    if all(file.skipped for file in result.documents):
        first = result.documents[0]
        raise InputError(f"no file could be read; {first.file}: {first.skipped}")


def _summary(file: "FileReading") -> str:
    if file.skipped:
        return f"skipped: {file.skipped}"
    counts = {
        "section": file.sections,
        "table": file.tables,
        "rule": len(file.rules),
        "blueprint": len(file.blueprints),
    }
    found = ", ".join(f"{count} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items())
    return f"{found}: {file.abstained}" if file.abstained else found
