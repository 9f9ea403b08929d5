"""Lets a call start only while the money would last, were every call in flight as dear as expected."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from worksample.errors import Paused
from worksample.models.ledger import Ledger
from worksample.models.prices import estimate_usd
from worksample.models.wire import input_tokens_of
from worksample.records.model import Request

_EXPECTED_OUTPUT_TOKENS = 4_000
"""Assumed until a model has replied in a role."""


class Budget:
    def __init__(self, limit_usd: float, ledger: Ledger, concurrency: int) -> None:
        self._limit_usd, self._ledger, self._concurrency = limit_usd, ledger, concurrency
        self._seats: dict[str, asyncio.Semaphore] = {}
        self._dearest_usd: dict[tuple[str, str], float] = {}
        self._in_flight: Counter[float] = Counter()
        """How many calls are expected to cost each amount."""
        self._landed = asyncio.Event()

    @asynccontextmanager
    async def admit(self, request: Request) -> AsyncIterator[None]:
        """Record the call's cost before leaving. Raises Paused once the budget is spent."""
        spec = request.model
        if spec.name not in self._seats:
            self._seats[spec.name] = asyncio.Semaphore(spec.concurrency or self._concurrency)
        # Calls queue here rather than at the provider, so that each is judged by the latest figures.
        async with self._seats[spec.name]:
            expected_usd = await self._room_for(request)
            self._in_flight[expected_usd] += 1
            try:
                yield
            finally:
                self._in_flight -= Counter([expected_usd])
                self._landed.set()

    def learn(self, request: Request, cost_usd: float) -> None:
        kind = request.model.name, request.role
        self._dearest_usd[kind] = max(cost_usd, self._dearest_usd.get(kind, 0))

    async def _room_for(self, request: Request) -> float:
        while expected_usd := self._expected_usd(request):
            spent_usd = self._ledger.spent_usd
            if spent_usd >= self._limit_usd:
                raise Paused(
                    f"the budget of ${self._limit_usd:g} is used up (${spent_usd:.2f} spent in this folder); "
                    "run the same command with a higher --budget-usd to go on"
                )
            if spent_usd + sum(self._in_flight.elements()) < self._limit_usd:
                break
            self._landed.clear()
            await self._landed.wait()
        return expected_usd

    def _expected_usd(self, request: Request) -> float:
        dearest_usd = self._dearest_usd.get((request.model.name, request.role))
        output_tokens = _EXPECTED_OUTPUT_TOKENS if dearest_usd is None else 0
        return max(dearest_usd or 0, estimate_usd(request.model, input_tokens_of(request), output_tokens) or 0)
