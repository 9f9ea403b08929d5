"""A real model behind a real server. It is too small to call tools, so this walks the failure paths."""

import os
import shutil
import socket
import subprocess
import time

import pytest

from support.gateway import gateway
from support.tasks import bundle
from worksample.probing.agents import resolve_agent
from worksample.probing.episodes import run_episode
from worksample.records.episode import Conditions
from worksample.records.settings import Settings

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
START_UP_S = 600

pytestmark = [
    pytest.mark.live,
    pytest.mark.skipif(not shutil.which("transformers"), reason="needs `pip install torch 'transformers[serving]'`"),
]


@pytest.fixture
def api_base(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = ["transformers", "serve", MODEL, "--host", "127.0.0.1", "--port", str(port), "--device", "cpu"]
    log = tmp_path / "server.log"
    env = os.environ | {"HF_HUB_DISABLE_UPDATE_CHECK": "1", "OMP_NUM_THREADS": "1"}
    with log.open("w") as output:
        # Most CPUs only emulate the bfloat16 that the weights come in, and slowly.
        server = subprocess.Popen([*command, "--dtype", "float32"], stdout=output, stderr=output, env=env)
    try:
        deadline = time.monotonic() + START_UP_S
        while not listens(port):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(1)
        yield f"http://127.0.0.1:{port}/v1"
    finally:
        server.kill()
        server.wait()


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


async def test_a_model_that_cannot_work_the_task_gets_a_scored_failure_with_a_class(api_base, tmp_path):
    # Left alone it repeats one sentence up to the output limit, and a truncated reply is never scored.
    small = {"model": f"openai/{MODEL}", "parameters": {"max_tokens": 96, "temperature": 0, "stop": ["."]}}
    agent = resolve_agent("small", Settings(api_base=api_base, agents={"small": small}))
    async with gateway(tmp_path) as models:
        episode = await run_episode(bundle(), agent, Conditions(), models)
    print(episode.model_dump_json(include={"ending", "unscored", "diagnosis", "usage"}), episode.messages[-1])
    assert episode.unscored is None
    assert not episode.verdict.passed
    assert episode.diagnosis.failure
    assert episode.usage.output_tokens > 0

    async with gateway(tmp_path) as resumed:
        assert await run_episode(bundle(), agent, Conditions(), resumed) == episode
    assert resumed.new_usage.calls == 0
