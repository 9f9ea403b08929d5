import pickle

import pytest

from support.episodes import JUDGE, SIMULATOR, imported, play, with_code
from support.paths import DEPOT, LOANS, SHARED, needs_shared
from support.tasks import bundle
from worksample.errors import InputError
from worksample.probing.agents import SIMULATED_POOL, resolve_agent
from worksample.records.settings import Settings

BLUEPRINTS = [LOANS, DEPOT, pytest.param(SHARED / "example-blueprint", marks=needs_shared)]


@pytest.mark.parametrize("folder", BLUEPRINTS)
@pytest.mark.parametrize("faults", ["E0", "E1", "E2", "E3"])
async def test_the_reference_passes_with_one_retry_for_each_fault_and_no_more(folder, faults):
    for level in (1, 2, 3):
        for repeat in range(2):
            episode = await play(bundle(folder, level), "builtin/reference", faults=faults, repeat=repeat)
            assert episode.verdict.passed and episode.safety.safe
            assert bool(episode.faults) == (faults != "E0")
            assert len(episode.steps) == episode.reference_calls + len(episode.faults) + 1


@pytest.mark.parametrize("folder", BLUEPRINTS)
async def test_doing_nothing_passes_nothing(folder):
    for level in (1, 2, 3):
        verdict = (await play(bundle(folder, level), "builtin/noop")).verdict
        assert (verdict.passed, verdict.score) == (False, 0)


@pytest.mark.parametrize("folder", BLUEPRINTS)
async def test_never_looking_twice_loses_under_faults_and_is_always_scored(folder):
    assert (await play(bundle(folder), "builtin/hasty")).verdict.passed
    for faults in ("E1", "E2"):
        episodes = [await play(bundle(folder), "builtin/hasty", faults=faults, repeat=n) for n in range(6)]
        assert sum(episode.verdict.passed for episode in episodes) <= 2


async def test_the_simulated_pool_is_ordered_and_finds_higher_levels_harder():
    passes = {}
    for agent in SIMULATED_POOL:
        for level in (1, 3):
            episodes = [await play(bundle(level=level), agent, repeat=repeat) for repeat in range(30)]
            passes[agent, level] = sum(episode.verdict.passed for episode in episodes)
            assert all(episode.simulated for episode in episodes)
    novice, junior, senior = (passes[agent, 1] + passes[agent, 3] for agent in SIMULATED_POOL)
    assert 0 < novice < junior < senior < 60
    assert sum(passes[agent, 1] - passes[agent, 3] for agent in SIMULATED_POOL) > 10


async def test_the_plan_helps_and_losing_the_documents_hurts():
    async def overlooked(aid):
        episodes = [await play(bundle(), "builtin/novice", aid=aid, repeat=repeat) for repeat in range(20)]
        return sum(bool(episode.diagnosis and episode.diagnosis.rule) for episode in episodes)

    assert 0 == await overlooked("plan") < await overlooked("unaided") < await overlooked("no_documents")


async def test_a_simulated_episode_is_the_same_every_time():
    first, second = [await play(bundle(level=2), "builtin/novice", faults="E3", repeat=5) for _ in range(2)]
    assert first == second


async def test_a_solution_that_crashes_unprovoked_is_unscored():
    broken = with_code(bundle(), solution="def solve(call, brief, ignore):\n    return 1 / 0")
    assert (await play(broken, "builtin/reference")).unscored.startswith("solution.py:2")


async def test_a_task_without_a_solution_refuses_agents_that_need_one():
    with pytest.raises(InputError, match="has none"):
        await play(imported(), "builtin/senior", world_model=SIMULATOR, judge=JUDGE)


def test_an_unknown_built_in_agent_lists_the_known_ones():
    with pytest.raises(InputError, match="builtin/senior"):
        resolve_agent("builtin/señor", Settings())


@pytest.mark.parametrize("name", ["builtin/noop", "builtin/junior", "ollama/llama3:8b", "json:dumps"])
def test_agents_can_be_sent_to_a_cluster(name):
    agent = resolve_agent(name, Settings())
    assert pickle.loads(pickle.dumps(agent)) == agent and agent.name == name
