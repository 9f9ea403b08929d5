"""A request to a reply, within the model's limits and through its faults. Knows nothing of folders or budgets."""

import random
from functools import partial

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


class Provider:
    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self._client = Client()
        self._limits: dict[str, Limits] = {}

    async def complete(self, request: Request) -> Reply:
        """The reply's usage covers every attempt that was paid for."""
        spec = request.model
        if spec.name not in self._limits:
            self._limits[spec.name] = Limits(spec, self._concurrency)
        limits = self._limits[spec.name]
        replies: list[Reply] = []
        async with limits.seats:
            try:
                await self._persist(request, limits, replies)
            except ModelError as error:
                if not replies:
                    raise
                unanswered = Unanswered(*error.args)
                unanswered.paid = _total(replies)
                raise unanswered from None
        return replies[-1].replace(usage=_total(replies))

    async def close(self) -> None:
        await self._client.close()

    async def _persist(self, request: Request, limits: Limits, replies: list[Reply]) -> None:
        spec = request.model
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(Transient)
            | retry_if_result(lambda reply: reply.truncated and len(replies) < _TRUNCATED_TRIES),
            stop=partial(_is_hopeless, spec, limits),
            wait=partial(_wait_s, spec),
            before_sleep=partial(_back_off_together, limits),
            sleep=limits.sleep,
            retry_error_callback=partial(_give_up, spec, limits),
        )
        await retrying(self._attempt, request, limits, replies)

    async def _attempt(self, request: Request, limits: Limits, replies: list[Reply]) -> Reply:
        await self._client.open()  # Before the turn, or all the turns taken while it opens would start at once.
        await limits.turn()
        try:
            reply = await self._client.send(request)
        except InputError as error:
            limits.refused(error)
            raise
        limits.answered()
        replies.append(reply)
        return reply


def _total(replies: list[Reply]) -> Usage:
    return sum((reply.usage for reply in replies[1:]), replies[0].usage)


def _failure(state: RetryCallState) -> Transient | None:
    """None after a truncated reply."""
    error = state.outcome.exception() if state.outcome else None
    return error if isinstance(error, Transient) else None


def _is_hopeless(spec: ModelSpec, limits: Limits, state: RetryCallState) -> bool:
    failure = _failure(state)
    if isinstance(failure, Unreachable) and not limits.has_answered and state.attempt_number >= _FIRST_CONTACT_TRIES:
        return True
    return state.attempt_number > spec.retries or state.upcoming_sleep > _LONGEST_RETRY_AFTER_S


def _wait_s(spec: ModelSpec, state: RetryCallState) -> float:
    if (failure := _failure(state)) is None:
        return 0
    backoff_s = min(spec.backoff_s * 2.0 ** (state.attempt_number - 1), _LONGEST_BACKOFF_S)
    return max(failure.retry_after_s or 0, backoff_s * random.uniform(0.5, 1))


def _back_off_together(limits: Limits, state: RetryCallState) -> None:
    if isinstance(_failure(state), RateLimited):
        limits.hold(state.upcoming_sleep)


def _give_up(spec: ModelSpec, limits: Limits, state: RetryCallState) -> None:
    """Returns only if the last attempt gave a reply, though a truncated one."""
    if (failure := _failure(state)) is None:
        return
    unreachable = isinstance(failure, Unreachable)
    advice = "check that its server is up and --api-base is right" if unreachable else "run the same command later"
    error = ModelError(f"{spec.name} gave no reply in {state.attempt_number} attempt(s); {advice} ({failure})")
    limits.gave_up(error, unreachable=unreachable)
    raise error
