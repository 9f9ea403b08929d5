"""Real processes that start at once, since they are forked from one that has done the slow imports."""

import asyncio
import logging
import multiprocessing
import os
import sys
from unittest.mock import patch

LOOPBACK = "127.0.0.1"


def forked(function, *arguments):
    """The function must be one of `support`, which the new process can import."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["support.warm"])
    process = context.Process(target=function, args=arguments)
    with patch.dict(os.environ, PYTHONPATH=os.pathsep.join(sys.path)):
        process.start()
    return process


def dask_node(folder, environment, port, is_scheduler):
    """What `dask scheduler` and `dask worker` do, in a working folder of its own."""
    from distributed import Scheduler, Worker

    async def serve():
        places = {"host": LOOPBACK, "dashboard_address": f"{LOOPBACK}:0"}
        node = Scheduler(port=port, **places) if is_scheduler else Worker(f"{LOOPBACK}:{port}", nthreads=1, **places)
        await (await node).finished()

    folder.mkdir()
    os.chdir(folder)
    os.environ.update(environment)
    logging.disable()
    asyncio.run(serve())
