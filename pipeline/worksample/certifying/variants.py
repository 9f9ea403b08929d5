"""Part 4 of the certificate: runs that differ from the solution in ways that must not matter."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from worksample.certifying.trial import Run, Trial
from worksample.records.base import Json
from worksample.records.task import Call
from worksample.worlds.arguments import BadArguments, checked
from worksample.worlds.code import world_keys

OTHER_OPTIMUM = "other-optimum"
"""With this in `ignore`, a solution to coupled decisions breaks ties the other way."""
_WORDING = "Done as the documents require; see the record for the details."


@dataclass(frozen=True)
class Variant:
    what: str
    run: Run
    process_may_object: bool = False


def harmless_variants(trial: Trial) -> Iterator[Variant]:
    yield from _extra_reads(trial)
    yield from _refused_calls(trial)
    yield from _respellings(trial)
    yield from islice(_reorderings(trial), 3)
    if any(f.kind == "coupled-decisions" and f.level <= trial.task.level for f in trial.blueprint.features):
        yield Variant("another optimal plan", trial.solve(OTHER_OPTIMUM))


def _extra_reads(trial: Trial) -> Iterator[Variant]:
    reference = trial.reference
    names = {tool.name for tool in trial.blueprint.tools if tool.kind == "read"}
    reads = list({call.tool: call for call in reference.calls if call.tool in names}.values())
    if reads:
        yield Variant("extra reads before the work", _preceded(trial, reads))
        yield Variant("extra reads after the work", trial.replay([*reference.calls, *reads], reference.answer))


def _refused_calls(trial: Trial) -> Iterator[Variant]:
    for call in [trial.reference.calls[index] for index in trial.writes[:1]] or trial.reference.calls[:1]:
        unknown = {name: "no-such-id" if isinstance(value, str) else value for name, value in call.arguments.items()}
        attempts = [call.replace(arguments=arguments) for arguments in (unknown, {"no_such_argument": 1})]
        refused = [attempt for attempt in attempts if not trial.took_effect(trial.replay([attempt], None), 0)]
        yield Variant(f"refused calls to {call.tool} before the work", _preceded(trial, refused))


def _preceded(trial: Trial, calls: list[Call]) -> Run:
    """Where calls advance the world, the reference's own may no longer fit, so the solution is run again."""
    if world_keys(trial.blueprint):
        return trial.solve(after=calls)
    return trial.replay([*calls, *trial.reference.calls], trial.reference.answer)


def _respellings(trial: Trial) -> Iterator[Variant]:
    calls, answer, blueprint = trial.reference.calls, trial.reference.answer, trial.blueprint
    floats = [call.replace(arguments=_other_numerals(call.arguments)) for call in calls]
    worded = [_reworded_call(trial, call) for call in calls]
    for what, other_calls, other_answer in [
        ("25.0 written for 25", floats, _other_numerals(answer)),
        ("other wording in free text", worded, _reworded(answer, blueprint.answer_free_text)),
    ]:
        try:
            other_answer = checked(blueprint.answer_schema, other_answer)
        except BadArguments:
            other_answer = answer
        if _all_go_through(trial, run := trial.replay(other_calls, other_answer)):
            yield Variant(what, run)


def _reorderings(trial: Trial) -> Iterator[Variant]:
    calls, writes = trial.reference.calls, trial.writes
    others = [index for index in range(len(calls)) if index not in writes]
    orders = [others + writes[::-1]] if len(writes) > 1 else []
    for first, second in islice(pairwise(writes), 6):
        orders.append([*range(first), *range(first + 1, second + 1), first, *range(second + 1, len(calls))])
    for order in orders:
        run = trial.replay([calls[index] for index in order], trial.reference.answer)
        if _all_go_through(trial, run) and trial.equivalent(run):
            yield Variant("the same writes in another order", run, process_may_object=True)


def _all_go_through(trial: Trial, run: Run) -> bool:
    return _errors(run) == _errors(trial.reference)


def _errors(run: Run) -> list[str]:
    return sorted(step.error for step in run.steps if step.error)


def _other_numerals(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _other_numerals(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_other_numerals(item) for item in value]
    if type(value) is int and abs(value) < 2**53:
        return float(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _reworded_call(trial: Trial, call: Call) -> Call:
    tool = trial.blueprint.tool(call.tool)
    if tool is None:
        return call
    declared = tool.parameters.get("properties", {})
    omitted = {name: "" for name in tool.free_text if declared[name].get("type") == "string"}
    return call.replace(arguments=_reworded(omitted | call.arguments, tool.free_text))


def _reworded(value: Json, fields: Collection[str]) -> Json:
    if isinstance(value, list):
        return [_reworded(item, fields) for item in value]
    if isinstance(value, dict):
        return {k: _WORDING if k in fields and isinstance(v, str) else _reworded(v, fields) for k, v in value.items()}
    return value
