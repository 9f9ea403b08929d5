"""Concurrency in which a paused or faulted branch stops only itself."""

import asyncio
import signal
import sys
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

from worksample.errors import Fault, Paused

T = TypeVar("T")


async def together(*branches: Awaitable[T]) -> list[T]:
    """All the results, in order. A pause or a fault is raised only once the other branches have got as far as
    they can, so that paid replies are kept and a batch round holds every request that is ready."""
    held: list[Paused | Fault] = []

    async def follow(branch: Awaitable[T]) -> Any:
        try:
            return await branch
        except (Paused, Fault) as stop:
            held.append(stop)

    running = [asyncio.ensure_future(follow(branch)) for branch in branches]
    try:
        results = await asyncio.gather(*running)
    except BaseException:
        for branch in running:
            branch.cancel()
        await asyncio.gather(*running, return_exceptions=True)
        raise
    _raise_first(held)
    return results


async def for_each(items: Iterable[T], work: Callable[[T], Awaitable[object]], *, limit: int) -> None:
    """Like `together` over any number of items: takes them lazily, `limit` at a time, and keeps no result."""
    remaining = iter(items)
    held: dict[type, Paused | Fault] = {}

    async def worker() -> None:
        for item in remaining:
            try:
                await work(item)
            except (Paused, Fault) as stop:
                held.setdefault(type(stop), stop)

    await together(*(worker() for _ in range(limit)))
    _raise_first(list(held.values()))


def wait_for(coroutine: Coroutine[Any, Any, T]) -> T:
    """Run async code from sync code, also where a loop is already running, as in a notebook."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _in_another_thread(coroutine)
    return asyncio.run(coroutine)


@contextmanager
def deaf_to_ctrl_c() -> Iterator[None]:
    """Ctrl-C goes to every process of the terminal, but for those started in this block."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _in_another_thread(coroutine: Coroutine[Any, Any, T]) -> T:
    """An interrupt reaches only this thread, so it is passed on, or the work would go on spending."""
    loop = asyncio.new_event_loop()
    task = loop.create_task(coroutine)

    def run() -> T:
        with asyncio.Runner(loop_factory=lambda: loop):
            return loop.run_until_complete(task)

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(run).result()
        except KeyboardInterrupt:
            loop.call_soon_threadsafe(task.cancel)
            raise


def _raise_first(held: list[Paused | Fault]) -> None:
    if held:
        raise next((stop for stop in held if isinstance(stop, Paused)), held[0])
