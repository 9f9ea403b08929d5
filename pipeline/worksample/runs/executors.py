"""Where jobs run. Jobs take and return records, never paths, so that the same code runs on a cluster."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, Protocol, TypeVar

from worksample.models.asking import Models
from worksample.probing.agents import Agent
from worksample.probing.episodes import run_episode
from worksample.records.episode import Conditions, Episode
from worksample.records.settings import Settings
from worksample.records.task import Bundle

T = TypeVar("T")


class Executor(Protocol):
    async def compute(self, job: Callable[..., T], *arguments: Any) -> T:
        """Run a pure, CPU-bound function of records."""

    async def episode(self, bundle: Bundle, agent: Agent, conditions: Conditions) -> Episode: ...


class LocalExecutor:
    def __init__(self, models: Models, concurrency: int) -> None:
        self._models = models
        self._seats = asyncio.Semaphore(concurrency)

    async def compute(self, job: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.to_thread(job, *arguments)

    async def episode(self, bundle: Bundle, agent: Agent, conditions: Conditions) -> Episode:
        async with self._seats:
            return await run_episode(bundle, agent, conditions, self._models)


@asynccontextmanager
async def open_executor(settings: Settings, models: Models) -> AsyncIterator[Executor]:
    yield LocalExecutor(models, settings.concurrency)
