"""Work that could not be finished, held until everything else has gone as far as it can."""

from collections.abc import Iterator
from contextlib import contextmanager

from worksample.errors import Fault, Paused


class Stops:
    def __init__(self) -> None:
        self.pause: Paused | None = None
        self.failures: dict[str, str] = {}

    @contextmanager
    def holding(self, name: str) -> Iterator[None]:
        try:
            yield
        except Paused as pause:
            self.pause = self.pause or pause
        except Fault as fault:
            self.failures[name] = str(fault)

    def raise_pause(self) -> None:
        if self.pause:
            raise self.pause
