import asyncio
import os
import signal
import threading
from contextlib import closing

import pytest

from support.models import FakeModels
from support.tasks import bundle
from worksample.branches import wait_for
from worksample.certifying.certificate import make_task
from worksample.probing.builtin import BUILT_IN
from worksample.probing.episodes import run_episode
from worksample.records.episode import Conditions
from worksample.runs import local


async def test_a_little_work_starts_no_process():
    with closing(local.LocalExecutor(4)) as executor:
        assert {await executor.compute(os.getpid) for _ in range(20)} == {os.getpid()}


async def test_workers_give_the_same_records_and_losing_one_loses_nothing(monkeypatch):
    monkeypatch.setattr(local, "WORTH_WORKERS_S", 0)
    monkeypatch.setattr(local, "cores", lambda: 2)
    loans, episode = bundle(), (bundle(), BUILT_IN["builtin/novice"], Conditions(faults="E2"), FakeModels(None))
    with closing(local.LocalExecutor(4)) as executor:
        async with asyncio.timeout(120):
            while (worker := await executor.compute(os.getpid)) == os.getpid():
                await asyncio.sleep(0.05)
        assert await executor.compute(make_task, loans.blueprint, loans.documents, 1, 0) == loans.task
        assert await executor.episode(*episode) == await run_episode(*episode)
        os.kill(worker, signal.SIGTERM)
        for _ in range(3):
            assert await executor.compute(make_task, loans.blueprint, loans.documents, 1, 0) == loans.task


def test_an_interrupt_in_a_notebook_stops_the_work():
    stopped = []

    async def work():
        await asyncio.sleep(0.05)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        try:
            await asyncio.sleep(60)
        except asyncio.CancelledError:
            stopped.append(True)
            raise

    async def cell():
        with pytest.raises(KeyboardInterrupt):
            wait_for(work())

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with closing(asyncio.new_event_loop()) as kernel:
        kernel.run_until_complete(cell())
    signal.signal(signal.SIGINT, handler)
    assert stopped
