"""From episodes to an evaluation: each agent's standing, its results by fault mode, and the gaps between agents."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import Any

from worksample.grading.intervals import Total, difference_interval
from worksample.grading.tally import Tally
from worksample.records.episode import Episode, FaultMode
from worksample.records.evaluation import Comparison, Evaluation, MissedRule, Result, Standing


def summarise(episodes: Iterable[Episode]) -> Evaluation:
    """Reads the episodes once, and keeps only counts."""
    agents: dict[str, _Agent] = {}
    unscored: Counter[str] = Counter()
    ids, worlds, judges = [], set(), set()
    for episode in episodes:
        if episode.agent not in agents:
            agents[episode.agent] = _Agent(episode.agent, episode.simulated)
        agents[episode.agent].add(episode)
        ids.append(episode.id)
        conditions = episode.conditions
        worlds.add(conditions.world_model.name if conditions.world == "model" and conditions.world_model else "code")
        if episode.verdict is None:
            unscored[episode.unscored or "no verdict"] += 1
        elif episode.verdict.judged_share and conditions.judge:
            judges.add(conditions.judge.name)
    ranked = sorted(agents.values(), key=_Agent.rank)
    return Evaluation(
        worlds=sorted(worlds),
        judges=sorted(judges),
        agents=[agent.standing() for agent in ranked],
        results=[result for agent in ranked for result in agent.results()],
        comparisons=[gap for pair in combinations(ranked, 2) if (gap := _compare(*pair))],
        unscored=dict(unscored.most_common()),
        episodes=ids,
    )


class _Breakdown:
    """A tally of all its episodes, and one for each industry and level."""

    def __init__(self) -> None:
        self.all = Tally()
        self._industries: defaultdict[str, Tally] = defaultdict(Tally)
        self._levels: defaultdict[int, Tally] = defaultdict(Tally)

    def add(self, episode: Episode) -> None:
        for tally in (self.all, self._industries[episode.industry], self._levels[episode.level]):
            tally.add(episode)

    def fields(self) -> dict[str, Any]:
        return dict(self.all.metrics()) | {
            "by_industry": {name: tally.metrics() for name, tally in sorted(self._industries.items())},
            "by_level": {level: tally.metrics() for level, tally in sorted(self._levels.items())},
        }


class _Agent:
    def __init__(self, name: str, simulated: bool) -> None:
        self.name, self._simulated = name, simulated
        self.overall = _Breakdown()
        self._modes: defaultdict[FaultMode, _Breakdown] = defaultdict(_Breakdown)
        self._faulted: defaultdict[FaultMode, Tally] = defaultdict(Tally)
        self._missed: Counter[tuple[str, str, str]] = Counter()

    def add(self, episode: Episode) -> None:
        self.overall.add(episode)
        self._modes[episode.conditions.faults].add(episode)
        if any(step.fault for step in episode.steps):
            self._faulted[episode.conditions.faults].add(episode)
        if episode.diagnosis and episode.diagnosis.rule:
            self._missed[episode.blueprint, episode.diagnosis.rule, episode.diagnosis.quote or ""] += 1

    def rank(self) -> tuple[float, str]:
        completion = self.overall.all.completion()
        return -completion.value if completion else 1, self.name

    def standing(self) -> Standing:
        missed = [
            MissedRule(blueprint=blueprint, rule=rule, quote=quote or None, episodes=count)
            for (blueprint, rule, quote), count in sorted(self._missed.items(), key=lambda item: (-item[1], item[0]))
        ]
        return Standing(
            agent=self.name,
            simulated=self._simulated,
            robustness=self._robustness(),
            missed_rules=missed,
            **self.overall.fields(),
        )

    def results(self) -> list[Result]:
        return [self._result(mode) for mode in sorted(self._modes)]

    def _result(self, mode: FaultMode) -> Result:
        episodes, faulted = self._modes[mode], self._faulted[mode]
        return Result(
            agent=self.name,
            simulated=self._simulated,
            faults=mode,
            unfaulted=0 if mode == "E0" else episodes.all.attempts.total() - faulted.attempts.total(),
            faulted_completion=faulted.completion(),
            **episodes.fields(),
        )

    def _robustness(self) -> float | None:
        clean = self._modes["E0"].all.completion() if "E0" in self._modes else None
        faulted = [completion.value for tally in self._faulted.values() if (completion := tally.completion())]
        return min(faulted) / clean.value if faulted and clean and clean.value else None


def _compare(agent: _Agent, other: _Agent) -> Comparison | None:
    first, second = agent.overall.all, other.overall.all
    gaps: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for cell in sorted(first.attempts.keys() & second.attempts.keys()):
        gap = first.passes[cell] / first.attempts[cell] - second.passes[cell] / second.attempts[cell]
        gaps[cell.blueprint, cell.task].append(gap)
    if not gaps:
        return None
    difference = difference_interval([Total(key[0], sum(each), len(each)) for key, each in gaps.items()])
    real = difference.low > 0 or difference.high < 0
    return Comparison(agent=agent.name, other=other.name, tasks=len(gaps), difference=difference, real=real)
