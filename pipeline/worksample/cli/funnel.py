"""The closing summary of `run` and `calibrate`: where the tasks went, and what to try if that is nowhere."""

from worksample.cli.terminal import print_table, say
from worksample.records.dataset import Ability, DatasetInfo, Funnel
from worksample.records.model import Usage

_POLICY = "the policy dropped them; try --filter default, which needs no new episode"
_ADVICE = {
    "trivial": "the pool always passed them; try a weaker --pool, or `worksample run --harden` with a --model",
    "unsolvable": "their solution fails, or no agent passed even with the plan; if the latter, try a stronger --pool",
    "duplicate": "they repeat other tasks; make cases.py vary more, or add documents",
    "leak": "they show the agent a result; take it out of the brief in cases.py",
    "too_easy": _POLICY,
    "too_hard": _POLICY,
}
_OTHER_ADVICE = "read `evidence` in the dataset's `rejected` config, then mend the blueprint or try a stronger --model"
_FLAGS_SHOWN = 5


def print_funnel(info: DatasetInfo) -> None:
    funnel = info.funnel
    _line("drafted", funnel.drafted)
    _line("kept", funnel.kept, f"{funnel.frontier} of them frontier" if funnel.frontier else "")
    _line("rejected", sum(funnel.rejected.values()), ", ".join(f"{n} {why}" for why, n in funnel.rejected.items()))
    _line("failed", funnel.failed, "the same command retries them" if funnel.failed else "")
    _print_spent(sum(info.usage.values(), Usage()))
    if any(agent.episodes for agent in info.agents):
        _print_pool(info.agents)
    _print_flags(info.flags)
    if not funnel.kept:
        say(f"\nNothing was kept. {_why_nothing(funnel)}")
    elif funnel.rejected.get("trivial", 0) > funnel.drafted / 2:
        say(f"\nMost tasks are trivial: {_ADVICE['trivial']}.")


def _line(label: str, figure: object, detail: str = "") -> None:
    say(f"{label:<9}{figure:>7}  {detail}".rstrip())


def _print_spent(usage: Usage) -> None:
    unpriced = f", {usage.unpriced_calls} of them of unknown price" if usage.unpriced_calls else ""
    _line("spent", f"${usage.cost_usd:.2f}", f"{usage.calls} model calls{unpriced}")


def _print_pool(agents: list[Ability]) -> None:
    say()
    rows = [(agent.agent, f"{agent.passed} of {agent.episodes}", _ability(agent)) for agent in agents]
    print_table(("agent", "passed", "ability (90% interval)"), rows)
    if all(agent.simulated for agent in agents):
        say("The pool was simulated: these figures say nothing of any model. Measure yours with --pool.")
    elif simulated := [agent.agent for agent in agents if agent.simulated]:
        say(f"Part of the pool was simulated: {', '.join(simulated)}.")


def _ability(agent: Ability) -> str:
    return "-" if agent.ability is None else f"{agent.ability:+.2f} ({agent.low:+.2f} to {agent.high:+.2f})"


def _print_flags(flags: dict[str, str]) -> None:
    if flags:
        say("\nWorth a look:")
    for blueprint, flag in list(flags.items())[:_FLAGS_SHOWN]:
        say(f"  {blueprint}: {flag}")
    if len(flags) > _FLAGS_SHOWN:
        say(f"  and {len(flags) - _FLAGS_SHOWN} more, in the dataset's card")


def _why_nothing(funnel: Funnel) -> str:
    reason, count = max(funnel.rejected.items(), key=lambda item: item[1], default=("", 0))
    if funnel.failed > count:
        return "Faults left the work undone: mend the cause shown above, and give the same command again."
    if not count:
        return "No task was drafted: try --model, or documents with tables, limits or deadlines."
    return f"{count} of {funnel.drafted} tasks are {reason}: {_ADVICE.get(reason, _OTHER_ADVICE)}."
