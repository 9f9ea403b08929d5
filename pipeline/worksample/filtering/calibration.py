"""Turns probed sheets into the rows, response matrix and summary of a dataset."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from worksample.filtering.flags import level_flags, task_flags
from worksample.filtering.policy import Policy
from worksample.filtering.screening import Screening
from worksample.filtering.verdicts import apply_policy
from worksample.probing.agents import Agent
from worksample.probing.estimates import Interval
from worksample.probing.fitting import fit
from worksample.records.dataset import Ability, Funnel, Probe, Stream, TaskSet
from worksample.records.task import Task


class Calibration:
    def __init__(self, screening: Screening, pool: Sequence[Agent], policy: Policy) -> None:
        self._screening, self._pool, self._policy = screening, pool, policy
        self._pool_name = ",".join(agent.name for agent in pool)
        self._sheets = screening.sheets
        self._estimates = fit(self._sheets.values())
        self._rulings = screening.rejected | apply_policy(self._sheets.values(), self._estimates.pass_rates, policy)

    def applied_to(self, tasks: TaskSet, policy_name: str) -> TaskSet:
        """The tasks are labelled as they stream by, so their source must outlive the result."""
        info = tasks.info.replace(
            pool=self._pool_name,
            agents=[self._ability(agent) for agent in self._pool],
            policy=policy_name,
            funnel=self._funnel(),
            flags=self._blueprint_flags(),
        )
        return replace(
            tasks, tasks=Stream(lambda: map(self._label, tasks.tasks)), probes=Stream(self._probes), info=info
        )

    def _label(self, task: Task) -> Task:
        """Every calibrated field is set, so that none is left over from another pool."""
        sheet = self._sheets.get(task.id)
        blind = sheet.tally("no_documents") if sheet else None
        return task.replace(
            **self._rulings[task.id]._asdict(),
            **_columns("pass_rate", self._estimates.pass_rates.get(task.id)),
            **_columns("difficulty", self._estimates.difficulties.get(task.id)),
            pool=self._pool_name if sheet else "",
            flags=list(task_flags(sheet, self._estimates.abilities, self._policy)) if sheet else [],
            pass_rate_without_documents=blind.passes / blind.attempts if blind and blind.attempts else None,
        )

    def _probes(self) -> Iterator[Probe]:
        versions = {agent.name: agent.version for agent in self._pool}
        for task in sorted(self._sheets):
            for mark in sorted(self._sheets[task].marks):
                yield Probe(task=task, agent_version=versions[mark.agent], **mark._asdict())

    def _ability(self, agent: Agent) -> Ability:
        tallies = [sheet.tally(agent=agent.name) for sheet in self._sheets.values()]
        ability, low, high = self._estimates.abilities.get(agent.name, (None, None, None))
        return Ability(
            agent=agent.name,
            simulated=agent.simulated,
            ability=ability,
            low=low,
            high=high,
            episodes=sum(tally.attempts for tally in tallies),
            passed=sum(tally.passes for tally in tallies),
        )

    def _funnel(self) -> Funnel:
        verdicts = Counter(ruling.verdict for ruling in self._rulings.values())
        kept, frontier, failed = (verdicts.pop(verdict, 0) for verdict in ("kept", "frontier", "unscored"))
        rejected = dict(sorted(verdicts.items()))
        return Funnel(
            drafted=len(self._rulings), kept=kept + frontier, frontier=frontier, rejected=rejected, failed=failed
        )

    def _blueprint_flags(self) -> dict[str, str]:
        kinds = level_flags(self._sheets.values(), self._policy), self._screening.flags
        names = sorted({name for flags in kinds for name in flags})
        return {name: "; ".join(flags[name] for flags in kinds if name in flags) for name in names}


def _columns(name: str, interval: Interval | None) -> dict[str, float | None]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), interval or (None, None, None), strict=True))
