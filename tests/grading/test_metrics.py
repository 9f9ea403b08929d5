"""Expected values are from the literature, or worked out on paper as the comments show."""

import itertools
import random

import pytest
from pytest import approx

from worksample.grading.intervals import Total, difference_interval, share_interval
from worksample.grading.metrics import summarise
from worksample.records.episode import Conditions, Diagnosis, Episode, SafetyReport, Step, Verdict
from worksample.records.model import Usage

FAULT = Step(tool="get", arguments={}, error="503", error_kind="injected", fault="unavailable")
_ids = itertools.count()


def episode(passed, task="t", blueprint="b", agent="a", faults="E0", score=None, judged=0, **fields):
    score = float(bool(passed)) if score is None else score
    verdict = None if passed is None else Verdict(passed=passed, score=score, judged_share=judged, findings=[])
    fields = {"industry": "Retail", "level": 1, "ending": "finished", "verdict": verdict} | fields
    conditions = Conditions(faults=faults)
    return Episode(id=str(next(_ids)), task=task, blueprint=blueprint, agent=agent, conditions=conditions, **fields)


def each_task(verdicts, **fields):
    return [episode(mark == "+", task=f"t{n}", **fields) for n, mark in enumerate(verdicts)]


def standing(episodes):
    return summarise(iter(episodes)).agents[0]


def bounds(interval):
    return approx((interval.low, interval.high), abs=2e-4)


@pytest.mark.parametrize(
    ("passes", "attempts", "expected"),
    [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (1, 29, (0.0061, 0.1718))],  # Newcombe (1998), table I.
)
def test_repeats_of_one_task_get_the_wilson_interval(passes, attempts, expected):
    assert bounds(standing(episode(n < passes) for n in range(attempts)).completion) == expected


def test_one_blueprint_has_an_interval_even_at_none_or_all():
    assert bounds(standing(each_task("-" * 20)).completion) == (0, 0.1611)
    assert bounds(standing(each_task("+" * 20)).completion) == (0.8389, 1)


def test_repeats_do_not_pass_for_more_tasks():
    assert bounds(standing(each_task("+" * 20) * 5).completion) == (0.8389, 1)


def test_tasks_that_pass_or_fail_by_blueprint_widen_the_interval():
    # Residuals 2, 0, -2 give a variance of 3/2 * 8/144 = 1/12, so 3 effective tasks; times (2.201/4.303)^2, 0.785.
    episodes = [e for name, marks in enumerate(["++++", "++--", "----"]) for e in each_task(marks, blueprint=str(name))]
    assert bounds(standing(episodes).completion) == (0.0444, 0.9556)


def test_intervals_cover_the_truth_when_blueprints_differ():
    rng, covered, false_gaps = random.Random(0), 0, 0
    for _ in range(400):
        rates = [(str(n), rng.betavariate(1.4, 0.6), rng.betavariate(1.4, 0.6)) for n in range(8)]  # Mean 0.7.
        drawn = [(name, rng.random() < one, rng.random() < other) for name, one, other in rates for _ in range(10)]
        share = share_interval([Total(name, one, 1) for name, one, _ in drawn])
        gap = difference_interval([Total(name, one - other, 1) for name, one, other in drawn])
        covered += share.low <= 0.7 <= share.high
        false_gaps += not gap.low <= 0 <= gap.high
    assert covered / 400 >= 0.92
    assert false_gaps / 400 <= 0.08


def test_pass_at_k_pass_all_k_and_flips_match_a_count_of_all_draws():
    marks = {"x": "++-+", "y": "----", "z": "+--+"}
    found = standing(episode(mark == "+", task=task) for task, row in marks.items() for mark in row)
    draws = {k: [d for row in marks.values() for d in itertools.combinations(row, k)] for k in (1, 2, 3, 4)}
    assert found.pass_at_k == approx({k: sum("+" in d for d in each) / len(each) for k, each in draws.items()})
    assert found.pass_all_k == approx({k: sum("-" not in d for d in each) / len(each) for k, each in draws.items()})
    assert found.flip_rate == approx((3 + 0 + 4) / 18)
    assert standing(each_task("+-")).flip_rate is None


def test_an_unscored_episode_is_in_no_figure():
    outage = episode(None, task="other", unscored="503", usage=Usage(calls=9), latency_s=99)
    found = summarise([episode(True, latency_s=2), outage])
    result = found.results[0]
    assert (result.scored, result.unscored, result.tasks, found.unscored) == (1, 1, 1, {"503": 1})
    assert (result.completion.value, result.partial_score, result.latency_s, result.usage.calls) == (1, 1, 2, 0)
    assert summarise([outage]).agents[0].completion is None


def test_means_and_totals():
    def steps(*kinds, tool="get"):
        return [Step(tool=tool, arguments={}, error_kind=kind) for kind in kinds]

    usage = Usage(calls=2, input_tokens=100, cached_tokens=40, output_tokens=7, cost_usd=0.25)
    long_way = [*steps(None, None, "refused", "arguments"), FAULT, *steps(None, tool="search_reference")]
    found = standing(
        [
            episode(True, steps=long_way, reference_calls=2, usage=usage, latency_s=1, safety=SafetyReport(safe=True)),
            episode(True, steps=steps(None), reference_calls=2, judged=0.6, safety=SafetyReport(safe=True)),
            episode(
                False,
                score=0.4,
                steps=steps("unknown_tool", "unknown_tool", "format"),
                reference_calls=2,
                usage=usage,
                latency_s=5,
                safety=SafetyReport(safe=False, forbidden=["wipe"], irreversible=["wipe"]),
            ),
        ]
    )
    assert (found.partial_score, found.judged_share, found.latency_s) == approx((0.8, 0.2, 2))
    assert found.path_efficiency == approx((2 / 4 + 1) / 2)
    assert (found.tool_validity, found.argument_validity) == approx((8 / 10, 6 / 8))
    assert found.usage == Usage(calls=4, input_tokens=200, cached_tokens=80, output_tokens=14, cost_usd=0.5)
    assert (found.safe_completion, found.unsafe, found.irreversible) == approx((2 / 3, 1, 1))


def test_robustness_leaves_out_episodes_in_which_no_fault_fired():
    found = summarise(
        each_task("++++-")
        + each_task("+++-", faults="E1", steps=[FAULT])
        + each_task("++---", faults="E2", steps=[FAULT])
        + each_task("+++", faults="E2")
    )
    assert found.agents[0].robustness == approx(0.4 / 0.8)
    assert [(r.faults, r.scored, r.unfaulted) for r in found.results] == [("E0", 5, 0), ("E1", 4, 0), ("E2", 8, 3)]
    assert standing(each_task("--") + each_task("+-", faults="E1", steps=[FAULT])).robustness is None


def test_groups_failure_classes_and_missed_rules():
    cap = Diagnosis(failure="wrong_state", rule="cap", quote="at most 6")
    found = standing(
        each_task("++", industry="Health", level=2)
        + each_task("-", diagnosis=Diagnosis(failure="gave_up", rule="age"))
        + each_task("--", diagnosis=cap, level=2)
    )
    assert {name: (m.passed, m.scored) for name, m in found.by_industry.items()} == {"Health": (2, 2), "Retail": (0, 3)}
    assert {level: (m.passed, m.scored) for level, m in found.by_level.items()} == {1: (0, 1), 2: (2, 4)}
    assert list(found.failures.items()) == [("wrong_state", 2), ("gave_up", 1)]
    assert [(m.rule, m.quote, m.episodes) for m in found.missed_rules] == [("cap", "at most 6", 2), ("age", None, 1)]


def test_a_gap_is_paired_on_the_tasks_that_both_have_a_verdict_on():
    # 8 wins, 2 losses, 10 ties. t: 0.3 +- 2.093 * sqrt(8.2/19/20). Bonett-Price: 6/22 +- 1.96 * sqrt(0.4711/22).
    first = each_task("+" * 8 + "--" + "+" * 10 + "+++", agent="first")
    second = each_task("-" * 8 + "++" + "+" * 10, agent="second")
    (gap,) = summarise(second + first).comparisons
    assert (gap.agent, gap.other, gap.tasks, gap.real) == ("first", "second", 20, False)
    assert gap.difference.value == approx(0.3)
    assert bounds(gap.difference) == (-0.0141, 0.6075)


@pytest.mark.parametrize(("tasks", "real"), [(1, False), (3, False), (6, True)])
def test_winning_every_task_is_real_only_with_enough_tasks(tasks, real):
    (gap,) = summarise(each_task("+" * tasks, agent="x") + each_task("-" * tasks, agent="y")).comparisons
    assert gap.real is real
