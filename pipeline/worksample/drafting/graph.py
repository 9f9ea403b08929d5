"""The drafting graph, run once for each scenario.

    design ─┬─ tools ─┬─ solution ─┬─ certify ── review ── done
       ▲    │         └─ checks ───┤     │          │
       │    └─ cases ──────────────┘     ▼          │
       └───────────────────────────── repair ◄──────┘

A part is written only when the round's orders name it. There are no checkpoints: a rerun replays cached replies.
"""

from collections.abc import Awaitable, Callable
from typing import Any

from langgraph.graph import END, START, StateGraph

from worksample.drafting import architect, coders, repairer, reviewer, sampling
from worksample.drafting.draft import Draft, Part, Update
from worksample.drafting.team import Team
from worksample.errors import Fault, Paused

Work = Callable[[Team, Draft], Awaitable[Update]]
_PARTS: dict[Part, Work] = {
    "design": architect.design,
    "cases": coders.write_cases,
    "tools": coders.write_tools,
    "solution": coders.write_solution,
    "checks": coders.write_checks,
}
_CHECKS: dict[str, Work] = {"certify": sampling.certify_samples, "review": reviewer.review, "repair": repairer.repair}


async def complete(team: Team, draft: Draft) -> Draft:
    """Carry out the draft's orders, or mend its setback, until it passes or the repair rounds are used up."""
    steps = 10 * (team.settings.repair_rounds + 2)
    done = Draft(**await _wire(team).ainvoke(draft, {"recursion_limit": steps}))
    for stop in sorted(done.stops.values(), key=lambda stop: not isinstance(stop, Paused)):
        raise stop
    return done


def _wire(team: Team) -> Any:
    def may_repair(draft: Draft) -> bool:
        return draft.setback is not None and len(draft.repairs) < team.settings.repair_rounds

    def after_certify(draft: Draft) -> str:
        if draft.stops:
            return END
        if may_repair(draft):
            return "repair"
        return "review" if sampling.certified(draft.samples) else END

    graph = StateGraph(Draft)
    for name, work in (_PARTS | _CHECKS).items():
        graph.add_node(name, _node(name, work, team))
    graph.add_conditional_edges(START, lambda draft: "repair" if draft.setback else "design")
    graph.add_edge("design", "cases")
    graph.add_edge("design", "tools")
    graph.add_edge("tools", "solution")
    graph.add_edge("tools", "checks")
    graph.add_edge(["cases", "solution", "checks"], "certify")
    graph.add_conditional_edges("certify", after_certify)
    graph.add_conditional_edges("review", lambda draft: "repair" if may_repair(draft) and not draft.stops else END)
    graph.add_edge("repair", "design")
    return graph.compile()


def _node(name: str, work: Work, team: Team) -> Any:
    """A pause is kept in the state, since raising it would cancel the nodes that run beside this one."""

    async def node(draft: Draft) -> Update:
        waits_for = draft.stops.keys() - {"cases"} if name in _PARTS else draft.stops.keys()
        if waits_for or (name in _PARTS and name not in draft.orders):
            return {}
        try:
            return await work(team, draft)
        except (Paused, Fault) as stop:
            return {"stops": {name: stop}}

    return node
