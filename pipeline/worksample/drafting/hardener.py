"""The hardener: reads how the top level was passed, and designs one more."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from worksample.drafting.architect import PATCHABLE, Revision
from worksample.drafting.draft import Draft, Part
from worksample.drafting.team import Team
from worksample.records.blueprint import Design, FeatureKind
from worksample.records.episode import Episode
from worksample.records.task import Task

_EPISODES_SHOWN = 2
_CODE: tuple[Part, ...] = ("cases", "tools", "solution", "checks")


class NewLevel(Revision):
    why_easy: str
    level: str
    instruction: str

    def applied_to(self, design: Design) -> Design:
        design, number = super().applied_to(design), design.levels + 1
        description = f"{design.environment.description}\n\nLevel {number}. {self.level}"
        return design.replace(
            levels=number,
            instructions=design.instructions | {str(number): self.instruction},
            environment=design.environment.replace(description=description),
        )


async def add_level(team: Team, draft: Draft, passes: Sequence[tuple[Task, Episode]]) -> Draft:
    """The draft with a further level designed, and its code ordered."""
    briefing = draft.briefing(
        without=("criteria",), kinds=get_args(FeatureKind), passes=passes[:_EPISODES_SHOWN], patchable=PATCHABLE
    )
    reply = await team["hardener"].ask("hardener", NewLevel, check=lambda new: new.problems(draft), **briefing)
    design = reply.applied_to(draft.design)
    order = (
        f"The blueprint has gained level {design.levels}. Extend the file to it, leaving the lower levels as they are."
    )
    return replace(draft, design=design, orders=dict.fromkeys(_CODE, order))
