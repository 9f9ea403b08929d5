"""What all requests to one model share: its limits, its pauses and its outages."""

import asyncio
import copy
import math
import time
from contextlib import suppress

from worksample.errors import InputError, ModelError
from worksample.records.model import ModelSpec

_OUTAGE_S = 30
"""How long requests fail at once before the server is tried again."""
_OUTAGE_AFTER = 3
"""Requests in a row that ran out of retries. One alone may be at fault itself."""


class Limits:
    def __init__(self, spec: ModelSpec, concurrency: int) -> None:
        self.seats = asyncio.Semaphore(spec.concurrency or concurrency)
        self.has_answered = False
        self._gap_s = 60 / spec.requests_per_minute if spec.requests_per_minute else 0
        self._queue = asyncio.Lock()
        self._next_start = 0.0
        self._given_up = 0
        self._closed = asyncio.Event()
        self._closed_until = 0.0
        self._reason: Exception = ModelError()

    async def turn(self) -> None:
        """Wait until a request may start. Raises the reason if the model is closed."""
        async with self._queue:
            self._raise_if_closed()
            while (wait_s := self._next_start - time.monotonic()) > 0:
                await self.sleep(wait_s)
            self._next_start = time.monotonic() + self._gap_s

    async def sleep(self, seconds: float) -> None:
        """Cut short, with the reason, if the model is closed meanwhile."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._closed.wait(), seconds)
        self._raise_if_closed()

    def hold(self, seconds: float) -> None:
        self._next_start = max(self._next_start, time.monotonic() + seconds)

    def answered(self) -> None:
        self.has_answered, self._given_up = True, 0

    def gave_up(self, reason: ModelError, *, unreachable: bool) -> None:
        self._given_up += 1
        if unreachable or self._given_up >= _OUTAGE_AFTER:
            self._close(reason, _OUTAGE_S)

    def refused(self, reason: InputError) -> None:
        self._close(reason, math.inf)

    def _close(self, reason: Exception, seconds: float) -> None:
        if (until := time.monotonic() + seconds) > self._closed_until:
            self._reason, self._closed_until = reason, until
            self._closed.set()

    def _raise_if_closed(self) -> None:
        if time.monotonic() < self._closed_until:
            raise copy.copy(self._reason)  # One exception raised many times would pile up their tracebacks.
        self._closed.clear()
