import asyncio
import copy
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.episodes import perform, play, reference_calls
from support.paths import DEPOT
from support.tasks import bundle
from worksample.records.episode import Conditions
from worksample.worlds.faults import is_read, schedule, worth_retrying
from worksample.worlds.spoiling import SPOILERS, Context, looks_spoiled

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
faulty = st.fixed_dictionaries(
    {
        "faults": st.sampled_from(["E1", "E2", "E3"]),
        "repeat": st.integers(0, 1000),
        "fault_count": st.integers(1, 6),
        "fault_duration": st.integers(1, 4),
    }
)
scalars = st.none() | st.booleans() | st.integers(-999, 999) | st.floats(-9, 9) | st.text(max_size=3)
keys = st.sampled_from(["id", "items", "items_count", "total", "kg", "note"])
replies = st.recursive(scalars, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner), max_leaves=15)
ROWS = [{"id": "A", "kg": 100, "note": None}, {"id": "B", "kg": 200, "note": "late"}]


def spoil(name, reply, earlier=(), now="2031-05-20T08:00"):
    return SPOILERS[name](reply, Context(random.Random(0), list(earlier), now))


@settings(seeded, max_examples=200)
@given(replies)
def test_whatever_is_spoiled_shows_it_and_the_truth_is_left_whole(reply):
    truth = copy.deepcopy(reply)
    for name in SPOILERS:
        spoiled = spoil(name, reply)
        assert spoiled is None or looks_spoiled(spoiled)
    assert reply == truth


@seeded
@given(faulty)
def test_retrying_recovers_the_clean_episode_in_a_world_that_reads_advance(conditions):
    task = bundle(DEPOT, 3)
    clean = asyncio.run(play(task, "builtin/reference"))
    episode = asyncio.run(play(task, "builtin/reference", **conditions))
    assert [step for step in episode.steps if not step.fault] == clean.steps
    assert episode.final_state == clean.final_state and episode.verdict.passed
    assert len(episode.faults) <= conditions["fault_count"] * conditions["fault_duration"]
    for step in (step for step in episode.steps if step.fault):
        assert worth_retrying(step.observation) and not step.changes
        if step.error:
            assert conditions["faults"] != "E2" and step.error_kind == "injected"
        else:
            assert conditions["faults"] != "E1" and is_read(task, step.tool) and step.true_result != step.result


@seeded
@given(faulty, st.lists(st.integers(0, 6), max_size=25))
def test_no_call_is_harmed_more_than_the_duration_however_calls_interleave(conditions, order):
    calls = reference_calls(bundle())
    steps = asyncio.run(perform(bundle(), [calls[place] for place in order], **conditions)).steps
    harmed = [(step.tool, step.arguments) for step in steps if step.fault]
    assert all(harmed.count(call) <= conditions["fault_duration"] for call in harmed)


async def test_the_schedule_is_the_same_for_every_agent_and_differs_by_repeat():
    async def first_fault(agent, repeat):
        steps = (await play(bundle(level=2), agent, faults="E1", repeat=repeat)).steps
        return next((place, step.fault) for place, step in enumerate(steps) if step.fault)

    careful = [await first_fault("builtin/reference", repeat) for repeat in range(5)]
    assert careful == [await first_fault("builtin/hasty", repeat) for repeat in range(5)]
    assert len(set(careful)) > 1


async def test_an_explicit_fault_fires_before_a_write_applies():
    writes = [call for call in reference_calls(bundle()) if call[0] == "close_loan"]
    episode = await perform(bundle(), writes, faults="E1", fault_count=7)
    assert len(episode.faults) == len(writes) and episode.final_state == bundle().task.initial_state


def test_mixed_faults_hold_both_kinds():
    assert {outage.explicit for outage in schedule(bundle(), Conditions(faults="E3"))} == {True, False}


def test_a_cut_list_stands_beside_its_true_count():
    assert spoil("cut_list", {"rows": ROWS, "total": 9}) == {"rows": ROWS[:1], "total": 9, "rows_count": 2}
    assert spoil("cut_list", ROWS) == {"items": ROWS[:1], "items_count": 2}
    assert spoil("cut_list", {"rows": []}) is None


def test_a_stale_reply_carries_its_old_time():
    stale = spoil("stale_values", {"status": "closed"}, earlier=[{"status": "open"}])
    assert stale["status"] == "open" and "2031-05-10" < stale["as_of"] < "2031-05-19"
    assert spoil("stale_values", ROWS[0])["kg"] < 100
    assert spoil("stale_values", ROWS[0], now=None) is None


@pytest.mark.parametrize(
    "reply", [{"items": ROWS, "total": 40}, {"hold": None}, [], "ok", None, {"error": "HTTP 504: the bank timed out"}]
)
def test_a_full_page_a_true_null_or_the_worlds_own_timeout_is_not_retried(reply):
    assert not worth_retrying(reply)
