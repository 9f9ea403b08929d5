"""Runs a blueprint's solution one call at a time, against whatever world the caller has."""

import json
from collections.abc import Generator, Iterable
from itertools import takewhile

from pydantic_monty import FunctionSnapshot, MontyComplete

from worksample.errors import CodeError
from worksample.records.base import Json, JsonObject
from worksample.records.blueprint import Blueprint
from worksample.records.episode import Step
from worksample.records.task import Call
from worksample.worlds.sandbox import Sandbox

MAX_CALLS = 2000
_DRIVER = f"""
_ws_made, _ws_foreseen = [0], []
def _ws_call(_ws_tool, **arguments):
    _ws_made[0] += 1
    if _ws_made[0] > {MAX_CALLS}:
        raise RuntimeError("this loop does not end: more than {MAX_CALLS} tool calls")
    asked = _ws_json.dumps([_ws_tool, arguments], allow_nan=False)
    if _ws_made[0] <= len(_ws_foreseen) and _ws_foreseen[_ws_made[0] - 1][0] == asked:
        return _ws_json.loads(_ws_foreseen[_ws_made[0] - 1][1])
    _ws_foreseen.clear()
    error, result = _ws_json.loads(_ws_host(asked, _ws_made[0] - 1))
    if error is not None:
        raise ValueError(error)
    return result
"""
_SOLVE = """
_ws_foreseen.extend(_ws_known)
_ws_answer = solve(_ws_call, _ws_json.loads(_ws_brief), set(_ws_json.loads(_ws_ignore)))
(_ws_json.dumps(_ws_answer, allow_nan=False), _ws_made[0])
"""


class Refused(CodeError):
    """The solution stopped at a tool's error that it did not expect."""


class Opening:
    """How an earlier run in the same world began, up to its first error."""

    def __init__(self, steps: Iterable[Step] = ()) -> None:
        answered = list(takewhile(lambda step: step.error is None, steps))
        self.calls = [Call(tool=step.tool, arguments=step.arguments) for step in answered]
        self.exchanges = [(json.dumps([s.tool, s.arguments]), json.dumps(s.result)) for s in answered]


def solving(
    blueprint: Blueprint, brief: JsonObject, ignore: Iterable[str] = (), opening: Opening | None = None
) -> Generator[Call, Step, Json]:
    """Yields each call, is sent its step, and returns the answer. It holds a sandbox until it ends or is closed.

    For as long as the solution keeps to the `opening`, it is answered inside the sandbox, which is much quicker.
    Those calls are yielded all the same.
    """
    opening = opening or Opening()
    with Sandbox("solution.py", blueprint.code.solution, _DRIVER) as sandbox:
        with sandbox.blaming("solve"):
            paused = sandbox.start(
                _SOLVE, _ws_brief=json.dumps(brief), _ws_ignore=json.dumps(sorted(ignore)), _ws_known=opening.exchanges
            )
        unsaid = opening.calls
        while not isinstance(paused, MontyComplete):
            step = None
            if isinstance(paused, FunctionSnapshot) and paused.function_name == "_ws_host":
                yield from _first(unsaid, paused.args[-1] if paused.args else 0)
                unsaid, step = [], (yield _call(sandbox, paused))
            try:
                with sandbox.blaming("solve"):
                    if isinstance(paused, FunctionSnapshot) and step:
                        paused = paused.resume({"return_value": json.dumps([step.error, step.result])})
                    else:
                        paused = paused.resume_auto()  # An unknown name or a file: raised inside, with its line.
            except CodeError as error:
                if step and step.error and f"ValueError: {step.error}"[:200] in str(error):
                    raise Refused(f"{error}, from {step.tool}({json.dumps(step.arguments)[:300]})") from error
                raise
        answer, made = paused.output
        yield from _first(unsaid, made)
        return sandbox.data(answer, entry="solve")


def _first(calls: list[Call], count: object) -> Generator[Call, Step, None]:
    """The count comes from drafted code's own memory, so it may be anything."""
    for call in calls[: count if isinstance(count, int) else 0]:  # noqa: UP028 (a list cannot be sent to)
        yield call


def _call(sandbox: Sandbox, paused: FunctionSnapshot) -> Call:
    match sandbox.data(paused.args[0] if paused.args else None, entry="solve"):
        case [str(tool), dict(arguments)]:
            return Call(tool=tool, arguments=arguments)
    raise sandbox.error('call() takes the name of a tool, then keywords: call("tool", name=value)', entry="solve")
