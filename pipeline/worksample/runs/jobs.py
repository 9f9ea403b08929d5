"""Work as bytes, for another process. Jobs take and return records, never paths, so it need share no disk."""

import asyncio
import io
import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NoReturn

from worksample.probing.agents import Agent
from worksample.probing.episodes import run_episode
from worksample.probing.identity import in_effect
from worksample.records.blueprint import Blueprint
from worksample.records.document import Document
from worksample.records.episode import Conditions, Episode
from worksample.records.model import Request
from worksample.records.task import Bundle

_SHARED_KEPT = 64


def pack(job: Callable[..., object], *arguments: object) -> bytes:
    file = io.BytesIO()
    _Packer(file).dump((job, arguments))
    return file.getvalue()


def perform(packed: bytes) -> Any:
    job, arguments = pickle.loads(packed)
    return job(*arguments)


def needs_no_model(bundle: Bundle, agent: Agent, conditions: Conditions) -> bool:
    used = in_effect(bundle, conditions)
    return agent.simulated and not (used.world_model or used.judge or used.user_model)


def episode_without_models(bundle: Bundle, agent: Agent, conditions: Conditions) -> Episode:
    return asyncio.run(run_episode(bundle, agent, conditions, _NoModels()))


class _NoModels:
    async def complete(self, request: Request) -> NoReturn:
        raise AssertionError(f"this episode was taken to need no {request.role}")

    forget = complete


class _Packer(pickle.Pickler):
    """Blueprints and documents are large and go with job after job, so each is pickled and unpickled once."""

    def reducer_override(self, value: object) -> Any:
        return (_unpickled, (_pickled(_Same(value)),)) if isinstance(value, Blueprint | Document) else NotImplemented


class _Same:
    """Compares by identity, which costs nothing. Records are frozen."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __hash__(self) -> int:
        return id(self.value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.value is self.value


@lru_cache(maxsize=_SHARED_KEPT)
def _pickled(shared: _Same) -> bytes:
    return pickle.dumps(shared.value)


@lru_cache(maxsize=_SHARED_KEPT)
def _unpickled(data: bytes) -> object:
    return pickle.loads(data)
