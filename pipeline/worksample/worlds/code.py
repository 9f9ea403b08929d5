"""The code world: a blueprint's tools, run in the sandbox over a JSON state."""

import json
from collections.abc import Sequence
from typing import NamedTuple, Self

from worksample.records.base import Json, JsonObject, to_json
from worksample.records.blueprint import ASK_USER, Blueprint, Tool
from worksample.records.episode import Step
from worksample.records.task import Call
from worksample.worlds.arguments import BadArguments, checked
from worksample.worlds.changes import diff
from worksample.worlds.sandbox import Sandbox
from worksample.worlds.user import USER_KEY, ask_user_tool, scripted_reply

ERROR_KEY = "$error"
"""A tool that returns `{"$error": "..."}` shows the agent an error, but its changes stay."""

# The state goes through JSON after each call that may change it, so that a run of calls in one
# session ends exactly as the same calls do in a session each. An error that passes through a `try` loses
# its line in this sandbox, so a call that crashes is made again outside one.
_DRIVER = """
def _ws_play(tools, saved, calls):
    state = _ws_json.loads(saved)
    outcomes = []
    for name, arguments, commits in _ws_json.loads(calls):
        crash = None
        try:
            result = tools[name](state, **arguments)
        except ValueError as refusal:
            outcomes.append([str(refusal), None, None])
            state = _ws_json.loads(saved)
            continue
        except Exception as error:
            crash = error
        if crash is not None:
            _ws_turns[0] = 0
            tools[name](_ws_json.loads(saved), **arguments)
            raise crash
        result = _ws_json.dumps(result, allow_nan=False)
        if commits:
            saved = _ws_json.dumps(state, allow_nan=False)
            state = _ws_json.loads(saved)
        outcomes.append([None, result, saved if commits else None])
    return outcomes
"""


class Move(NamedTuple):
    step: Step
    state: str
    """The state after it, as JSON text."""


class CodeWorld:
    """The world of one episode. It holds no sandbox between calls, so it can wait for a model."""

    def __init__(self, blueprint: Blueprint, state: JsonObject) -> None:
        self._blueprint = blueprint
        self._text = json.dumps(state)
        self.state = state

    def call(self, tool: str, arguments: Json) -> Step:
        with Toolbox(self._blueprint, self.state.get(USER_KEY), trust_reads=False) as toolbox:
            [(step, text)] = toolbox.play(self._text, [Call.model_construct(tool=tool, arguments=arguments)])
        if text == self._text:
            return step
        before, self.state, self._text = self.state, json.loads(text), text
        return step.replace(changes=diff(before, self.state))


class Toolbox:
    """A blueprint's tools, loaded in a sandbox. It keeps no state: each play is given one."""

    def __init__(self, blueprint: Blueprint, user: Json, *, trust_reads: bool) -> None:
        """With `trust_reads`, the state is not saved after a read, unless the world moves by itself."""
        self._tools = {tool.name: tool for tool in tools_of(blueprint, has_user=user is not None)}
        self._user = user
        self._admitted: dict[tuple[str, str], Call | Step] = {}
        self._saves_reads = not trust_reads or bool(world_keys(blueprint))
        self._sandbox = Sandbox("tools.py", blueprint.code.tools, _DRIVER)

    def __enter__(self) -> Self:
        self._sandbox.__enter__()
        return self

    def __exit__(self, *_: object) -> None:
        self._sandbox.__exit__()

    def play(self, state: str, calls: Sequence[Call]) -> list[Move]:
        admitted = [self._admit(call) for call in calls]
        outcomes = iter(self._run(state, [call for call in admitted if isinstance(call, Call)]))
        moves = []
        for call in admitted:
            if isinstance(call, Call):
                refusal, result, saved = next(outcomes)
                state = state if saved is None else self._sandbox.sized(saved, entry=call.tool)
                call = self._step(call, refusal, result)
            moves.append(Move(call, state))
        return moves

    def _admit(self, call: Call) -> Call | Step:
        """Remembered, since certifying makes the same calls in run after run, and validating is slow."""
        key = call.tool, repr(call.arguments)
        if key not in self._admitted:
            self._admitted[key] = self._validated(call)
        return self._admitted[key]

    def _validated(self, call: Call) -> Call | Step:
        """The call as its code takes it, or the step that it comes to without any."""
        if call.tool not in self._tools:
            error = f"unknown tool {call.tool!r}"
            return Step(tool=call.tool, arguments=call.arguments, error=error, error_kind="unknown_tool")
        try:
            arguments = checked(self._tools[call.tool].parameters, call.arguments)
        except BadArguments as error:
            return Step(tool=call.tool, arguments=call.arguments, error=str(error), error_kind="arguments")
        if call.tool == ASK_USER:
            return scripted_reply(self._user, arguments["question"])
        return Call(tool=call.tool, arguments=arguments)

    def _run(self, state: str, calls: list[Call]) -> list[Json]:
        if not calls:
            return []
        names = dict.fromkeys(call.tool for call in calls)
        table = ", ".join(f"{name!r}: {name}" for name in names)
        rows = [[c.tool, c.arguments, self._saves_reads or self._tools[c.tool].kind == "write"] for c in calls]
        expression = f"_ws_play({{{table}}}, _ws_state, _ws_calls)"
        entry = calls[0].tool if len(names) == 1 else ""
        outcomes = self._sandbox.run(expression, entry=entry, _ws_state=state, _ws_calls=json.dumps(rows))
        if not isinstance(outcomes, list) or [len(o) for o in outcomes if isinstance(o, list)] != [3] * len(calls):
            raise self._sandbox.error("names that start with _ws_ are reserved")
        return outcomes

    def _step(self, call: Call, refusal: Json, result: Json) -> Step:
        if refusal is None:
            result = self._sandbox.data(result, entry=call.tool)
            if not (isinstance(result, dict) and ERROR_KEY in result):
                return Step(tool=call.tool, arguments=call.arguments, result=result)
            refusal = result[ERROR_KEY]
        error = refusal if isinstance(refusal, str) else to_json(refusal)
        return Step(tool=call.tool, arguments=call.arguments, error=error or "refused", error_kind="refused")


def tools_of(blueprint: Blueprint, *, has_user: bool) -> list[Tool]:
    """A task's own tools: the blueprint's, and `ask_user` where there is someone to ask."""
    return [*blueprint.tools, ask_user_tool(blueprint.user)] if blueprint.user and has_user else blueprint.tools


def world_keys(blueprint: Blueprint) -> set[str]:
    """The state keys that the world may change by itself."""
    return {*blueprint.environment.private, *blueprint.environment.drifting}
