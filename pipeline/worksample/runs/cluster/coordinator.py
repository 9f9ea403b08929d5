"""The command's side of a cluster. Workers compute, play episodes and call models; it keeps all the books.

An episode on a worker asks the coordinator for each reply. The cache, the budget and the rate limits are
consulted here, as in a local run, and only a request that they let through goes to a worker to be sent.
"""

import asyncio
import pickle
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from distributed import Client, KilledWorker
from distributed.client import FutureCancelledError

from worksample.errors import Fault, WorksampleError
from worksample.models.asking import Models
from worksample.models.prompts import prompt_sources
from worksample.probing.agents import Agent
from worksample.probing.callables import CallableAgent
from worksample.probing.episodes import run_episode
from worksample.records.episode import Conditions, Episode
from worksample.records.model import ModelSpec, Reply, Request
from worksample.records.task import Bundle
from worksample.runs.cluster import worker
from worksample.runs.cluster.connecting import connected
from worksample.runs.jobs import episode_without_models, needs_no_model, pack, perform

T = TypeVar("T")


class ClusterExecutor:
    def __init__(self, client: Client, concurrency: int, threads: int) -> None:
        self.width = max(concurrency, 4 * threads)
        self._client, self._prompts = client, prompt_sources()
        self._seats = asyncio.Semaphore(concurrency)
        self._topic = f"worksample-{uuid.uuid4().hex}"
        self._models_of: dict[str, Models] = {}
        self._answering: set[asyncio.Task[None]] = set()
        client.subscribe_topic(self._topic, self._hear)

    async def compute(self, job: Callable[..., T], *arguments: Any) -> T:
        try:
            # Calls to models go first, since whole episodes wait for them.
            future = self._client.submit(perform, pack(job, *arguments), pure=False, priority=job is worker.send)
            result: T = await future
        except KilledWorker as error:
            raise Fault("one job has outlived several workers; see their logs, then run the same command") from error
        except (FutureCancelledError, RuntimeError) as error:
            if self._client.status == "running" and isinstance(error, RuntimeError):
                raise
            raise WorksampleError(
                "the scheduler has gone; finished work is kept, and the same command resumes"
            ) from error
        return result

    async def episode(self, bundle: Bundle, agent: Agent, conditions: Conditions, models: Models) -> Episode:
        if needs_no_model(bundle, agent, conditions):
            return await self.compute(episode_without_models, bundle, agent, conditions)
        async with self._seats:
            if isinstance(agent, CallableAgent):  # Its code, and whatever that holds on to, is on this machine.
                return await run_episode(bundle, agent, conditions, models)
            line = worker.Line(self._topic, uuid.uuid4().hex)
            self._models_of[line.episode] = models
            try:
                return await self.compute(worker.episode, bundle, agent, conditions, line, self._prompts)
            finally:
                del self._models_of[line.episode]

    async def connect(self, spec: ModelSpec) -> "_Relay":
        return _Relay(self)

    async def hang_up(self) -> None:
        for answering in self._answering:
            answering.cancel()
        await asyncio.gather(*self._answering, return_exceptions=True)

    def _hear(self, event: tuple[float, bytes]) -> None:
        question: worker.Question = pickle.loads(event[1])
        if models := self._models_of.get(question.episode):
            answering = asyncio.create_task(self._answer(question, models))
            self._answering.add(answering)
            answering.add_done_callback(self._answering.discard)

    async def _answer(self, question: worker.Question, models: Models) -> None:
        answer: Reply | Exception | None
        try:
            answer = await (models.forget if question.forgets else models.complete)(question.request)
        except Exception as error:  # Raised in the episode, as it would be here.
            answer = error
        with suppress(OSError):  # Its worker is lost. The episode begins again on another, and finds the reply cached.
            await self._client.run(worker.deliver, question.id, pickle.dumps(answer), workers=[question.worker])


@dataclass(frozen=True)
class _Relay:
    cluster: ClusterExecutor

    async def send(self, request: Request) -> Reply:
        return await self.cluster.compute(worker.send, request)


@asynccontextmanager
async def open_cluster(address: str, concurrency: int) -> AsyncIterator[ClusterExecutor]:
    async with connected(address) as client:
        cluster = ClusterExecutor(client, concurrency, sum((await client.nthreads()).values()))
        try:
            yield cluster
        finally:
            await cluster.hang_up()
