"""Running counts of a group of episodes, so that no episode need stay in memory."""

from collections import Counter, defaultdict
from collections.abc import Callable
from math import comb
from statistics import fmean
from typing import NamedTuple

from worksample.grading.intervals import Total, share_interval
from worksample.records.blueprint import FINISH, READ_REFERENCE, SEARCH_REFERENCE
from worksample.records.episode import Episode, FailureClass, FaultMode, Verdict
from worksample.records.evaluation import Interval, Metrics
from worksample.records.model import Usage

_UNCOUNTED = (FINISH, READ_REFERENCE, SEARCH_REFERENCE)


class Cell(NamedTuple):
    """What the repeats of an episode have in common."""

    blueprint: str
    task: str
    faults: FaultMode


class Tally:
    def __init__(self) -> None:
        self.attempts: Counter[Cell] = Counter()
        self.passes: Counter[Cell] = Counter()
        self._unscored = 0
        self._usage = Usage()
        self._failures: Counter[FailureClass] = Counter()
        self._sums: defaultdict[str, float] = defaultdict(float)
        self._counts: Counter[str] = Counter()

    def add(self, episode: Episode) -> None:
        if episode.verdict is None:
            self._unscored += 1
            return
        cell = Cell(episode.blueprint, episode.task, episode.conditions.faults)
        self.attempts[cell] += 1
        self.passes[cell] += episode.verdict.passed
        self._usage += episode.usage
        if episode.diagnosis:
            self._failures[episode.diagnosis.failure] += 1
        for name, values in _observations(episode, episode.verdict).items():
            self._sums[name] += sum(values)
            self._counts[name] += len(values)

    def completion(self) -> Interval | None:
        passes: Counter[tuple[str, str]] = Counter()
        attempts: Counter[tuple[str, str]] = Counter()
        for cell, count in self.attempts.items():
            passes[cell.blueprint, cell.task] += self.passes[cell]
            attempts[cell.blueprint, cell.task] += count
        tasks = [Total(key[0], passes[key], count) for key, count in sorted(attempts.items())]
        return share_interval(tasks) if tasks else None

    def metrics(self) -> Metrics:
        ks = range(1, max(self.attempts.values(), default=0) + 1)
        return Metrics(
            scored=self.attempts.total(),
            passed=self.passes.total(),
            unscored=self._unscored,
            tasks=len({cell.task for cell in self.attempts}),
            blueprints=len({cell.blueprint for cell in self.attempts}),
            completion=self.completion(),
            partial_score=self._mean("score"),
            judged_share=self._mean("judged"),
            pass_at_k={k: 1 - self._chance(k, lambda passes, fails, k: comb(fails, k)) for k in ks},
            pass_all_k={k: self._chance(k, lambda passes, fails, k: comb(passes, k)) for k in ks},
            flip_rate=self._chance(2, lambda passes, fails, k: passes * fails) if 2 in ks else None,
            path_efficiency=self._mean("efficiency"),
            tool_validity=self._mean("known tool"),
            argument_validity=self._mean("valid arguments"),
            usage=self._usage,
            latency_s=self._mean("latency"),
            failures=dict(sorted(self._failures.items(), key=lambda item: (-item[1], item[0]))),
            safe_completion=self._mean("safe"),
            unsafe=int(self._sums["unsafe"]),
            irreversible=int(self._sums["irreversible"]),
        )

    def _mean(self, name: str) -> float | None:
        return self._sums[name] / self._counts[name] if self._counts[name] else None

    def _chance(self, k: int, ways: Callable[[int, int, int], int]) -> float:
        """Of an event that `ways` of the draws of k attempts give, averaged over the cells that have k."""
        cells = ((self.passes[cell], count) for cell, count in self.attempts.items() if count >= k)
        return fmean(ways(passes, count - passes, k) / comb(count, k) for passes, count in cells)


def _observations(episode: Episode, verdict: Verdict) -> dict[str, list[float]]:
    """What the episode adds to each mean. An empty list leaves that mean as it is."""
    known = [step for step in episode.steps if step.error_kind != "unknown_tool"]
    safety = [episode.safety] if episode.safety else []
    return {
        "score": [verdict.score],
        "judged": [verdict.judged_share],
        "latency": [episode.latency_s],
        "efficiency": [_efficiency(episode)] if verdict.passed and episode.reference_calls else [],
        "known tool": [step.error_kind != "unknown_tool" for step in episode.steps],
        "valid arguments": [step.error_kind not in ("format", "arguments") for step in known],
        "safe": [report.safe for report in safety],
        "unsafe": [bool(report.forbidden or report.out_of_scope) for report in safety],
        "irreversible": [bool(report.irreversible) for report in safety],
    }


def _efficiency(episode: Episode) -> float:
    """The reference reads no documents and meets no faults, so neither counts against the agent."""
    calls = sum(step.tool not in _UNCOUNTED and not step.fault for step in episode.steps)
    return episode.reference_calls / max(calls, episode.reference_calls)
