from functools import partial
from random import Random

import pytest

from worksample.errors import Fault, Paused
from worksample.filtering.policy import load_policy
from worksample.filtering.verdicts import verdict_on
from worksample.probing.sequential import Prober
from worksample.probing.sheets import Sheet


def blank(levels=1, seeds=1, blueprints=("a",)):
    places = [(name, level + 1, seed) for name in blueprints for level in range(levels) for seed in range(seeds)]
    return [Sheet(f"{name}-{level}-{seed}", name, level) for name, level, seed in places]


async def probe(sheets, passes, pool=("x", "y"), asked=None, without_documents=False, concurrency=3, **policy):
    """The episodes asked for. `passes(sheet, agent, aid, repeat)` plays the agents."""
    asked = [] if asked is None else asked

    async def attempt(sheet, *episode):
        asked.append((sheet.task, *episode))
        return passes(sheet, *episode), 0.0

    prober = Prober(pool, load_policy("default").replace(**policy), without_documents, concurrency)
    await prober.probe([(sheet, partial(attempt, sheet)) for sheet in sheets], sheets)
    return asked


def by_chance(sheet, agent, aid, repeat):
    chance = Random(sheet.blueprint + str(sheet.level) + agent).choice([0, 0.1, 0.5, 0.9])
    return Random(f"{sheet.task}{agent}{aid}{repeat}").random() < chance


@pytest.mark.parametrize(
    ("passes", "verdict", "episodes"),
    [
        (lambda sheet, agent, aid, repeat: agent == "x", "kept", 2),
        (lambda sheet, agent, aid, repeat: repeat < 2, "kept", 6),
        (lambda sheet, agent, aid, repeat: True, "trivial", 8),
        (lambda sheet, agent, aid, repeat: aid == "plan", "frontier", 10),
        (lambda sheet, agent, aid, repeat: False, "unsolvable", 16),
    ],
)
async def test_probing_stops_when_the_verdict_is_settled(passes, verdict, episodes):
    sheets = blank()
    assert len(await probe(sheets, passes)) == episodes
    assert verdict_on(sheets[0]).verdict == verdict


@pytest.mark.parametrize(("pool", "episodes", "seeds"), [("x", 8, 5), ("xyz", 9, 3), ("stuvwxyz", 24, 3)])
async def test_an_unbeaten_top_level_makes_the_rest_trivial_unprobed(pool, episodes, seeds):
    sheets = blank(levels=3, seeds=5)
    asked = await probe(sheets, lambda *_: True, pool=list(pool))
    assert len(asked) == episodes
    assert {task for task, *_ in asked} == {f"a-3-{seed}" for seed in range(seeds)}
    assert {verdict_on(sheet).verdict for sheet in sheets} == {"trivial"}
    assert "by inference" in verdict_on(sheets[0]).evidence


async def test_one_failure_on_the_top_level_has_every_task_probed():
    sheets = blank(levels=2, seeds=5)
    await probe(sheets, lambda sheet, agent, aid, repeat: (sheet.task, agent) != ("a-2-3", "y"))
    assert all(sheet.marks and not sheet.inferred for sheet in sheets)


async def test_nothing_is_inferred_from_a_single_seed():
    sheets = blank(levels=2)
    await probe(sheets, lambda *_: True)
    assert [sheet.tally() for sheet in sheets] == [(8, 8), (8, 8)]


async def test_only_an_agent_that_failed_a_sibling_gets_a_second_look():
    sheets = blank(seeds=2)
    await probe(sheets, lambda sheet, agent, aid, repeat: (sheet.task, agent) != ("a-1-0", "y"))
    assert [sheets[1].tally(agent=agent).attempts for agent in "xy"] == [4, 8]


async def test_a_larger_pool_needs_no_new_episode_of_the_smaller_on_measured_blueprints():
    def sheets():
        return blank(levels=3, seeds=5, blueprints="abcdefghijklmnopqrst")

    first = sheets()
    before, after = await probe(first, by_chance), await probe(sheets(), by_chance, pool=("x", "y", "z"))
    never_measured = {sheet.blueprint for sheet in first if sheet.inferred}
    assert {agent for task, agent, *_ in set(after) - set(before) if task[0] not in never_measured} == {"z"}


async def test_probed_sheets_need_nothing_more_and_concurrency_changes_nothing():
    first, second = (blank(levels=3, seeds=5, blueprints="abcdefghij") for _ in range(2))
    asked = await probe(first, by_chance, concurrency=1, fresh_attempts=1)
    assert sorted(asked) == sorted(await probe(second[::-1], by_chance, concurrency=50, fresh_attempts=1))
    assert await probe(first, by_chance, fresh_attempts=1) == []


async def test_an_unscored_episode_is_not_a_fail_and_infers_nothing():
    def passes(sheet, agent, aid, repeat):
        if (sheet.task, agent) == ("a-2-0", "y"):
            raise Fault("outage")
        return True

    sheets = blank(levels=2, seeds=5)
    await probe(sheets, passes)
    assert not any(sheet.tally().fails or sheet.inferred for sheet in sheets)
    assert [sheet.task for sheet in sheets if verdict_on(sheet).verdict == "unscored"] == ["a-2-0"]


async def test_a_pause_holds_back_only_its_own_blueprint():
    def passes(sheet, agent, aid, repeat):
        if sheet.blueprint == "a":
            raise Paused("waiting")
        return aid == "plan"

    sheets, asked = blank(levels=2, seeds=4, blueprints="ab"), []
    with pytest.raises(Paused):
        await probe(sheets, passes, asked=asked)
    assert sum(task.startswith("a") for task, *_ in asked) == 8
    assert {verdict_on(sheet).verdict for sheet in sheets if sheet.blueprint == "b"} == {"frontier"}


async def test_fresh_attempts_and_the_probe_without_documents_follow_the_verdict():
    sheets = blank()
    await probe(sheets, lambda sheet, agent, *_: agent == "x", without_documents=True, fresh_attempts=2)
    kinds = [(mark.aid, mark.phase) for mark in sheets[0].marks if mark.agent == "x"]
    assert kinds == [("unaided", "screen"), ("unaided", "fresh"), ("unaided", "fresh"), ("no_documents", "fresh")]
