import runpy

import pytest

from support.paths import ROOT
from worksample.probing.fitting import fit
from worksample.probing.sheets import Mark, Sheet


def sheet(task, level=1, **results):
    """`weak="01"` is a fail and then a pass."""
    marks = [
        Mark("unaided", agent, repeat, "screen", result == "1", float(result))
        for agent, own in results.items()
        for repeat, result in enumerate(own)
    ]
    return Sheet(task, "blueprint", level, marks)


def test_a_pool_of_one_gets_intervals_and_no_ability():
    estimates = fit([sheet("few", only="10"), sheet("many", only="10" * 20)])
    few, many = estimates.pass_rates.values()
    assert few.low < many.low < 0.5 < many.high < few.high
    assert not estimates.abilities and not estimates.difficulties


def test_equal_marks_are_harder_on_a_level_that_is_mostly_failed():
    easy = [sheet(f"easy-{n}", 1, weak="1", strong="1") for n in range(6)]
    hard = [sheet(f"hard-{n}", 2, weak="0", strong="0") for n in range(6)]
    twins = [sheet(f"twin-{level}", level, weak="0", strong="1") for level in (1, 2)]
    estimates = fit(easy + hard + twins)
    assert estimates.difficulties["twin-2"].value > estimates.difficulties["twin-1"].value + 1
    assert estimates == fit((easy + hard + twins)[::-1])


@pytest.mark.parametrize(("weak", "strong"), [("0", "1"), ("1111", "1111"), ("0000", "0000")])
@pytest.mark.parametrize("tasks", [1, 200])
def test_extreme_pools_get_finite_ordered_intervals(weak, strong, tasks):
    estimates = fit([sheet(str(n), weak=weak, strong=strong) for n in range(tasks)])
    for interval in [*estimates.abilities.values(), *estimates.difficulties.values(), *estimates.pass_rates.values()]:
        assert -20 < interval.low <= interval.value <= interval.high < 20


def test_tasks_without_a_scored_episode_get_no_estimate():
    assert not fit([sheet("unprobed")]).pass_rates


@pytest.mark.parametrize("pool", ["three", "five"])
def test_the_simulation_recovers_the_truth_with_half_the_episodes(pool):
    benchmark = runpy.run_path(str(ROOT / "benchmarks" / "calibration.py"))
    measured = benchmark["measure"](benchmark["POOLS"][pool], runs=3)
    for intervals in ("pass rates", "pass rates of kept tasks", "difficulties"):
        assert 0.85 <= measured[f"coverage: {intervals}"] <= 0.95
    assert abs(measured["bias: pass rates of kept tasks"]) < 0.02
    assert measured["runs with abilities in order"] == 1
    assert measured["episodes, of the fixed plan's"] <= 0.5
    assert measured["same verdict as a fixed plan"] > measured["the same, for a second fixed plan"] - 0.015
