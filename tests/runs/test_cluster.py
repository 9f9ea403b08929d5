"""A scheduler and two workers on loopback, each a process with a working folder and keys of its own."""

import asyncio
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest

import worksample
from support.clerk import clerk
from support.evaluating import episodes_in, loans_dataset
from support.forking import LOOPBACK, dask_node, forked
from support.gateway import DOLLAR_A_CALL
from support.paths import LOANS, ROOT
from support.server import MODEL, stand_in
from worksample.errors import InputError, Paused
from worksample.runs import executors

needs_dask = pytest.mark.skipif(find_spec("distributed") is None, reason="needs the dask extra")
OWN_WORDS = "Mind the house style."


def free_port():
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """The scheduler's address, and each worker's process by the key that it holds."""
    from distributed import Client

    async def both_workers():
        async with Client(address, asynchronous=True, timeout=120) as client:
            await client.wait_for_workers(2, timeout=120)

    def start(name):
        process = forked(dask_node, tmp_path / name, {"CLERK_KEY": name}, port, name == "scheduler")
        stack.callback(process.join)
        stack.callback(process.kill)
        return process

    port = free_port()
    address = f"tcp://{LOOPBACK}:{port}"
    with ExitStack() as stack:
        start("scheduler")
        workers = {key: start(key) for key in ("first", "second")}
        asyncio.run(both_workers())
        monkeypatch.chdir(tmp_path)
        yield address, workers


def comparable(run):
    episodes = {episode["id"]: episode | {"latency_s": 0} for episode in episodes_in(run)}
    tasks = worksample.load(run)
    return list(tasks.tasks), list(tasks.probes), episodes


@needs_dask
@pytest.mark.skipif(sys.platform == "win32", reason="forks its workers")
def test_two_workers_of_which_one_is_killed_keep_to_one_budget_and_give_the_rows_of_a_local_run(cluster, monkeypatch):
    address, workers = cluster
    Path("prompts").mkdir()
    Path("prompts/agent.jinja").write_text((ROOT / "prompts" / "agent.jinja").read_text() + OWN_WORDS)

    def answer(body):
        if len(server.requests) == 30:  # The one that is sending this very request.
            workers[server.headers[-1]["authorization"].removeprefix("Bearer ")].kill()
        return clerk(body)

    with stand_in(answer) as server:
        agents = {"clerk": {"model": MODEL, "api_base": server.url, "api_key_env": "CLERK_KEY", **DOLLAR_A_CALL}}
        options = {"per_level": 1, "agents": agents, "pool": "clerk,builtin/novice", "concurrency": 3}
        with pytest.raises(Paused, match="budget"):
            worksample.generate(LOANS, out="spread", scheduler=address, budget_usd=12, **options)
        assert len(server.requests) == 12
        spread = worksample.generate(LOANS, out="spread", scheduler=address, budget_usd=1e6, **options)
        sent, keys = list(server.requests), {headers["authorization"] for headers in server.headers}

        monkeypatch.setenv("CLERK_KEY", "own")
        local = worksample.generate(LOANS, out="local", budget_usd=1e6, **options)

    assert sorted(worker.is_alive() for worker in workers.values()) == [False, True]
    assert comparable(Path("spread")) == comparable(Path("local")) and spread.info.usage == local.info.usage
    assert local.usage.calls < len(sent) <= local.usage.calls + options["concurrency"]
    assert keys == {"Bearer first", "Bearer second"}
    assert all(OWN_WORDS in request["messages"][0]["content"] for request in sent)


@needs_dask
def test_a_local_cluster_certifies_from_a_script_with_no_main_guard(tmp_path):
    call = f"worksample.certify({str(loans_dataset(tmp_path / 'tasks'))!r}, scheduler='local')"
    (tmp_path / "script.py").write_text(f"import worksample\nprint({call}.certified)")
    environment = os.environ | {"LOKY_MAX_CPU_COUNT": "2"}
    done = subprocess.run([sys.executable, tmp_path / "script.py"], env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("3\n", "")


@needs_dask
@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{}", "carrier-pigeon://127.0.0.1:{}"])
def test_a_dead_address_is_named(address, monkeypatch):
    monkeypatch.setattr("worksample.runs.cluster.connecting.CONNECT_S", 0.2)
    with pytest.raises(InputError, match="no scheduler answers there"):
        worksample.certify(LOANS, scheduler=address.format(free_port()))


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(executors, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r'pip install "\.\[dask\]"'):
        worksample.certify(LOANS, scheduler="local")
