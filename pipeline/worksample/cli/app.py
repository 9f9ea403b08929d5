"""The `worksample` executable. Commands import what they need when called, so that --help is instant."""

import sys
from typing import Annotated

import typer

from worksample.cli import calibrate, certify, evaluate, export, new, play, publish, read, regrade, report, run, serve
from worksample.cli.terminal import say, warn
from worksample.errors import InputError, Paused, WorksampleError
from worksample.version import __version__

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(run.run)
app.command()(new.new)
app.command()(read.read)
app.command()(certify.certify)
app.command()(calibrate.calibrate)
app.command()(evaluate.evaluate)
app.command()(regrade.regrade)
app.command()(play.play)
app.command()(serve.serve)
app.command()(report.report)
app.command()(export.export)
app.command()(publish.publish)


def _print_version(asked: bool) -> None:
    if asked:
        say(f"worksample {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Turn professional reference documents into certified, calibrated tool-use tasks for AI agents."""


def main() -> None:
    """Exit 0: done. 1: work is unscored or failed. 2: bad usage or input. 3: paused. 130: interrupted."""
    try:
        app()
    except Paused as pause:
        warn(f"Paused: {pause}")
        sys.exit(3)
    except WorksampleError as error:
        warn(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        warn(f"error: {where}{error.strerror or error}; finished work is kept, and the same command resumes")
        sys.exit(2 if isinstance(error, PermissionError | NotADirectoryError | FileNotFoundError) else 1)
