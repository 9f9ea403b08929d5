"""Model episodes against a stand-in server in a process of its own, with all records written.

    python benchmarks/episodes.py throughput   # Against inspect-ai on the same server. The target is 1.5 times.
    python benchmarks/episodes.py latency      # Against the ideal that the latency allows. The target is within 10%.

An episode is five turns, each one tool call, the last of them `finish`. Imports are paid for in a warm-up.
Inspect is given plain Python tools that return recorded results and a scorer that compares the answer, so it is
spared the sandbox and the checks that our side runs.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from measuring import LOANS, ROOT, load

import worksample
from worksample.records.dataset import TaskSet
from worksample.records.task import Task

sys.path.insert(0, str(ROOT / "tests"))
from support.server import MODEL, tool_call

EPISODES, TURNS, ROUNDS = 256, 5, 3


def answer(body: dict[str, Any]) -> dict[str, Any]:
    """List the loans, read one and its member, close it, finish."""
    results = [json.loads(message["content"]) for message in body["messages"] if message["role"] == "tool"]
    match results:
        case []:
            return tool_call("list_loans", page=1)
        case [listing]:
            return tool_call("get_loan", loan_id=listing["items"][0]["id"])
        case [_, loan]:
            return tool_call("get_member", member_id=loan["member_id"])
        case [_, loan, _]:
            return tool_call("close_loan", loan_id=loan["id"], fee_cents=50)
    return tool_call("finish", total_cents=50)


@contextmanager
def serving(latency_s: float) -> Iterator[str]:
    command = [sys.executable, "-m", "support.server", "--latency-s", str(latency_s), "--answer", "episodes:answer"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT / "tests"), str(Path(__file__).parent)])}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def distinct_tasks() -> TaskSet:
    """One for each episode, so that none finds its tool calls in the cache of another."""
    drawn = worksample.load(LOANS, per_level=1)
    first = next(iter(drawn))

    def copy(number: int) -> Task:
        return first.replace(id=f"{first.id}-{number}", initial_state=first.initial_state | {"copy": number})

    return TaskSet([copy(number) for number in range(EPISODES)], drawn.blueprints, drawn.documents)


def ours(url: str, tasks: TaskSet, concurrency: int, count: int, out: str) -> None:
    from worksample.worlds.live import _run

    _run.cache_clear()
    done = worksample.evaluate(tasks, agent=MODEL, api_base=url, concurrency=concurrency, limit=count, out=out)
    assert done.results[0].scored == count and done.usage["agent"].calls == count * TURNS


def inspects(url: str, tasks: TaskSet, concurrency: int, count: int, out: str) -> None:
    import inspect_ai
    from inspect_ai.dataset import Sample
    from inspect_ai.model import get_model
    from inspect_ai.scorer import includes
    from inspect_ai.solver import solver, use_tools
    from inspect_ai.tool import ToolDef, ToolParams

    first = next(iter(tasks))
    loan = next(iter(first.initial_state["loans"].values()))
    finish = {"name": "finish", "description": "Hand in your answer.", "parameters": first.answer_schema}

    def tool(function: dict[str, Any]) -> ToolDef:
        async def execute(**kwargs: Any) -> str:
            return json.dumps(loan | {"items": [loan]})

        described = {name: {"description": name} | part for name, part in function["parameters"]["properties"].items()}
        return ToolDef(execute, function["name"], function["description"], ToolParams(properties=described))

    @solver
    def turns() -> Any:
        async def solve(state: Any, generate: Any) -> Any:
            for _ in range(TURNS):
                state = await generate(state, tool_calls="single")
            return state

        return solve

    tools = [tool(function) for function in [*(each["function"] for each in first.tools), finish]]
    samples = [Sample(input=first.instruction, target="50") for _ in range(count)]
    task = inspect_ai.Task(samples, solver=[use_tools(tools), turns()], scorer=includes())
    model = get_model("openai-api/stand-in/stand-in", base_url=url, api_key="none", memoize=False)
    [log] = inspect_ai.eval(task, model, max_connections=concurrency, log_dir=out, display="none")
    assert log.status == "success" and log.results.completed_samples == count


def timed(work: Callable[[int, str], None], count: int = EPISODES) -> float:
    with TemporaryDirectory() as out:
        began, cpu_s = time.perf_counter(), time.process_time()
        work(count, out)
        wall_s, cpu_s = time.perf_counter() - began, time.process_time() - cpu_s
    if count == EPISODES:
        print(f"{work.func.__name__:>8}: {wall_s:.1f} s, {cpu_s:.1f} s of own CPU, load {load():.1f}", flush=True)
    return wall_s


def throughput() -> None:
    with serving(0.2) as url:
        sides = [partial(side, url, distinct_tasks(), 64) for side in (ours, inspects)]
        for side in sides:
            timed(side, 2)
        rounds = [[timed(side) for side in sides] for _ in range(ROUNDS)]
    own, other = (EPISODES / median(times) for times in zip(*rounds, strict=True))
    print(f"{own:.1f} episodes a second against {other:.1f}: {own / other:.2f} times")


def latency() -> None:
    tasks, latency_s, concurrency = distinct_tasks(), 2, 32
    with serving(0) as url:
        timed(partial(ours, url, tasks, concurrency), 2)
    with serving(latency_s) as url:
        wall_s = timed(partial(ours, url, tasks, concurrency))
    ideal_s = EPISODES / concurrency * TURNS * latency_s
    print(f"{wall_s:.1f} s against an ideal of {ideal_s:.0f} s: {wall_s / ideal_s - 1:.1%} over")


if __name__ == "__main__":
    {"throughput": throughput, "latency": latency}.get("".join(sys.argv[1:]), partial(sys.exit, __doc__))()
