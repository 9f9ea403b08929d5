"""The repairer: says who is wrong according to the documents, and what each must be told."""

from worksample.drafting.draft import Draft, Part, Update
from worksample.drafting.team import Team
from worksample.models.prompts import render
from worksample.records.base import Record


class Repair(Record):
    cause: str
    design: str | None = None
    cases: str | None = None
    tools: str | None = None
    solution: str | None = None
    checks: bool = False
    clauses: list[str] = []


async def repair(team: Team, draft: Draft) -> Update:
    def check(reply: Repair) -> list[str]:
        return [] if _orders(reply, draft) else ["no part is ordered to change"]

    briefing = draft.briefing(code=draft.blueprint.code, setback=draft.setback)
    reply = await team["repairer"].ask("repairer", Repair, check=check, **briefing)
    return {"orders": _orders(reply, draft), "repairs": (*draft.repairs, reply.cause), "setback": None}


def _orders(reply: Repair, draft: Draft) -> dict[Part, str]:
    orders: dict[Part, str | None] = {
        "design": reply.design,
        "cases": reply.cases,
        "tools": reply.tools,
        "solution": reply.solution,
    }
    if reply.checks:
        # The repairer has read the solution, so none of its own words reach the examiner.
        rules = [rule for rule in draft.design.rules if rule.id in reply.clauses]
        orders["checks"] = render("examiner_order", setback=draft.setback, rules=rules)
    return {part: order for part, order in orders.items() if order}
