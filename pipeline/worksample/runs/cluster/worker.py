"""What runs on a cluster's workers, beyond the jobs that a local worker runs too."""

import asyncio
import pickle
import uuid
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from distributed import get_worker, secede

from worksample.models.client import Client
from worksample.models.prompts import using_prompts
from worksample.probing.agents import Agent
from worksample.probing.episodes import run_episode
from worksample.records.base import digest
from worksample.records.episode import Conditions, Episode
from worksample.records.model import Reply, Request
from worksample.records.task import Bundle

_LOOK_UP_EVERY_S = 5
_waiting: dict[str, Future[Any]] = {}
_clients: dict[str, Client] = {}
_opening = asyncio.Lock()


@dataclass(frozen=True)
class Line:
    """How one episode reaches the coordinator: through the scheduler, so that the coordinator needs no open port."""

    topic: str
    episode: str


@dataclass(frozen=True)
class Question:
    id: str
    episode: str
    worker: str
    request: Request
    forgets: bool


def episode(bundle: Bundle, agent: Agent, conditions: Conditions, line: Line, prompts: dict[str, str]) -> Episode:
    secede()  # It mostly waits, and would otherwise hold the thread that its own requests need.
    with using_prompts(prompts):
        return asyncio.run(run_episode(bundle, agent, conditions, _Coordinator(line)))


def send(request: Request) -> Reply:
    """One attempt, with this machine's keys. All run on the worker's own loop, and so share their connections."""
    secede()
    return asyncio.run_coroutine_threadsafe(_send(request), get_worker().loop.asyncio_loop).result()


def deliver(question: str, answer: bytes) -> None:
    if waiting := _waiting.pop(question, None):
        waiting.set_result(pickle.loads(answer))


async def _send(request: Request) -> Reply:
    key = digest(request.model)
    async with _opening:
        if key not in _clients:
            _clients[key] = await Client.open(request.model)
    return await _clients[key].send(request)


class _Coordinator:
    """The coordinator's `Models`, from a worker."""

    def __init__(self, line: Line) -> None:
        self._line, self._worker = line, get_worker()
        self._job = self._worker.state.tasks[self._worker.get_current_task()]

    async def complete(self, request: Request) -> Reply:
        reply: Reply = await self._ask(request, forgets=False)
        return reply

    async def forget(self, request: Request) -> None:
        await self._ask(request, forgets=True)

    async def _ask(self, request: Request, *, forgets: bool) -> Any:
        question = Question(uuid.uuid4().hex, self._line.episode, self._worker.address, request, forgets)
        answered = asyncio.wrap_future(_waiting.setdefault(question.id, Future()))
        self._worker.log_event(self._line.topic, pickle.dumps(question))
        while not (await asyncio.wait([answered], timeout=_LOOK_UP_EVERY_S))[0]:
            if self._job.state == "cancelled":  # Dask cannot stop a running job whose coordinator has gone.
                _waiting.pop(question.id, None)
                raise ConnectionError("the coordinator no longer wants this episode")
        if isinstance(answer := answered.result(), Exception):
            raise answer
        return answer
