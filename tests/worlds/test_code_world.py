import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.blueprints import extended
from support.tasks import bundle
from worksample.records.base import digest
from worksample.worlds.arguments import BadArguments, checked
from worksample.worlds.changes import apply, diff
from worksample.worlds.code import CodeWorld

KEYS = st.sampled_from("abc")
VALUES = st.recursive(
    st.sampled_from([None, True, False, 0, 1, "", "x"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=5,
)


@pytest.fixture
def world():
    return CodeWorld(bundle().blueprint, bundle().task.initial_state)


def test_a_write_gets_an_integer_and_reports_its_change_without_touching_the_task(world):
    loan = next(iter(world.state["loans"]))
    step = world.call("close_loan", {"loan_id": loan, "fee_cents": 25.0})
    assert type(step.result["fee_cents"]) is int
    assert step.changes == [{"path": ["fees", loan], "after": {"fee_cents": 25, "note": ""}}]
    assert bundle().task.initial_state["fees"] == {}


def test_a_refusal_rolls_the_state_back():
    source = "def close_loan(state, **arguments):\n    state['fees']['half'] = 1\n    raise ValueError('not today')"
    world = CodeWorld(extended(bundle().blueprint, "tools", source), {"fees": {}})
    step = world.call("close_loan", {"loan_id": "L-1", "fee_cents": 1})
    assert (step.error, step.error_kind, world.state) == ("not today", "refused", {"fees": {}})


@pytest.mark.parametrize(
    ("tool", "arguments", "kind"),
    [
        ("_get", {}, "unknown_tool"),
        ("ask_user", {"question": "Well?"}, "unknown_tool"),
        ("list_loans", {"state": {}}, "arguments"),
        ("list_loans", {"page": "1"}, "arguments"),
        ("list_loans", {"page": True}, "arguments"),
        ("list_loans", {"page": 1.5}, "arguments"),
        ("list_loans", [1], "arguments"),
        ("get_loan", {}, "arguments"),
    ],
)
def test_a_bad_call_is_the_agents_error(world, tool, arguments, kind):
    assert world.call(tool, arguments).error_kind == kind


def test_a_number_that_json_lacks_is_refused():
    with pytest.raises(BadArguments):
        checked({"properties": {"kg": {"type": "number"}}}, {"kg": float("inf")})


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.dictionaries(KEYS, VALUES), st.dictionaries(KEYS, VALUES))
def test_applying_a_diff_gives_the_later_state(before, after):
    assert digest(apply(before, diff(before, after))) == digest(after)


def test_one_becoming_true_is_a_change():
    assert diff({"a": {"b": 1}}, {"a": {"b": True}}) == [{"path": ["a", "b"], "before": 1, "after": True}]


def test_a_change_to_a_missing_place_is_an_error():
    with pytest.raises(ValueError, match="no place"):
        apply({}, [{"path": ["fees", "L-1"], "after": 1}])
