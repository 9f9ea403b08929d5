"""Probing in rounds of one attempt an agent, for no longer than the verdict is open.

Which episode comes next depends only on earlier results, never on timing, so a resumed run asks for the same
ones. A further agent can only settle a task sooner, so it needs no new episode of the others.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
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
    fresh_attempts: int = Field(ge=0)
    trivial_after: int | None = Field(ge=2)


@dataclass(frozen=True)
class Prober:
    pool: Sequence[str]
    schedule: Schedule
    without_documents: bool = False
    concurrency: int = 1
    on_done: Callable[[], None] = lambda: None

    async def probe(self, tasks: Iterable[tuple[Sheet, Attempt]], sheets: Iterable[Sheet]) -> None:
        """Fill in the sheets. `tasks` pairs each with the means to attempt it, and is read twice."""
        blueprints: dict[str, list[Sheet]] = defaultdict(list)
        for sheet in sheets:
            blueprints[sheet.blueprint].append(sheet)
        trials = {name: self._trial(group) for name, group in blueprints.items()}
        paused: dict[str, Paused] = {}

        async def try_top_level(task: tuple[Sheet, Attempt]) -> None:
            sheet, attempt = task
            try:
                for repeat in range(trials[sheet.blueprint].get(sheet.task, 0)):
                    if not sheet.tally().fails or repeat == 0:
                        await self._round(sheet, attempt, "unaided", repeat)
            except Paused as pause:
                paused[sheet.blueprint] = pause

        await for_each(tasks, try_top_level, limit=self.concurrency)
        unbeaten = {name for name, group in blueprints.items() if trials[name] and _unbeaten(group)}

        async def finish(task: tuple[Sheet, Attempt]) -> None:
            sheet, attempt = task
            if sheet.blueprint not in unbeaten:
                await self._settle(sheet, attempt)
            elif sheet.blueprint in paused:
                raise paused[sheet.blueprint]
            else:
                sheet.inferred = sheet.task not in trials[sheet.blueprint]
            self.on_done()

        await for_each(tasks, finish, limit=self.concurrency)

    def _trial(self, sheets: list[Sheet]) -> dict[str, int]:
        """How many rounds each top-level task gets before the rest of the blueprint. Empty if too few can be had."""
        top_level = max(sheet.level for sheet in sheets)
        top = sorted(sheet.task for sheet in sheets if sheet.level == top_level)
        if self.schedule.trivial_after is None or len(top) < 2:
            return {}
        rounds = max(ceil(self.schedule.trivial_after / len(self.pool)), _SEVERAL_SEEDS)
        if rounds > len(top) * self.schedule.attempts:
            return {}
        return {task: len(range(place, rounds, len(top))) for place, task in enumerate(top[:rounds])}

    async def _settle(self, sheet: Sheet, attempt: Attempt) -> None:
        await self._round(sheet, attempt, "unaided", 0)
        for repeat in range(1, self.schedule.attempts):
            if not sheet.mixed:
                await self._round(sheet, attempt, "unaided", repeat)
        if sheet.mixed:
            await self._measure(sheet, attempt)
        for repeat in range(self.schedule.attempts):
            if not (sheet.tally().passes or sheet.tally("plan").passes):
                await self._round(sheet, attempt, "plan", repeat)
        if self.without_documents and sheet.tally().passes:
            await self._round(sheet, attempt, "no_documents", 0, "fresh")

    async def _measure(self, sheet: Sheet, attempt: Attempt) -> None:
        screened = 1 + max(mark.repeat for mark in sheet.marks if (mark.aid, mark.phase) == ("unaided", "screen"))
        for repeat in range(screened, screened + self.schedule.fresh_attempts):
            await self._round(sheet, attempt, "unaided", repeat, "fresh")

    async def _round(self, sheet: Sheet, attempt: Attempt, aid: Aid, repeat: int, phase: Phase = "screen") -> None:
        """One attempt by each agent that has not made it yet."""

        async def mark(agent: str) -> None:
            sheet.marks.append(Mark(aid, agent, repeat, phase, *await attempt(agent, aid, repeat)))

        if sheet.unscored:
            return
        marked = {mark.agent for mark in sheet.marks if (mark.aid, mark.repeat) == (aid, repeat)}
        try:
            await together(*(mark(agent) for agent in self.pool if agent not in marked))
        except Fault as fault:
            sheet.unscored = str(fault)


def _unbeaten(sheets: list[Sheet]) -> bool:
    return not any(sheet.tally().fails or sheet.unscored for sheet in sheets)
