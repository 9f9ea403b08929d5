"""How well calibration recovers a known truth, and how many episodes sequential probing saves.

    python benchmarks/calibration.py

The simulated tasks break the Rasch model on purpose: each has its own discrimination. Everything else is the
product's own probing, fitting and default policy.
"""

import asyncio
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from math import log
from random import Random
from statistics import fmean

from scipy.optimize import brentq
from scipy.special import expit

from worksample.filtering.policy import Policy, load_policy
from worksample.filtering.verdicts import apply_policy, verdict_on
from worksample.probing.estimates import Interval
from worksample.probing.fitting import fit
from worksample.probing.sequential import Prober
from worksample.probing.sheets import Mark, Sheet
from worksample.records.episode import Aid

POOLS = {
    "one": [0.0],
    "three": [-1.0, 0.0, 1.0],
    "five": [-1.5, -0.75, 0.0, 0.75, 1.5],
    "three, near the ceiling": [2.5, 3.25, 4.0],
}
"""Abilities in logits, weakest first. The average task has difficulty 0."""
BLUEPRINT_SD, LEVEL_STEP, LEVEL_SD, TASK_SD = 0.8, 0.9, 0.4, 0.6
LOG_DISCRIMINATION_SD = 0.3
PLAN_LOGITS = 1.5
FIXED_ATTEMPTS = 8


@dataclass(frozen=True)
class TrueTask:
    id: str
    blueprint: str
    level: int
    difficulty: float
    discrimination: float

    def chance(self, ability: float, aid: Aid = "unaided") -> float:
        return expit(self.discrimination * (ability + PLAN_LOGITS * (aid == "plan") - self.difficulty))

    def sheet(self) -> Sheet:
        return Sheet(self.id, self.blueprint, self.level)


def draw_tasks(rng: Random, blueprints: int) -> list[TrueTask]:
    tasks = []
    for blueprint in range(blueprints):
        blueprint_mean = rng.gauss(0, BLUEPRINT_SD)
        for level in (1, 2, 3):
            mean = rng.gauss(blueprint_mean + LEVEL_STEP * (level - 2), LEVEL_SD)
            for seed in range(5):
                truth = rng.gauss(mean, TASK_SD), rng.lognormvariate(log(1), LOG_DISCRIMINATION_SD)
                tasks.append(TrueTask(f"{blueprint}-{level}-{seed}", str(blueprint), level, *truth))
    return tasks


def probe_sequentially(tasks: list[TrueTask], pool: dict[str, float], policy: Policy, rng: Random) -> list[Sheet]:
    async def attempt(task: TrueTask, agent: str, aid: Aid, repeat: int) -> tuple[bool, float]:
        passed = bool(rng.random() < task.chance(pool[agent], aid))
        return passed, float(passed)

    sheets = [task.sheet() for task in tasks]
    attempts = [partial(attempt, task) for task in tasks]
    asyncio.run(Prober(list(pool), policy).probe(list(zip(sheets, attempts, strict=True)), sheets))
    return sheets


def probe_by_fixed_plan(task: TrueTask, pool: dict[str, float], rng: Random) -> Sheet:
    sheet = task.sheet()
    for aid in ("unaided", "plan"):
        if not sheet.tally().passes:
            for agent, ability in pool.items():
                results = [bool(rng.random() < task.chance(ability, aid)) for _ in range(FIXED_ATTEMPTS)]
                sheet.marks += [Mark(aid, agent, n, "screen", passed, passed) for n, passed in enumerate(results)]
    return sheet


def simulate(abilities: list[float], policy: Policy, seed: int, blueprints: int) -> dict[str, list[float]]:
    """One run's observations, by column of the table."""
    rng = Random(seed)
    tasks, pool = draw_tasks(rng, blueprints), {f"agent-{n}": ability for n, ability in enumerate(abilities)}
    first, second = ([probe_by_fixed_plan(task, pool, rng) for task in tasks] for _ in range(2))
    sheets = probe_sequentially(tasks, pool, policy, rng)
    estimates = fit(sheets)
    rulings = apply_policy(sheets, estimates.pass_rates, policy)

    seen = defaultdict(list)
    seen["episodes, of the fixed plan's"] = [_episodes(sheets) / _episodes(first)]
    for task, fixed, again in zip(tasks, first, second, strict=True):
        verdict, true_rate = rulings[task.id].verdict, fmean(task.chance(ability) for ability in abilities)
        seen["same verdict as a fixed plan"].append(verdict == verdict_on(fixed).verdict)
        seen["the same, for a second fixed plan"].append(verdict_on(again).verdict == verdict_on(fixed).verdict)
        if rate := estimates.pass_rates.get(task.id):
            seen["coverage: pass rates"].append(_covers(rate, true_rate))
        if verdict == "kept":
            seen["coverage: pass rates of kept tasks"].append(_covers(rate, true_rate))
            seen["bias: pass rates of kept tasks"].append(rate.value - true_rate)
        if difficulty := estimates.difficulties.get(task.id):
            seen["coverage: difficulties"].append(_covers(difficulty, _rasch_difficulty(true_rate, abilities)))
    if fitted := [estimates.abilities[agent] for agent in pool if estimates.abilities]:
        seen["coverage: abilities"] = [_covers(f, a - fmean(abilities)) for f, a in zip(fitted, abilities, strict=True)]
        seen["runs with abilities in order"] = [fitted == sorted(fitted)]
    return seen


def measure(abilities: list[float], *, runs: int = 40, blueprints: int = 20) -> dict[str, float]:
    policy, seen = load_policy("default"), defaultdict(list)
    for seed in range(runs):
        for name, values in simulate(abilities, policy, seed, blueprints).items():
            seen[name] += values
    return {name: fmean(values) for name, values in seen.items()}


def _episodes(sheets: list[Sheet]) -> int:
    return sum(len(sheet.marks) for sheet in sheets)


def _covers(interval: Interval, truth: float) -> bool:
    return interval.low <= truth <= interval.high


def _rasch_difficulty(rate: float, abilities: list[float]) -> float:
    """The difficulty, from the pool's mean, at which a Rasch task has this pass rate."""
    return brentq(lambda d: fmean(expit(a - d) for a in abilities) - rate, -60, 60) - fmean(abilities)


def main() -> None:
    results = {name: measure(abilities) for name, abilities in POOLS.items()}
    print(f"| pool | {' | '.join(results)} |\n|{'---|' * (1 + len(results))}")
    for row in sorted(results["three"]):
        print(f"| {row} | {' | '.join(f'{r[row]:.1%}' if row in r else '-' for r in results.values())} |")


if __name__ == "__main__":
    main()
