import asyncio
import sys
from contextlib import suppress
from functools import partial

import pytest

from support.episodes import JUDGE, SIMULATOR, imported, play, reference_calls, with_code
from support.tasks import bundle
from worksample.errors import InputError, Paused
from worksample.probing.agents import resolve_agent
from worksample.records.settings import Settings


def returning(desk):
    for tool, arguments in reference_calls(bundle()):
        desk.call(tool, arguments)
    return bundle().task.reference_answer


async def finishing(desk):
    await asyncio.gather(*(desk.call(tool, arguments) for tool, arguments in reference_calls(bundle())))
    await desk.call("finish", bundle().task.reference_answer)


class Finisher:
    async def __call__(self, desk):
        await finishing(desk)


def version(function):
    return resolve_agent(function, Settings()).version


@pytest.mark.parametrize("agent", [returning, finishing, Finisher(), partial(finishing), lambda desk: finishing(desk)])
async def test_a_callable_sync_or_async_can_finish_or_return_its_answer(agent):
    episode = await play(bundle(), agent)
    assert episode.verdict.passed and not episode.simulated


async def test_it_is_given_the_instruction_the_tools_and_call_alone():
    seen = {}
    await play(bundle(), lambda desk: seen.update(vars(desk), reply=desk.call("get_loan", {"loan_id": "L-0"})))
    assert seen.keys() == {"instruction", "tools", "call", "reply"}
    assert seen["reply"] == {"error": "No such id in loans: L-0"}


async def test_what_it_does_to_its_tools_or_results_changes_no_later_episode():
    def vandal(desk):
        desk.tools[0]["function"].clear()
        desk.call("list_loans", {"page": 1})["items"].clear()

    await play(bundle(), vandal)
    assert (await play(bundle(), "builtin/reference")).verdict.passed


@pytest.mark.parametrize(
    "agent", [lambda desk: 1 / 0, lambda desk: next(iter([])), lambda desk: sys.exit(3), lambda desk: object()]
)
async def test_its_exception_leaves_the_episode_unscored(agent):
    episode = await play(bundle(), agent)
    assert episode.verdict is None and "the agent <lambda> raised" in episode.unscored


async def test_an_agent_that_never_stops_is_stopped():
    def endless(desk):
        while True:
            desk.call("list_loans")

    assert (await play(bundle(), endless)).diagnosis.failure == "loop"


async def test_a_fault_or_a_pause_that_the_agent_swallows_is_still_no_score():
    def careless(desk):
        with suppress(Exception):
            desk.call(desk.tools[0]["function"]["name"], {"pump": "P1"} if len(desk.tools) == 2 else {})
        return {"total_cents": 0}

    def pause(request):
        raise Paused("waiting for a batch")

    broken = with_code(bundle(), tools="def list_loans(state):\n    return 1 / 0")
    assert (await play(broken, careless)).unscored.startswith("tools.py:")
    with pytest.raises(Paused):
        await play(imported(), careless, pause, world_model=SIMULATOR, judge=JUDGE)


def test_the_version_follows_the_values_that_it_was_made_with():
    def answering(total):
        return lambda desk: {"total_cents": total}

    assert version(answering(1)) == version(answering(1)) != version(answering(2))
    assert version(partial(max, 1)) != version(partial(max, 2))


def test_module_and_function_name_an_agent_whose_version_follows_its_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    source = "def total():\n    return {}\n\ndef work(desk):\n    return total()\n\nUNUSED = {}\n"
    for module, values in {"desk_a": (1, 1), "desk_b": (1, 2), "desk_c": (2, 1)}.items():
        (tmp_path / f"{module}.py").write_text(source.format(*values))
    assert version("desk_a:work") == version("desk_b:work") != version("desk_c:work")


@pytest.mark.parametrize("name", ["no_such_module:work", "json:no_such_function", "json:__name__", " "])
def test_a_name_that_leads_to_no_function_is_bad_input(name):
    with pytest.raises(InputError):
        resolve_agent(name, Settings())
