"""A request to a reply, within the model's limits and through its faults. Knows nothing of folders or budgets."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from typing import Protocol

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, retry_if_result

from worksample.errors import InputError, ModelError
from worksample.models.client import Client
from worksample.models.failures import RateLimited, Transient, Unanswered, Unreachable
from worksample.models.limits import Limits
from worksample.records.model import ModelSpec, Reply, Request, Usage

_LONGEST_BACKOFF_S = 60
_LONGEST_RETRY_AFTER_S = 300
_TRUNCATED_TRIES = 3
"""Few, since each is paid for in full."""
_FIRST_CONTACT_TRIES = 3
"""An address that has never answered is more likely wrong than busy."""


class Sender(Protocol):
    """A Client, in this process or on a cluster."""

    async def send(self, request: Request) -> Reply: ...


Connect = Callable[[ModelSpec], Awaitable[Sender]]


class Provider:
    """`concurrency` is for each model that sets none of its own."""

    def __init__(self, concurrency: int, connect: Connect = Client.open) -> None:
        self._concurrency, self._connect = concurrency, connect
        self._opening = asyncio.Lock()
        self._models: dict[tuple[str, str], tuple[Sender, Limits]] = {}

    async def complete(self, request: Request) -> Reply:
        """The reply's usage covers every attempt that was paid for, as does `paid` of an Unanswered error."""
        spec = request.model
        identity = spec.name, spec.version
        async with self._opening:
            if identity not in self._models:
                self._models[identity] = await self._connect(spec), Limits(spec, self._concurrency)
        client, limits = self._models[identity]
        async with limits.seats:
            return await _Call(request, client, limits).reply()


class _Call:
    """The attempts at one request."""

    def __init__(self, request: Request, client: Sender, limits: Limits) -> None:
        self._request, self._spec, self._client, self._limits = request, request.model, client, limits
        self._paid = Usage()

    async def reply(self) -> Reply:
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(Transient) | retry_if_result(self._may_fit_next_time),
            wait=self._wait_s,
            stop=self._is_hopeless,
            before_sleep=self._back_off_together,
            sleep=self._limits.sleep,
            retry_error_callback=self._give_up,
        )
        try:
            reply: Reply = await retrying(self._attempt)
        except ModelError as error:
            if self._paid.calls:
                raise Unanswered(str(error), self._paid) from None
            raise
        return reply.replace(usage=self._paid)

    async def _attempt(self) -> Reply:
        await self._limits.turn()
        try:
            reply = await self._client.send(self._request)
        except InputError as error:
            self._limits.refused(error)
            raise
        self._limits.answered()
        self._paid += reply.usage
        return reply

    def _may_fit_next_time(self, reply: Reply) -> bool:
        return reply.truncated and self._paid.calls < _TRUNCATED_TRIES

    def _wait_s(self, state: RetryCallState) -> float:
        if (failure := _failure(state)) is None:
            return 0
        backoff_s = min(self._spec.backoff_s * 2.0 ** (state.attempt_number - 1), _LONGEST_BACKOFF_S)
        return max(failure.retry_after_s or 0, backoff_s * random.uniform(0.5, 1))

    def _is_hopeless(self, state: RetryCallState) -> bool:
        never_there = isinstance(_failure(state), Unreachable) and not self._limits.has_answered
        return (
            state.attempt_number > self._spec.retries
            or state.upcoming_sleep > _LONGEST_RETRY_AFTER_S
            or (never_there and state.attempt_number >= _FIRST_CONTACT_TRIES)
        )

    def _back_off_together(self, state: RetryCallState) -> None:
        if isinstance(_failure(state), RateLimited):
            self._limits.hold(state.upcoming_sleep)

    def _give_up(self, state: RetryCallState) -> Reply:
        """The last reply, if it was merely truncated."""
        failure = _failure(state)
        if failure is None and state.outcome:
            truncated: Reply = state.outcome.result()
            return truncated
        unreachable = isinstance(failure, Unreachable)
        advice = "check that its server is up and --api-base is right" if unreachable else "run the same command later"
        error = ModelError(
            f"{self._spec.name} gave no reply in {state.attempt_number} attempt(s); {advice} ({failure})"
        )
        self._limits.gave_up(error, unreachable=unreachable)
        raise error


def _failure(state: RetryCallState) -> Transient | None:
    """None after a truncated reply."""
    error = state.outcome.exception() if state.outcome else None
    return error if isinstance(error, Transient) else None
