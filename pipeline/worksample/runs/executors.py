"""Where work is done: on this machine's cores, or with --scheduler on a cluster."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from importlib.util import find_spec
from typing import Any, Protocol, TypeVar

from worksample.errors import InputError
from worksample.models.asking import Models
from worksample.models.provider import Sender
from worksample.probing.agents import Agent
from worksample.records.episode import Conditions, Episode
from worksample.records.model import ModelSpec
from worksample.records.settings import Settings
from worksample.records.task import Bundle
from worksample.runs.local import LocalExecutor

T = TypeVar("T")


class Executor(Protocol):
    @property
    def width(self) -> int:
        """How many pieces of work to offer at once, so that no core and no model is left idle."""

    async def compute(self, job: Callable[..., T], *arguments: Any) -> T:
        """Run a pure, CPU-bound function of records."""

    async def episode(self, bundle: Bundle, agent: Agent, conditions: Conditions, models: Models) -> Episode: ...

    async def connect(self, spec: ModelSpec) -> Sender:
        """What carries requests to this model, with the keys of the machine that it sends them from."""


@asynccontextmanager
async def open_executor(settings: Settings) -> AsyncIterator[Executor]:
    if settings.scheduler is None:
        with closing(LocalExecutor(settings.concurrency)) as local:
            yield local
        return
    if find_spec("distributed") is None:
        raise InputError('--scheduler needs the `dask` extra; in the checkout, run: pip install ".[dask]"')
    from worksample.runs.cluster.coordinator import open_cluster

    async with open_cluster(settings.scheduler, settings.concurrency) as cluster:
        yield cluster
