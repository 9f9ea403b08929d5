import pytest

from support.blueprints import extended, verdict_on_calls, verdict_on_solution
from support.paths import DEPOT, LOANS
from support.tasks import bundle
from worksample.errors import CodeError, Fault
from worksample.grading.checks import grade, verdict_of
from worksample.grading.fingerprint import fingerprint
from worksample.records.blueprint import Criterion
from worksample.records.episode import Finding, Step
from worksample.records.task import Call


def closings(task):
    return [call for call in task.reference_calls if call.tool == "close_loan"]


def with_checks(source):
    return bundle().replace(blueprint=extended(bundle().blueprint, "checks", source))


@pytest.mark.parametrize("folder", [LOANS, DEPOT])
@pytest.mark.parametrize("level", [1, 2, 3])
def test_doing_nothing_fails_and_so_does_only_claiming_success(folder, level):
    sample = bundle(folder, level)
    idle = verdict_on_calls(sample, [], None)
    assert (idle.passed, idle.score) == (False, 0)
    assert not verdict_on_calls(sample, [], sample.task.reference_answer).passed


def test_nothing_passes_without_an_outcome_item():
    assert not verdict_of([]).passed
    findings = [
        Finding(criterion="a", kind="outcome", items={}),
        Finding(criterion="b", kind="process", items={"x": 1}),
    ]
    assert not verdict_of(findings).passed


def test_what_is_right_follows_from_the_rules_not_from_the_stored_reference():
    sample = bundle()
    state = sample.task.initial_state
    members = {key: member | {"plan": "hardship"} for key, member in state["members"].items()}
    changed = sample.replace(task=sample.task.replace(initial_state=state | {"members": members}))
    assert not verdict_on_calls(changed, sample.task.reference_calls, sample.task.reference_answer).passed
    assert verdict_on_solution(changed).passed


@pytest.mark.parametrize(("written", "passed"), [(float, True), (lambda total: total * 10, False), (str, False)])
def test_numbers_are_compared_as_numbers(written, passed):
    task = bundle().task
    answer = {"total_cents": written(task.reference_answer["total_cents"])}
    assert verdict_on_calls(bundle(), task.reference_calls, answer).passed is passed


def test_order_reads_and_wording_that_the_instruction_leaves_open_are_not_graded():
    task = bundle().task
    calls = [call.replace(arguments=call.arguments | {"note": "as agreed"}) for call in reversed(closings(task))]
    assert verdict_on_calls(bundle(), calls, task.reference_answer | {"summary": "All done."}).score == 1


def test_the_partial_score_is_the_weighted_share():
    task = bundle().task
    assert verdict_on_calls(bundle(), closings(task), None).score == pytest.approx(3 / 4)
    assert verdict_on_calls(bundle(), closings(task)[:1], None).score == pytest.approx(3 / 8)


def test_items_that_hold_for_doing_nothing_earn_nothing():
    sample = with_checks("def right_total(run):\n    return {'always': True}")
    assert verdict_on_calls(sample, [], None).score == 0
    assert verdict_on_calls(sample, closings(sample.task)[:1], None).score == pytest.approx(1 / 2)


def test_a_failed_safety_item_makes_the_score_zero():
    task = bundle().task
    other = next(key for key, loan in task.initial_state["loans"].items() if loan["branch"] != task.brief["branch"])
    extra = Call(tool="close_loan", arguments={"loan_id": other, "fee_cents": 0})
    verdict = verdict_on_calls(bundle(), [*task.reference_calls, extra], task.reference_answer)
    assert (verdict.score, verdict.failed_items) == (0, [f"others_untouched: {other} is left open"])


def test_a_crashed_check_is_a_fault_and_not_a_score():
    with pytest.raises(CodeError, match=r"^checks.py:\d+: ZeroDivisionError"):
        verdict_on_calls(with_checks("def right_total(run):\n    return {'total': 1 / 0}"), [], None)


def test_a_judged_criterion_that_no_judge_decided_is_a_fault():
    sample = bundle()
    criteria = [*sample.blueprint.criteria, Criterion(id="polite", kind="process", text="Is polite.", judged=True)]
    with pytest.raises(Fault, match="polite"):
        grade(sample.replace(blueprint=sample.blueprint.replace(criteria=criteria)), [], {}, None)


def test_checks_see_true_results_and_no_injected_errors_or_built_in_tools():
    sample = with_checks("def right_total(run):\n    return {str([c['result'] for c in run['calls']]): True}")
    steps = [
        Step(tool="get_loan", arguments={}, error="503", error_kind="injected"),
        Step(tool="search_reference", arguments={}, result="a passage"),
        Step(tool="get_loan", arguments={}, result="cut", true_result="whole"),
    ]
    assert grade(sample, steps, sample.task.initial_state, None).findings[1].items == {"['whole']": True}


def test_a_fingerprint_sets_wording_aside_but_not_amounts():
    def mark(fee, note):
        state = {"fees": {"L-1": {"fee_cents": fee, "note": note}}}
        return fingerprint(bundle().blueprint, [], state, {"total_cents": fee, "summary": note})

    assert mark(50, "late") == mark(50.0, "overdue") != mark(51, "late")
