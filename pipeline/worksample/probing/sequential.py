"""Probing in rounds of one attempt an agent, for no longer than the verdict is open.

Which episode comes next depends only on earlier results, never on timing, so a resumed run asks for the same
ones. A further agent can only settle a task sooner, so it needs no new episode of the others, unless it is the
first to fail a blueprint that was trivial by inference.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil

from pydantic import Field

from worksample.branches import for_each, together
from worksample.errors import Fault, Paused
from worksample.probing.sheets import Mark, Phase, Sheet
from worksample.records.base import Record
from worksample.records.episode import Aid

Attempt = Callable[[str, Aid, int], Awaitable[tuple[bool, float]]]
"""Whether an agent passed a task with this aid on this repeat, and its score. Raises Fault if there is none."""
_SEVERAL_SEEDS = 3


class Schedule(Record):
    attempts: int = Field(ge=1)
    second_look: int = Field(ge=0)
    fresh_attempts: int = Field(ge=0)
    trivial_after: int | None = Field(ge=2)


@dataclass
class _Family:
    """One blueprint's sheets."""

    sheets: list[Sheet]
    trial: dict[str, int]
    """How many rounds each top-level task gets before the rest are probed."""
    unbeaten: bool = False
    shown: set[tuple[str, bool]] = field(default_factory=set)
    """Each (agent, passed) seen on a first attempt."""
    paused: Paused | None = None
    screened: bool = False


@dataclass(frozen=True)
class Prober:
    pool: Sequence[str]
    schedule: Schedule
    without_documents: bool = False
    concurrency: int = 1
    on_screened: Callable[[], None] = lambda: None

    async def probe(self, tasks: Iterable[tuple[Sheet, Attempt]], sheets: Iterable[Sheet]) -> None:
        """Fill in the sheets. `tasks` pairs each with the means to attempt it, and is read once for each stage."""
        groups: dict[str, list[Sheet]] = defaultdict(list)
        for sheet in sheets:
            groups[sheet.blueprint].append(sheet)
        families = {name: _Family(group, self._trial(group)) for name, group in groups.items()}

        async def advance(stage: Callable[[_Family, Sheet, Attempt], Awaitable[None]]) -> None:
            async def work(task: tuple[Sheet, Attempt]) -> None:
                family = families[task[0].blueprint]
                try:
                    await stage(family, *task)
                except Paused as pause:
                    family.paused = pause

            await for_each(tasks, work, limit=self.concurrency)

        await advance(self._try_top_level)
        for family in families.values():
            family.unbeaten = bool(family.trial) and not any(s.tally().fails or s.unscored for s in family.sheets)
        await advance(self._screen)
        for family in families.values():
            family.screened, family.shown = not family.paused, _first_results(family.sheets)
        await advance(self._settle)
        if pause := next((family.paused for family in families.values() if family.paused), None):
            raise pause

    def _trial(self, sheets: list[Sheet]) -> dict[str, int]:
        """Empty if the top level has too few tasks to infer anything from."""
        top_level = max(sheet.level for sheet in sheets)
        top = sorted(sheet.task for sheet in sheets if sheet.level == top_level)
        if self.schedule.trivial_after is None or len(top) < 2:
            return {}
        rounds = max(ceil(self.schedule.trivial_after / len(self.pool)), _SEVERAL_SEEDS)
        if rounds > len(top) * self.schedule.attempts:
            return {}
        return {task: len(range(place, rounds, len(top))) for place, task in enumerate(top[:rounds])}

    async def _try_top_level(self, family: _Family, sheet: Sheet, attempt: Attempt) -> None:
        for repeat in range(family.trial.get(sheet.task, 0)):
            if not sheet.tally().fails:
                await _round(sheet, attempt, self.pool, "unaided", repeat)

    async def _screen(self, family: _Family, sheet: Sheet, attempt: Attempt) -> None:
        if family.unbeaten:
            sheet.inferred = sheet.task not in family.trial
        else:
            for repeat in range(self.schedule.attempts):
                if repeat == 0 or not sheet.mixed:  # Stored marks may settle it, but a new agent is still measured.
                    await _round(sheet, attempt, self.pool, "unaided", repeat)
        self.on_screened()

    async def _settle(self, family: _Family, sheet: Sheet, attempt: Attempt) -> None:
        if family.unbeaten or not family.screened:
            return
        # A unanimous task is still in doubt for the agents that have had the opposite result on its blueprint.
        opposite = not sheet.tally().passes
        in_doubt = [agent for agent in self.pool if (agent, opposite) in family.shown]
        rounds = [self.pool] * self.schedule.attempts + [in_doubt] * self.schedule.second_look
        for repeat, agents in enumerate(rounds):
            if not sheet.mixed:
                await _round(sheet, attempt, agents, "unaided", repeat)
        for repeat, agents in enumerate(rounds):
            if not (sheet.tally().passes or sheet.tally("plan").passes):
                await _round(sheet, attempt, agents, "plan", repeat)
        for repeat in range(len(rounds), len(rounds) + self.schedule.fresh_attempts):
            if sheet.mixed:
                await _round(sheet, attempt, self.pool, "unaided", repeat, "fresh")
        if self.without_documents and sheet.tally().passes:
            await _round(sheet, attempt, self.pool, "no_documents", 0, "fresh")


async def _round(
    sheet: Sheet, attempt: Attempt, agents: Collection[str], aid: Aid, repeat: int, phase: Phase = "screen"
) -> None:
    """One attempt by each agent that has not made it yet."""

    async def mark(agent: str) -> None:
        sheet.marks.append(Mark(aid, agent, repeat, phase, *await attempt(agent, aid, repeat)))

    if sheet.unscored:
        return
    marked = {mark.agent for mark in sheet.marks if (mark.aid, mark.repeat) == (aid, repeat)}
    try:
        await together(*(mark(agent) for agent in agents if agent not in marked))
    except Fault as fault:
        sheet.unscored = str(fault)


def _first_results(sheets: list[Sheet]) -> set[tuple[str, bool]]:
    """First attempts are the only ones that an agent makes whoever else is in the pool."""
    marks = (mark for sheet in sheets for mark in sheet.marks)
    return {(mark.agent, mark.passed) for mark in marks if (mark.aid, mark.repeat) == ("unaided", 0)}
