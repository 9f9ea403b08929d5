"""Work on this machine. It begins in this process, and moves to one for each core once there has been enough."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, TypeVar

from worksample.models.asking import Models
from worksample.models.client import Client
from worksample.probing.agents import Agent
from worksample.probing.episodes import run_episode
from worksample.records.episode import Conditions, Episode
from worksample.records.model import ModelSpec
from worksample.records.task import Bundle
from worksample.runs.jobs import episode_without_models, needs_no_model, pack, perform
from worksample.runs.processes import Processes, cores

T = TypeVar("T")
WORTH_WORKERS_S = 2.0
"""Starting them takes about a second of every core, which a command that ends sooner should not pay."""


class LocalExecutor:
    def __init__(self, concurrency: int) -> None:
        self.width = max(concurrency, 2 * (os.cpu_count() or 1))
        self._seats = asyncio.Semaphore(concurrency)
        self._turn = asyncio.Lock()
        self._worked_s = 0.0
        self._workers: Processes | None = None
        self._started: Future[object] = Future()
        self._cleanup = ExitStack()

    def close(self) -> None:
        self._cleanup.close()

    async def compute(self, job: Callable[..., T], *arguments: Any) -> T:
        return await self._wherever_is_quicker(partial(asyncio.to_thread, job, *arguments), job, *arguments)

    async def episode(self, bundle: Bundle, agent: Agent, conditions: Conditions, models: Models) -> Episode:
        here = partial(run_episode, bundle, agent, conditions, models)
        if needs_no_model(bundle, agent, conditions):
            return await self._wherever_is_quicker(here, episode_without_models, bundle, agent, conditions)
        async with self._seats:
            return await here()

    async def connect(self, spec: ModelSpec) -> Client:
        return await Client.open(spec)

    async def _wherever_is_quicker(self, here: Callable[[], Awaitable[T]], job: Callable[..., T], *arguments: Any) -> T:
        async with self._turn:
            if not (workers := self._ready_workers()):
                return await self._timed(here)
        try:
            result: T = await asyncio.wrap_future(workers.submit(perform, pack(job, *arguments)))
        except BrokenExecutor:  # One was killed, perhaps for want of memory. Slower is better than stopped.
            async with self._turn:
                return await here()
        return result

    def _ready_workers(self) -> Processes | None:
        return self._workers if self._started.done() else None

    async def _timed(self, here: Callable[[], Awaitable[T]]) -> T:
        if self._workers is None and self._worked_s >= WORTH_WORKERS_S and (count := cores()) > 1:
            with suppress(OSError, NotImplementedError):  # Some hosts allow no semaphores, or no more processes.
                self._workers = self._cleanup.enter_context(Processes(count))
                self._started = self._workers.submit(perform, pack(int))
        began = time.monotonic()
        result = await here()
        self._worked_s += time.monotonic() - began
        return result
