import asyncio
import json
from dataclasses import replace

import pytest

from support.blueprints import extended
from support.evaluating import JUDGE, SIMULATOR, pumps_folder, reference_moves, ruling
from support.server import stand_in
from support.tasks import task_set
from worksample.errors import Fault, InputError
from worksample.runs.environment import Environment


def test_the_reward_comes_at_the_end_and_only_for_a_pass():
    tasks = task_set(per_level=1)
    first, second, _ = tasks.tasks
    environment = Environment(tasks)
    assert first.instruction in environment.reset().instruction
    steps = [environment.step(*move) for move in reference_moves(first)]
    assert [(step.reward, step.done) for step in steps] == [(0, False)] * (len(steps) - 1) + [(1, True)]
    with pytest.raises(InputError, match="call reset"):
        environment.step("list_loans")

    assert environment.reset().task == second.id
    last = environment.step("finish", json.dumps(second.reference_answer))
    assert (last.reward, last.done, last.episode.verdict.passed) == (0, True, False)


async def test_sync_and_async_calls_mix_inside_a_running_loop():
    tasks = task_set(per_level=1)

    async def rollout(task):
        environment = Environment(tasks)
        await environment.areset(task.id)
        *work, finish = reference_moves(task)
        for move in work:
            await environment.astep(*move)
        return environment.step(*finish).reward

    assert await asyncio.gather(*map(rollout, tasks)) == [1, 1, 1]


def test_a_crashed_check_is_raised_and_is_no_reward():
    tasks = task_set(per_level=1)
    crashing = "def right_total(run):\n    return 1 / 0"
    blueprints = {id: extended(blueprint, "checks", crashing) for id, blueprint in tasks.blueprints.items()}
    environment = Environment(replace(tasks, blueprints=blueprints))
    environment.reset()
    with pytest.raises(Fault, match="unscored"):
        environment.step("finish", {"total_cents": 0})


def test_a_task_without_code_is_simulated_and_judged(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    with (
        stand_in(lambda body: ruling(True) if body["model"] == "judge" else '{"bar": 4}') as server,
        Environment(pumps_folder(tmp_path, 1), world_model=SIMULATOR, judge=JUDGE, api_base=server.url) as environment,
    ):
        assert [tool["function"]["name"] for tool in environment.reset().tools] == ["read_gauge", "finish"]
        assert environment.step("read_gauge").observation == '{"bar": 4}'
        assert not environment.step("finish", {}).done
        assert environment.step("finish", {"answer": "4 bar"}).reward == 1
