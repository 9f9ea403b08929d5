"""Runs a blueprint's solution one call at a time, against whatever world the caller has."""

import json
from collections.abc import Generator, Iterable

from pydantic_monty import FunctionSnapshot, MontyComplete

from worksample.errors import CodeError
from worksample.records.base import Json, JsonObject
from worksample.records.blueprint import Blueprint
from worksample.records.episode import Step
from worksample.records.task import Call
from worksample.worlds.sandbox import Sandbox

MAX_CALLS = 2000
_DRIVER = f"""
_ws_made = [0]
def _ws_call(_ws_tool, **arguments):
    _ws_made[0] += 1
    if _ws_made[0] > {MAX_CALLS}:
        raise RuntimeError("this loop does not end: more than {MAX_CALLS} tool calls")
    error, result = _ws_json.loads(_ws_host(_ws_json.dumps([_ws_tool, arguments], allow_nan=False)))
    if error is not None:
        raise ValueError(error)
    return result
"""
_SOLVE = "_ws_json.dumps(solve(_ws_call, _ws_json.loads(_ws_brief), set(_ws_json.loads(_ws_ignore))), allow_nan=False)"


class Refused(CodeError):
    """The solution stopped at a tool's error that it did not expect."""


def solving(blueprint: Blueprint, brief: JsonObject, ignore: Iterable[str] = ()) -> Generator[Call, Step, Json]:
    """Yields each call, is sent its step, and returns the answer. It holds a sandbox until it ends or is closed."""
    with Sandbox("solution.py", blueprint.code.solution, _DRIVER) as sandbox:
        with sandbox.blaming("solve"):
            paused = sandbox.start(_SOLVE, _ws_brief=json.dumps(brief), _ws_ignore=json.dumps(sorted(ignore)))
        while not isinstance(paused, MontyComplete):
            step = None
            if isinstance(paused, FunctionSnapshot) and paused.function_name == "_ws_host":
                step = yield _call(sandbox, paused)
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
        return sandbox.data(paused.output, entry="solve")


def _call(sandbox: Sandbox, paused: FunctionSnapshot) -> Call:
    match sandbox.data(paused.args[0] if paused.args else None, entry="solve"):
        case [str(tool), dict(arguments)]:
            return Call(tool=tool, arguments=arguments)
    raise sandbox.error('call() takes the name of a tool, then keywords: call("tool", name=value)', entry="solve")
