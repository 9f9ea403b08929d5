"""The only place where drafted code runs: a pydantic-monty worker with no files, no network and a stopped clock."""

import atexit
import json
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import Any, Self

import pydantic_monty as monty

from worksample.branches import deaf_to_ctrl_c
from worksample.errors import CodeError
from worksample.records.base import Json
from worksample.worlds.dialect import LOOP_GUARD, functions_in, guard_loops

TIME_LIMIT_S = 10
MEMORY_LIMIT_BYTES = 512_000_000
JSON_LIMIT_CHARS = 4_000_000
"""The most that a state, a tool's result or an answer may hold."""

_CLOCK = datetime(2025, 1, 1)
_PRELUDE = "import json as _ws_json\n" + LOOP_GUARD
_SOURCE_FEED = "<python-input-1>"
_starting = threading.Lock()


class Sandbox:
    """One code file, loaded after a driver of ours whose names all start with `_ws_`."""

    def __init__(self, file: str, source: str, driver: str = "", *, seed: int = 0) -> None:
        self._file, self._source, self._driver = file, source, driver
        with _starting, deaf_to_ctrl_c():
            pool = _pool()
        self._session = pool.checkout(
            limits={"max_feed_duration_secs": TIME_LIMIT_S, "max_memory": MEMORY_LIMIT_BYTES, "max_suspensions": 5000},
            os_policy={"datetime": _CLOCK, "random_start": {"seed": seed}, "sleep": "zero"},
        )

    def __enter__(self) -> Self:
        with deaf_to_ctrl_c():  # A worker that Ctrl-C killed would be taken for a crash of the drafted code.
            self._session.__enter__()
        try:
            with self.blaming():
                self._session.feed_run(_PRELUDE + self._driver)
                self._session.feed_run(guard_loops(self._source) + "\nNone", print_callback=_discard)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._session.__exit__(None, None, None)

    def run(self, expression: str, *, entry: str, **inputs: str) -> Any:
        with self.blaming(entry):
            return self._session.feed_run(f"_ws_turns[0] = 0\n{expression}", inputs=inputs, print_callback=_discard)

    def start(self, expression: str, **inputs: object) -> monty.SyncSnapshot:
        """Like `run`, but pausing at each call to the host. Resume it under `blaming`."""
        return self._session.feed_start(expression, inputs=inputs, print_callback=_discard)

    def data(self, text: object, *, entry: str) -> Json:
        """JSON text that came out of the sandbox, parsed."""
        try:
            return json.loads(self.sized(text, entry=entry))
        except (ValueError, RecursionError) as error:
            raise self.error("gave data that is not JSON, or is nested too deeply", entry=entry) from error

    def sized(self, text: object, *, entry: str) -> str:
        if not isinstance(text, str) or len(text) > JSON_LIMIT_CHARS:
            raise self.error(f"must give JSON data of at most {JSON_LIMIT_CHARS:,} characters", entry=entry)
        return text

    def error(self, message: str, *, entry: str = "", line: int | None = None) -> CodeError:
        """Without a line, as when time or memory runs out, the entry function's is given."""
        function = functions_in(self._source).get(entry)
        return CodeError(f"{self._file}:{line or (function.lineno if function else 1)}: {message}")

    @contextmanager
    def blaming(self, entry: str = "") -> Iterator[None]:
        try:
            yield
        except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
            lines = [frame.line for frame in error.traceback() if frame.filename == _SOURCE_FEED]
            message = error.display("type-msg")[:500] + (f" (under {entry})" if entry else "")
            raise self.error(message, entry=entry, line=lines[-1] if lines else None) from error
        except monty.MontyError as error:
            raise self.error(f"the sandbox stopped it: {error}", entry=entry) from error


@cache
def _pool() -> monty.Monty:
    # A solution keeps its worker while its tools use another, so a cap near the core count would deadlock.
    # Limits count CPU time where they can, so that a busy machine does not fail good code.
    pool = monty.Monty(
        max_processes=4096, execution_clock="cpu" if sys.platform == "linux" else "wall", request_timeout=600
    ).__enter__()
    atexit.register(pool.__exit__, None, None, None)
    return pool


def _discard(stream: str, text: str) -> None:
    """Drafted code's prints go nowhere."""
