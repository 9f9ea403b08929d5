"""Part 3 of the certificate: runs that are wrong in one way each, all of which the checks must fail."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from worksample.certifying.alterations import Alterer
from worksample.certifying.trial import Run, Trial
from worksample.records.base import JsonObject, to_json
from worksample.records.blueprint import Tool
from worksample.records.task import Call
from worksample.worlds.solution import Refused

MAX_WRITES = 40
"""A longer run has this many of its writes tried, evenly spread, since the cost grows with the square."""
LENGTH = "length"


@dataclass(frozen=True)
class WrongRun:
    what: str
    """Its first line holds none of the solution's values, so that an examiner may be shown it."""
    run: Run
    overlooked: str | None = None
    """The rule or feature that it ignores."""
    may_be_right: bool = False
    """Under an open outcome, it might be another valid result."""


def wrong_runs(trial: Trial) -> Iterator[WrongRun]:
    calls, answer = trial.reference.calls, trial.reference.answer
    touched = [value for call in calls for value in call.arguments.values() if isinstance(value, str)]
    alterer = Alterer(trial.task.initial_state, list(dict.fromkeys(touched)))
    yield WrongRun("doing nothing", trial.replay([], None))
    yield WrongRun("the right answer without the work", trial.replay([], answer))
    yield from _wrong_answers(trial, alterer)
    for index in _spread(trial.writes):
        yield WrongRun(
            f"a run without one call to {calls[index].tool}\n{_show(calls[index])}",
            trial.replay(_with(calls, index, None), answer),
        )
    yield from _altered_writes(trial, alterer)
    yield from _extra_writes(trial, alterer)
    yield from _oversights(trial)
    if trial.task.level > 3 and trial.writes:
        stop = trial.writes[len(trial.writes) * 9 // 10]
        yield WrongRun("stopping at nine tenths of the work", trial.replay(calls[:stop], answer), LENGTH)


def _wrong_answers(trial: Trial, alterer: Alterer) -> Iterator[WrongRun]:
    reference, blueprint = trial.reference, trial.blueprint
    for place, answers in alterer.alterations(blueprint.answer_schema, reference.answer, blueprint.answer_free_text):
        yield WrongRun(f"the right work with a wrong answer in {place}", trial.replay(reference.calls, answers[0]))


def _altered_writes(trial: Trial, alterer: Alterer) -> Iterator[WrongRun]:
    """The answer stays right, so that the checks on the state alone must catch it."""
    calls = trial.reference.calls
    proven: set[tuple[str, str]] = set()
    for index in _spread(trial.writes):
        call, tool = calls[index], _tool(trial, calls[index])
        raised = False
        for place, choices in alterer.alterations(tool.parameters, call.arguments, tool.free_text):
            # Each argument is tried in both directions once. After that, downwards only where upwards is refused.
            if place.endswith("(too low)") and raised and (tool.name, place) in proven:
                continue
            run = _first_accepted(trial, index, (_with(calls, index, call.replace(arguments=c)) for c in choices))
            raised = run is not None
            if run:
                proven.add((tool.name, place))
                what = f"{tool.name} with {place} altered\n{_show(run.calls[index])} in place of {_show(call)}"
                yield WrongRun(what, run, may_be_right=True)


def _extra_writes(trial: Trial, alterer: Alterer) -> Iterator[WrongRun]:
    calls = trial.reference.calls
    written = [calls[index] for index in trial.writes]
    for tool in [tool for tool in trial.blueprint.tools if tool.kind == "write"]:
        choices = _on_other_records(tool, written, calls, alterer)
        if run := _first_accepted(trial, len(calls), ([*calls, Call(tool=tool.name, arguments=c)] for c in choices)):
            yield WrongRun(
                f"an extra {tool.name} on another record\n{_show(run.calls[-1])}", run, may_be_right=not tool.forbidden
            )


def _on_other_records(tool: Tool, written: list[Call], calls: list[Call], alterer: Alterer) -> list[JsonObject]:
    """Arguments like the reference's, but naming a record that it does not write to."""
    seen = {name: value for call in reversed([*written, *calls]) for name, value in call.arguments.items()}
    made_up = {name: seen.get(name, value) for name, value in alterer.example(tool.parameters).items()}
    arguments = next((call.arguments for call in written if call.tool == tool.name), made_up)
    taken = [value for call in written for value in call.arguments.values()]
    for name in sorted(arguments, key=lambda name: not name.lower().endswith("id")):
        if isinstance(arguments[name], str) and name not in tool.free_text:
            others = [other for other in alterer.siblings(arguments[name]) if other not in taken]
            if others:
                return [arguments | {name: other} for other in others[:20]]
    return [arguments] if tool.forbidden else []


def _oversights(trial: Trial) -> Iterator[WrongRun]:
    rules = [rule.id for rule in trial.blueprint.rules]
    features = [feature.kind for feature in trial.blueprint.features if feature.level <= trial.task.level]
    for name in [*rules, *features]:
        try:
            run = trial.solve(name)
        except Refused:
            continue  # A tool stopped the mistake, so it says nothing about the checks.
        yield WrongRun(f"the solution when it ignores {name}", run, name, may_be_right=True)


def _first_accepted(trial: Trial, index: int, choices: Iterable[list[Call]]) -> Run | None:
    """An alteration that the tool refuses proves nothing."""
    for calls in choices:
        if trial.took_effect(trial.replay(calls[: index + 1], None), index):
            return trial.replay(calls, trial.reference.answer)
    return None


def _spread(writes: list[int]) -> list[int]:
    if len(writes) <= MAX_WRITES:
        return writes
    return [writes[step * (len(writes) - 1) // (MAX_WRITES - 1)] for step in range(MAX_WRITES)]


def _with(calls: Sequence[Call], index: int, call: Call | None) -> list[Call]:
    return [*calls[:index], *([call] if call else []), *calls[index + 1 :]]


def _tool(trial: Trial, call: Call) -> Tool:
    return next(tool for tool in trial.blueprint.tools if tool.name == call.tool)


def _show(call: Call) -> str:
    return f"{call.tool}({to_json(call.arguments)[:400]})"
