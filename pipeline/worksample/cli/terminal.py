"""Results go to stdout and progress to stderr. Text from documents and models is never taken as markup."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rich import progress as bars
from rich.console import Console
from rich.table import Table

from worksample.runs.progress import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def say(text: object = "") -> None:
    print(_plain(text))


def warn(text: object) -> None:
    print(_plain(text), file=sys.stderr)


def print_json(result: Any) -> None:
    print(json.dumps(result, indent=2, default=lambda record: record.model_dump(mode="json")))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(_plain, row))
    console = Console(markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 10_000)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """Bars on a terminal, and a line for each stage elsewhere."""
    if not sys.stderr.isatty():
        yield Lines()
        return
    columns = bars.TextColumn("{task.description}"), bars.BarColumn(), bars.MofNCompleteColumn()
    with bars.Progress(*columns, bars.TimeElapsedColumn(), console=Console(stderr=True), transient=True) as display:
        yield _Bars(display)


class Lines(Progress):
    def start(self, stage: str, total: int | None = None) -> None:
        warn(stage if total is None else f"{stage}: {total}")

    def note(self, text: str) -> None:
        warn(text)


class _Bars(Lines):
    def __init__(self, display: bars.Progress) -> None:
        self._display = display
        self._stages: dict[str, bars.TaskID] = {}

    def start(self, stage: str, total: int | None = None) -> None:
        if stage in self._stages:
            self._display.remove_task(self._stages[stage])
        self._stages[stage] = self._display.add_task(stage, total=total)

    def advance(self, stage: str) -> None:
        self._display.advance(self._stages[stage])


def _plain(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text))
