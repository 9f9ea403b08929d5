"""An evaluation in the terminal: who is ahead, whether the gap is real, and how each agent breaks."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from textwrap import shorten

from worksample.cli.terminal import print_table, say
from worksample.records.evaluation import (
    Comparison,
    Evaluation,
    Forecast,
    Interval,
    Regrading,
    Result,
    SimulatorFidelity,
    Standing,
)
from worksample.records.model import Usage

_SHOWN = 3


def print_evaluation(evaluation: Evaluation) -> None:
    _print_leaderboard(evaluation.agents)
    if any(result.faults != "E0" for result in evaluation.results):
        _print_fault_modes(evaluation)
    _print_gaps(evaluation)
    for agent in evaluation.agents:
        _print_failures(agent)
    say()
    for caveat in _caveats(evaluation):
        say(caveat)
    _print_reasons("Unscored, and left out of every figure; the same command retries them", evaluation.unscored)
    if (spent := sum(evaluation.usage.values(), Usage())).calls:
        say(f"Spent in this folder: {_cost(spent, 1)} on {spent.calls} model calls.")
    say(f"Report: {Path(evaluation.folder) / 'report.html'}")


def _print_reasons(heading: str, reasons: Mapping[str, int]) -> None:
    if reasons:
        say(f"{heading} ({sum(reasons.values())}):")
    for reason, count in Counter(reasons).most_common(_SHOWN):
        say(f"  {count} x {shorten(reason, 300)}")


def print_forecast(forecast: Forecast) -> None:
    say(f"Dry run: {forecast.episodes} episodes, of which {forecast.scored} have a verdict already.")
    unpriced = f", not counting {', '.join(forecast.unpriced)} (price unknown)" if forecast.unpriced else ""
    say(f"The rest would take about {forecast.model_calls} model calls and ${forecast.cost_usd:.2f}{unpriced}.")


def print_regrading(result: Regrading) -> None:
    say(f"Regraded {result.regraded} episodes, and {len(result.flipped)} flipped.")
    if result.flipped:
        rows = [
            (flip.agent, flip.task, "fail -> pass" if flip.passed else "pass -> fail", "; ".join(flip.failed_items[:2]))
            for flip in result.flipped
        ]
        print_table(("agent", "task", "verdict", "on"), rows)
    _print_reasons("Not regraded, and left as they were", result.left)
    say()
    print_evaluation(result.evaluation)


def print_fidelity(result: SimulatorFidelity) -> None:
    if tasks := len(result.tasks):
        say(f"Fidelity of {result.world_model}: {_percent(result.fidelity)}")
        say(f"  {result.equal_observations} of {result.calls} reference calls got the same reply as from the code")
        say(f"  {result.equal_states} of {tasks} tasks ended in the same state")
        say(f"  {result.equal_verdicts} of {tasks} tasks got the same verdict")
    _print_reasons("Unmeasured tasks; the same command retries them", Counter(result.unscored.values()))
    say(f"Each difference is in {result.file}")


def _print_leaderboard(agents: list[Standing]) -> None:
    k = max(len(agent.pass_all_k) for agent in agents)
    rows = [_row(agent, k) for agent in agents]
    header = [name for name in rows[0] if any(row[name] != "-" for row in rows)]
    print_table(header, [[row[name] for name in header] for row in rows])


def _row(agent: Standing, k: int) -> dict[str, str]:
    repeated = {f"pass^{k}": _percent(agent.pass_all_k.get(k)), "flips": _percent(agent.flip_rate)} if k > 1 else {}
    return {
        "agent": agent.agent + (" (simulated)" if agent.simulated else ""),
        "passed": f"{agent.passed}/{agent.scored}",
        "completion (95% interval)": _interval(agent.completion),
        "partial": _percent(agent.partial_score),
        **repeated,
        "unscored": str(agent.unscored or "-"),
        "cost/episode": _cost(agent.usage, agent.scored) if agent.usage.calls else "-",
        "latency": f"{agent.latency_s:.1f} s" if agent.latency_s else "-",
    }


def _print_fault_modes(evaluation: Evaluation) -> None:
    modes = sorted({result.faults for result in evaluation.results})
    shares = {(result.agent, result.faults): _share(result) for result in evaluation.results}
    rows = [
        (a.agent, *(shares.get((a.agent, mode), "-") for mode in modes), _ratio(a.robustness))
        for a in evaluation.agents
    ]
    say()
    print_table(("by fault mode", *modes, "robustness"), rows)
    if unfaulted := sum(result.unfaulted for result in evaluation.results):
        say(f"Left out of this table: {unfaulted} episodes in which no fault fired.")


def _print_gaps(evaluation: Evaluation) -> None:
    """Each agent against the next. results.json has every pair."""
    neighbours = set(pairwise(agent.agent for agent in evaluation.agents))
    if gaps := [gap for gap in evaluation.comparisons if (gap.agent, gap.other) in neighbours]:
        say()
    for gap in gaps:
        say(_gap(gap))


def _gap(gap: Comparison) -> str:
    value, low, high = (round(100 * each) for each in (gap.difference.value, gap.difference.low, gap.difference.high))
    finding = "the gap is real" if gap.real else "could be chance"
    return f"{gap.agent} against {gap.other}: {value:+} points ({low:+} to {high:+}) on {gap.tasks} tasks; {finding}."


def _print_failures(agent: Standing) -> None:
    if agent.failures:
        classes = ", ".join(f"{count} {name.replace('_', ' ')}" for name, count in agent.failures.items())
        say(f"\nHow {agent.agent} fails: {classes}")
    for missed in agent.missed_rules[:_SHOWN]:
        quote = f': "{shorten(missed.quote, 120, placeholder="...")}"' if missed.quote else ""
        say(f"  {missed.episodes} x overlooked {missed.rule} in {missed.blueprint}{quote}")
    if agent.unsafe:
        say(f"  {agent.agent} took a forbidden or out-of-scope action in {agent.unsafe} of {agent.scored} episodes")


def _caveats(evaluation: Evaluation) -> list[str]:
    simulators = ", ".join(world for world in evaluation.worlds if world != "code")
    judged = max((agent.judged_share or 0 for agent in evaluation.agents), default=0)
    blueprints = max((agent.blueprints for agent in evaluation.agents), default=0)
    caveats = {
        "Simulated agents are scripts: their figures say nothing of any model.": any(
            agent.simulated for agent in evaluation.agents
        ),
        f"The world was simulated by {simulators}; another simulator may give other figures.": simulators,
        f"{', '.join(evaluation.judges)} judged {_percent(judged)} of the score.": judged,
        "All tasks come from one blueprint, and the intervals speak only of that one.": blueprints == 1,
        f"The intervals are wide because the tasks come from only {blueprints} blueprints.": 1 < blueprints < 5,
    }
    return [text for text, applies in caveats.items() if applies]


def _share(result: Result) -> str:
    completion = result.completion if result.faults == "E0" else result.faulted_completion
    return _percent(completion.value if completion else None)


def _interval(interval: Interval | None) -> str:
    return f"{interval.value:.0%} ({interval.low:.0%} to {interval.high:.0%})" if interval else "-"


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.0%}"


def _ratio(ratio: float | None) -> str:
    return "-" if ratio is None else f"{ratio:.2f}"


def _cost(usage: Usage, episodes: int) -> str:
    if usage.unpriced_calls == usage.calls:
        return "$?"
    return f"${usage.cost_usd / episodes:.4f}{' or more' if usage.unpriced_calls else ''}"
