"""Agents that need no model. All but `noop` run the task's own solution, with more or less care."""

import math
import random
from contextlib import closing
from dataclasses import astuple, dataclass

from worksample.errors import CodeError, InputError
from worksample.probing.sitting import Sitting
from worksample.probing.slips import Slip
from worksample.records.base import digest
from worksample.records.blueprint import Blueprint
from worksample.records.episode import Step
from worksample.records.task import Call
from worksample.worlds.faults import worth_retrying
from worksample.worlds.solution import solving

_BEHAVIOUR = 1
"""Raise it when the same rates would give other episodes."""
_OVERLOOKS_UNREAD = 0.8
"""The chance of overlooking a rule that stands only in a document that the agent cannot open."""


@dataclass(frozen=True)
class Noop:
    name = "builtin/noop"
    version = digest(_BEHAVIOUR)
    simulated = True

    async def work(self, sitting: Sitting) -> None:
        sitting.end("stopped")


@dataclass(frozen=True)
class Solver:
    name: str
    overlooks: float = 0
    """The chance of overlooking a task's one decisive rule. Each of n is overlooked at this over √n."""
    slips: float = 0
    """The chance, for each level of the task, of getting a write or the answer wrong."""
    looks_twice: float = 1
    """The chance of retrying a call whose reply looks faulty."""
    simulated = True

    @property
    def version(self) -> str:
        return digest(_BEHAVIOUR, astuple(self))

    async def work(self, sitting: Sitting) -> None:
        task, blueprint, conditions = sitting.bundle.task, sitting.bundle.blueprint, sitting.conditions
        if blueprint is None:
            raise InputError(f"{self.name} runs a task's solution, and {task.id} has none: name a model as the agent")
        # Not seeded by the fault mode, so that a drop under faults is due to the faults alone.
        rng = random.Random(f"{self.name}/{task.id}/{conditions.aid}/{conditions.repeat}")
        ignore = self._overlooked(sitting, blueprint, rng)
        slip = Slip(task, blueprint, rng, happens=rng.random() > (1 - self.slips) ** task.level)
        try:
            await self._solve(sitting, blueprint, ignore, slip, rng)
        except CodeError:
            misled = slip.made or conditions.world == "model" or any(step.fault for step in sitting.steps)
            if not misled:
                raise

    async def _solve(
        self, sitting: Sitting, blueprint: Blueprint, ignore: list[str], slip: Slip, rng: random.Random
    ) -> None:
        with closing(solving(blueprint, sitting.bundle.task.brief, ignore)) as solution:
            try:
                call = next(solution)
                while not sitting.done:
                    made = slip.in_call(call)
                    skipped = Step(tool=call.tool, arguments=call.arguments, result={})
                    call = solution.send(await self._try(sitting, made, rng) if made else skipped)
            except StopIteration as solved:
                await sitting.submit(slip.in_answer(solved.value))

    async def _try(self, sitting: Sitting, call: Call, rng: random.Random) -> Step:
        """Retries beneath the solution, going only by what any agent would see."""
        step = await sitting.step(call.tool, call.arguments)
        if worth_retrying(step.observation) and rng.random() < self.looks_twice:
            for _ in range(sitting.conditions.fault_duration):
                step = await sitting.step(call.tool, call.arguments)
                if not worth_retrying(step.observation):
                    break
        return step

    def _overlooked(self, sitting: Sitting, blueprint: Blueprint, rng: random.Random) -> list[str]:
        task, aid = sitting.bundle.task, sitting.conditions.aid
        rules = [] if aid == "plan" else task.decisive_rules
        pitfalls = list(dict.fromkeys([*rules, *task.features]))
        rates = {name: self.overlooks / math.sqrt(len(pitfalls)) for name in pitfalls}
        if aid == "no_documents" and self.overlooks:
            rates |= {r.id: _OVERLOOKS_UNREAD for r in blueprint.rules if r.source == "document" and r.id in rates}
        return [name for name, rate in rates.items() if rng.random() < rate]


_AGENTS: list[Noop | Solver] = [
    Noop(),
    Solver("builtin/reference"),
    Solver("builtin/hasty", looks_twice=0),
    Solver("builtin/novice", overlooks=0.3, slips=0.3, looks_twice=0.4),
    Solver("builtin/junior", overlooks=0.15, slips=0.17, looks_twice=0.7),
    Solver("builtin/senior", overlooks=0.05, slips=0.06, looks_twice=0.95),
]
BUILT_IN = {agent.name: agent for agent in _AGENTS}
