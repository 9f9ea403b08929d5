"""`worksample report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from worksample.cli import options
from worksample.cli.terminal import print_json, say


def report(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="A run, a dataset or an evaluation.")],
    out: Annotated[
        Path | None, Option("--out", metavar="FILE", help="Default: report.html in FOLDER, or beside a dataset.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Write a report: one HTML file that works offline."""
    from worksample.runs import reporting

    path = reporting.report(folder, out=out)
    if as_json:
        print_json({"report": str(path)})
    else:
        say(f"Wrote {path}")
