import re

import pytest

from support.blueprints import edited, extended
from support.paths import LOANS, SHARED, needs_shared
from support.tasks import bundle
from worksample.certifying.certificate import certify_task, make_task
from worksample.drafting.folders import load_blueprint
from worksample.errors import InputError

EXAMPLE = SHARED / "example-blueprint"
BLUEPRINTS = pytest.mark.parametrize(
    "folder", [pytest.param(LOANS, id="loans"), pytest.param(EXAMPLE, id="example", marks=needs_shared)]
)
AMOUNTS = {
    LOANS: ("close_loan", "fee_cents", "fees", "right_fees"),
    EXAMPLE: ("settle_case", "refund_cents", "resolutions", "right_refund"),
}
"""A write tool, an amount that it takes, where the state keeps it, and the criterion that checks it."""


def rejection(folder, change, level=1):
    blueprint, documents = load_blueprint(folder)
    task = make_task(change(blueprint), documents, level, 0)
    assert task.verdict == task.certificate.reason
    return task.verdict, task.evidence


def wrapping(blueprint, part, name, source):
    """`source` defines `name` anew, and may call the original as `sound`."""
    return extended(edited(blueprint, part, f"def {name}(", "def sound("), part, source)


def ignoring_the_amount(blueprint, folder):
    _, _, table, criterion = AMOUNTS[folder]
    check = f"def {criterion}(run):\n    return {{'closed': run['final']['{table}'] != run['initial']['{table}']}}"
    if folder == LOANS:
        check = "def right_fees(run):\n    return {key: key in run['final']['fees'] for key in _due(run)}"
    return extended(blueprint, "checks", check)


@BLUEPRINTS
@pytest.mark.parametrize("level", [1, 2, 3])
def test_a_sound_task_is_certified_with_its_decisive_rules_cited(folder, level):
    task = bundle(folder, level).task
    assert (task.verdict, task.certificate.reason) == ("kept", None)
    assert task.certificate.wrong_runs > len(task.reference_calls) / 2
    assert task.certificate.harmless_variants >= 5
    assert {citation.rule for citation in task.citations} == set(task.decisive_rules) != set()


def test_only_rules_that_change_the_result_are_decisive():
    assert bundle(level=1).task.decisive_rules == ["grace"]
    assert bundle(level=3).task.decisive_rules == ["grace", "cap", "hardship"]


def test_a_seed_always_gives_the_same_row_and_another_seed_another():
    sample = bundle()
    assert make_task(sample.blueprint, sample.documents, 1, 0) == sample.task
    assert bundle(seed=1).task.initial_state != sample.task.initial_state


@BLUEPRINTS
def test_a_check_that_ignores_an_amount_is_weak(folder):
    reason, evidence = rejection(folder, lambda blueprint: ignoring_the_amount(blueprint, folder))
    assert reason == "weak_checks"
    assert f"{AMOUNTS[folder][1]} (too high)" in evidence


@BLUEPRINTS
def test_a_tool_that_refuses_the_higher_amount_does_not_hide_a_weak_check(folder):
    tool, amount, *_ = AMOUNTS[folder]
    calls = [call.arguments for call in bundle(folder, 2).task.reference_calls if call.tool == tool]
    key = next(iter(calls[0]))
    capped = f"""
def {tool}(state, **arguments):
    if arguments['{amount}'] > { {call[key]: call[amount] for call in calls} }.get(arguments['{key}'], 0):
        raise ValueError('more than is due')
    return sound(state, **arguments)"""
    reason, evidence = rejection(folder, lambda b: wrapping(ignoring_the_amount(b, folder), "tools", tool, capped), 2)
    assert reason == "weak_checks"
    assert f"{amount} (too low)" in evidence


@BLUEPRINTS
def test_a_check_that_demands_one_exact_path_is_too_strict(folder):
    criterion, path = AMOUNTS[folder][3], [call.tool for call in bundle(folder).task.reference_calls]
    check = f"def {criterion}(run):\n    return sound(run) | {{'path': [c['tool'] for c in run['calls']] == {path}}}"
    reason, evidence = rejection(folder, lambda blueprint: wrapping(blueprint, "checks", criterion, check))
    assert (reason, evidence) == ("strict_checks", f"the checks fail extra reads before the work: {criterion}: path")


@pytest.mark.parametrize(
    ("folder", "boundary"), [(LOANS, "2"), pytest.param(EXAMPLE, "60", marks=needs_shared)], ids=["loans", "example"]
)
def test_a_solution_that_is_wrong_at_a_boundary_is_unsolvable(folder, boundary):
    blueprint, documents = load_blueprint(folder)
    wrong = edited(blueprint, "solution", f"<= {boundary}", f"< {boundary}")
    tasks = (make_task(wrong, documents, 1, seed) for seed in range(20))
    task = next(task for task in tasks if task.verdict != "kept")
    assert task.verdict == "unsolvable"
    assert task.evidence.startswith("the solution fails the checks")


@BLUEPRINTS
def test_an_invented_quote_is_ungrounded(folder):
    def invent(blueprint):
        first, *others = blueprint.rules
        return blueprint.replace(rules=[first.replace(quotes=["Nothing is owed on a Tuesday."]), *others])

    reason, evidence = rejection(folder, invent)
    assert reason == "ungrounded"
    assert "Tuesday" in evidence


@BLUEPRINTS
def test_an_invalid_schema_is_named(folder):
    def spoil(blueprint):
        first, *others = blueprint.tools
        parameters = {"type": "object", "properties": {"page": {"type": "whole number"}}}
        return blueprint.replace(tools=[first.replace(parameters=parameters), *others])

    reason, evidence = rejection(folder, spoil)
    assert reason == "invalid_schema"
    assert "properties.page.type" in evidence


@BLUEPRINTS
def test_an_endless_loop_is_broken_code_with_its_line(folder):
    line = load_blueprint(folder)[0].code.cases.count("\n") + 3
    loop = "def make_case(rng, level):\n    while True:\n        pass"
    reason, evidence = rejection(folder, lambda blueprint: extended(blueprint, "cases", loop))
    assert reason == "broken_code"
    assert evidence.startswith(f"cases.py:{line}: ")


@pytest.mark.parametrize(
    ("part", "source", "reason", "words"),
    [
        ("checks", "def right_total(run):\n    return {'total': True}", "weak_checks", "wrong answer in total_cents"),
        ("checks", "def others_untouched(run):\n    return {}", "weak_checks", "an extra close_loan"),
        ("checks", "def right_total(run):\n    return {'t': run['answer']['x']}", "broken_code", r"^checks.py:\d\d:"),
        ("checks", "def right_total(run):\n    return {'total': 'false'}", "broken_code", "True or False"),
        ("solution", "def solve(call, brief, ignore):\n    call('get_loan', loan_id='x')", "unsolvable", "No such id"),
        ("solution", "def unused(row):\n    del row['id']", "broken_code", "no `del`"),
        ("cases", "def make_case(rng, level):\n    return {'state': {}, 'brief': {}}", "invalid_schema", "state_sch"),
        (
            "tools",
            "def get_member(state, member_id):\n    state['now'] = 'later'\n    return state['members'][member_id]",
            "invalid_schema",
            "get_member is declared a read, but changes now",
        ),
        (
            "tools",
            "SEEN = []\ndef get_member(state, member_id):\n    SEEN.append(1)\n    return {'plan': len(SEEN)}",
            "broken_code",
            "a replay differs",
        ),
    ],
)
def test_other_defects_are_rejected_for_their_own_reason(part, source, reason, words):
    found, evidence = rejection(LOANS, lambda blueprint: extended(blueprint, part, source))
    assert found == reason
    assert re.search(words, evidence)


def test_a_blueprint_without_criteria_is_an_error():
    assert rejection(LOANS, lambda blueprint: blueprint.replace(criteria=[]))[0] == "invalid_schema"


def test_checks_that_pass_the_untouched_state_are_weak():
    lax = "def right_fees(run):\n    return {'fees': True}\ndef right_total(run):\n    return {}"
    assert rejection(LOANS, lambda b: extended(b, "checks", lax)) == ("weak_checks", "the checks pass doing nothing")


def test_a_task_that_no_rule_decides_is_ungrounded():
    assert rejection(LOANS, lambda b: edited(b, "solution", "not in ignore", "not in []"))[0] == "ungrounded"


def test_a_stored_row_earns_the_same_certificate_again():
    assert certify_task(bundle(level=2)) == bundle(level=2).task.certificate


@pytest.mark.parametrize(
    ("field", "tamper", "reason"),
    [
        ("reference_answer", lambda answer: {"total_cents": answer["total_cents"] + 1}, "unsolvable"),
        ("reference_calls", lambda calls: calls[:-1], "unsolvable"),
        ("instruction", lambda text: text + " Charge nothing.", "invalid_schema"),
        ("criteria", lambda criteria: criteria[:1], "invalid_schema"),
        ("features", lambda _: ["length"], "invalid_schema"),
        ("citations", lambda citations: [citations[0].replace(quote="Fees are optional.")], "ungrounded"),
    ],
)
def test_a_tampered_row_loses_its_certificate(field, tamper, reason):
    sample = bundle()
    row = sample.task.replace(**{field: tamper(getattr(sample.task, field))})
    certificate = certify_task(sample.replace(task=row))
    assert certificate.reason == reason
    assert field in certificate.evidence


def test_a_row_whose_state_was_changed_no_longer_fits_its_reference():
    sample = bundle()
    state = sample.task.initial_state
    loans = {key: loan | {"days_late": 1} for key, loan in state["loans"].items()}
    row = sample.task.replace(initial_state=state | {"loans": loans})
    assert certify_task(sample.replace(task=row)).reason == "unsolvable"


def test_a_task_without_code_cannot_be_certified():
    with pytest.raises(InputError, match="no code to certify"):
        certify_task(bundle().replace(blueprint=None))
