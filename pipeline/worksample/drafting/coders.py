"""The roles that write the four code files. What each is shown, and kept from, is decided here."""

from collections.abc import Iterator

from worksample.certifying import validity
from worksample.drafting.draft import Draft, Part, Update
from worksample.drafting.team import Team
from worksample.records.base import JsonObject, Record
from worksample.records.blueprint import Criterion, Tool


class Source(Record):
    code: str


class Toolkit(Source):
    tools: list[Tool]


class Exam(Source):
    criteria: list[Criterion]


async def write_cases(team: Team, draft: Draft) -> Update:
    def check(reply: Source) -> list[str]:
        return validity.source_problems(draft.design, "cases", reply.code)

    briefing = _briefing(draft, "cases", without=("tools", "criteria"))
    return {"cases": (await team["architect"].ask("cases", Source, check=check, **briefing)).code}


async def write_tools(team: Team, draft: Draft) -> Update:
    def check(reply: Toolkit) -> list[str]:
        design = draft.design.replace(tools=reply.tools)
        return [*validity.tool_problems(reply.tools), *validity.source_problems(design, "tools", reply.code)]

    briefing = _briefing(draft, "tools", without=("criteria",))
    reply = await team["toolsmith"].ask("toolsmith", Toolkit, check=check, **briefing)
    return {"tools": reply.code, "design": draft.design.replace(tools=reply.tools)}


async def write_solution(team: Team, draft: Draft) -> Update:
    def check(reply: Source) -> list[str]:
        return validity.source_problems(draft.design, "solution", reply.code)

    briefing = _briefing(draft, "solution", without=("criteria",))
    return {"solution": (await team["solver"].ask("solver", Source, check=check, **briefing)).code}


async def write_checks(team: Team, draft: Draft) -> Update:
    def check(reply: Exam) -> list[str]:
        design = draft.design.replace(criteria=reply.criteria)
        problems = [*validity.criteria_problems(design), *validity.source_problems(design, "checks", reply.code)]
        return [*problems, *_weakenings(draft.design.criteria, reply.criteria)]

    reply = await team["examiner"].ask("examiner", Exam, check=check, **_briefing(draft, "checks"))
    return {"checks": reply.code, "design": draft.design.replace(criteria=reply.criteria)}


def _briefing(draft: Draft, part: Part, *, without: tuple[str, ...] = ()) -> JsonObject:
    return draft.briefing(without=without, order=draft.orders[part], previous=getattr(draft, part))


def _weakenings(before: list[Criterion], after: list[Criterion]) -> Iterator[str]:
    """The certificate's wrong runs guard the code. This guards the criteria, which could otherwise just go."""
    revised = {criterion.id: criterion for criterion in after}
    for old in before:
        new = revised.get(old.id)
        if new is None or new.judged > old.judged or not set(old.rules) <= set(new.rules):
            yield f"keep the criterion {old.id}, checked by code and with all its rules: a repair never weakens a check"
