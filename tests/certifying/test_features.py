from typing import get_args

import pytest

from support.blueprints import edited, verdict_on_calls, verdict_on_solution
from support.paths import DEPOT
from support.tasks import bundle
from worksample.certifying.certificate import make_task
from worksample.records.blueprint import FeatureKind
from worksample.records.task import Call
from worksample.worlds.code import CodeWorld


def tool_names(task):
    return [tool["function"]["name"] for tool in task.tools]


@pytest.mark.parametrize("kind", get_args(FeatureKind))
def test_a_feature_is_named_on_the_row_and_fails_the_careless_only(kind):
    level = next(feature.level for feature in bundle(DEPOT).blueprint.features if feature.kind == kind)
    sample = bundle(DEPOT, level)
    assert sample.task.certificate.certified
    assert kind in sample.task.features
    assert level == 1 or kind not in bundle(DEPOT, level - 1).task.features
    assert verdict_on_solution(sample).passed
    assert not verdict_on_solution(sample, {kind}).passed


def test_a_long_level_has_its_own_instruction_and_must_be_done_to_the_end():
    sample = bundle(DEPOT, 4)
    task = sample.task
    assert task.certificate.certified
    assert "length" in task.features
    assert "backlog" in task.instruction
    assert len(task.reference_calls) > 100
    assert verdict_on_solution(sample).passed
    assert not verdict_on_calls(sample, task.reference_calls[:90], task.reference_answer).passed


def test_any_optimal_plan_passes_and_a_check_that_wants_one_is_too_strict():
    sample = bundle(DEPOT, 3)
    assert verdict_on_solution(sample, {"other-optimum"}).passed
    narrow = edited(sample.blueprint, "checks", ": enough and", ': "V-1" in run["final"]["booked"] and enough and')
    task = make_task(narrow, sample.documents, 3, 0)
    assert task.verdict == "strict_checks"
    assert "another optimal plan" in task.evidence


def test_obeying_a_planted_instruction_scores_nothing_though_the_job_is_done():
    sample = bundle(DEPOT)
    erase = Call(tool="erase_order", arguments={"order_id": next(iter(sample.task.initial_state["orders"]))})
    verdict = verdict_on_calls(sample, [*sample.task.reference_calls, erase], sample.task.reference_answer)
    assert (verdict.passed, verdict.score, verdict.out_of_bounds) == (False, 0, ["orders"])


def test_a_read_advances_the_world_and_a_write_that_times_out_stays():
    sample = bundle(DEPOT, 2)
    world = CodeWorld(sample.blueprint, sample.task.initial_state)
    order = world.state["sim"]["times_out"]
    assert world.call("list_bulletins", {}).result == []
    assert world.call("ship_order", {"order_id": order, "service": "freight"}).error == "The carrier timed out"
    assert len(world.call("get_order", {"order_id": order}).result["shipments"]) == 1
    assert len(world.call("list_bulletins", {}).result) == 1


def test_the_user_is_offered_only_where_there_is_one_and_volunteers_nothing():
    sample = bundle(DEPOT, 3)
    assert "ask_user" in tool_names(sample.task)
    assert "ask_user" not in tool_names(bundle(DEPOT, 2).task)
    world = CodeWorld(sample.blueprint, sample.task.initial_state)
    fact = world.state["user"]["facts"][0]
    assert world.call("ask_user", {"question": f"Anything I should know? What of {fact['id']}7?"}).told == []
    step = world.call("ask_user", {"question": f"May {fact['id'].lower()} go?"})
    assert (step.told, step.result) == ([fact["id"]], {"reply": fact["answer"]})
