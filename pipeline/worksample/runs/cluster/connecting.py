"""Reaches a scheduler and checks its workers, or for `local` starts both on this machine."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib.metadata import PackageNotFoundError, version

from distributed import Client, Scheduler, Worker

from worksample.errors import InputError
from worksample.runs.processes import Processes, cores
from worksample.version import __version__

CONNECT_S = 10
FIRST_WORKER_S = 120
_LOOPBACK = "127.0.0.1"


@asynccontextmanager
async def connected(address: str) -> AsyncIterator[Client]:
    async with AsyncExitStack() as stack:
        workers = 1
        if address == "local":
            workers = cores()
            address = await stack.enter_async_context(_local_cluster(workers))
        try:
            client = Client(address, asynchronous=True, set_as_default=False, timeout=CONNECT_S)
            stack.push_async_callback(client.close)  # Also one that never connected.
            await client
        except (OSError, ValueError) as error:
            advice = "give the address that `dask scheduler` printed, such as tcp://HOST:8786, or `local`"
            raise InputError(f"--scheduler {address}: no scheduler answers there; {advice}") from error
        await _check_workers(client, address, workers)
        yield client


async def _check_workers(client: Client, address: str, wanted: int) -> None:
    try:
        await client.wait_for_workers(wanted, timeout=FIRST_WORKER_S)
    except TimeoutError:
        raise InputError(f"--scheduler {address}: it has no worker; start one with `dask worker {address}`") from None
    try:
        found = await client.run(version, "worksample")
    except PackageNotFoundError:
        found = {"of this cluster": "none"}
    for name, installed in found.items():
        if installed != __version__:
            advice = f"install release {__version__} with the `dask` extra"
            raise InputError(f"a worker {name} has another worksample ({installed}); on every worker, {advice}")


@asynccontextmanager
async def _local_cluster(workers: int) -> AsyncIterator[str]:
    """Dask's own LocalCluster would run the user's script again in each worker."""
    _hush()
    with Processes(workers) as processes:
        async with Scheduler(host=_LOOPBACK, port=0, dashboard=False, dashboard_address=f"{_LOOPBACK}:0") as scheduler:
            for _ in range(workers):
                processes.submit(_work_for, scheduler.address)
            yield scheduler.address


def _work_for(address: str) -> None:
    async def work() -> None:
        async with Worker(address, host=_LOOPBACK, nthreads=1, memory_limit=0) as worker:
            await worker.finished()

    _hush()
    asyncio.run(work())


def _hush() -> None:
    """Dask logs every connection, and every failed job with its traceback. The command reports what matters."""
    logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
