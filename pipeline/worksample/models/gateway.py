"""The way to every model: the cache first, then batch files or the budget and a provider."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Self

from worksample.errors import Fault, Paused
from worksample.models.batch import Batch
from worksample.models.budget import Budget
from worksample.models.client import Client
from worksample.models.failures import Unanswered
from worksample.models.ledger import Ledger
from worksample.models.provider import Connect, Provider
from worksample.records.model import Reply, Request, Usage
from worksample.records.settings import Settings


class Gateway:
    """The `Models` of one command in one folder. Leaving it writes the pending batch requests."""

    def __init__(
        self, folder: Path, settings: Settings, *, warn: Callable[[str], None], connect: Connect = Client.open
    ) -> None:
        self._batching, self._warn = settings.batch, warn
        self._ledger = Ledger(folder / "replies.jsonl")
        self._batch = Batch(folder, self._ledger, warn)
        self._budget = Budget(settings.budget_usd, self._ledger, settings.concurrency)
        self._provider = Provider(settings.concurrency, connect)
        self._in_flight: dict[str, asyncio.Task[Reply]] = {}
        self._unpriced: set[str] = set()

    async def __aenter__(self) -> Self:
        self._batch.take_in()
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        orderly = error is None or isinstance(error, Paused | Fault)
        if not orderly:
            for call in self._in_flight.values():
                call.cancel()
        await asyncio.gather(*self._in_flight.values(), return_exceptions=True)
        if orderly or self._batch.pending:  # A command cut short cannot tell which requests are stale.
            self._batch.write_requests()

    @property
    def usage(self) -> dict[str, Usage]:
        """By role, over the folder's whole life."""
        return self._ledger.usage

    @property
    def new_usage(self) -> Usage:
        """What this command alone paid for or took in."""
        return self._ledger.new_usage

    async def complete(self, request: Request) -> Reply:
        key = request.key
        reply = self._ledger.reply(key) or self._batch.claim(key, request) or await self._fetch(key, request)
        if reply.usage.unpriced_calls:
            self._warn_unpriced(request.model.name)
        return reply

    async def forget(self, request: Request) -> None:
        self._ledger.forget(request.key)

    async def _fetch(self, key: str, request: Request) -> Reply:
        if self._batching:
            self._batch.pending[key] = request
            raise Paused(
                f"requests are waiting in {self._batch.folder}; run each *.requests.jsonl as a batch, "
                "put its output in that folder as a .jsonl file, and run the same command again"
            )
        if key not in self._in_flight:
            self._in_flight[key] = asyncio.create_task(self._buy(key, request))
            self._in_flight[key].add_done_callback(lambda _: self._land(key))
        # Shielded, since others may be waiting for the same reply, and it is paid for either way.
        return await asyncio.shield(self._in_flight[key])

    async def _buy(self, key: str, request: Request) -> Reply:
        async with self._budget.admit(request):
            try:
                reply = await self._provider.complete(request)
            except Unanswered as error:
                self._ledger.record(key, request.role, error.paid, None)
                raise
            self._ledger.record(key, request.role, reply.usage, reply)
            self._budget.learn(request, reply.usage.cost_usd)
        return reply

    def _land(self, key: str) -> None:
        call = self._in_flight.pop(key)
        if not call.cancelled():
            call.exception()  # Or asyncio would print it, if no one is waiting any more.

    def _warn_unpriced(self, name: str) -> None:
        if name not in self._unpriced:
            self._unpriced.add(name)
            self._warn(
                f"The price of {name} is unknown, so the budget cannot see it. "
                "Set input_usd_per_mtok and output_usd_per_mtok for it under `agents` in worksample.yaml."
            )
