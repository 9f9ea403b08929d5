"""The model world: a simulator answers each call from the environment's description and the history."""

import json
import re
from collections.abc import Sequence

from pydantic import BaseModel

from worksample.errors import ModelError
from worksample.models.asking import Speaker
from worksample.models.prompts import render
from worksample.records.base import Json, JsonObject, to_json
from worksample.records.blueprint import Blueprint
from worksample.records.episode import Step
from worksample.records.model import Request
from worksample.records.task import Bundle
from worksample.worlds.arguments import misfit
from worksample.worlds.changes import apply, diff
from worksample.worlds.code import CodeWorld, world_keys

_JSON_SPAN = re.compile(r"[{\[].*[}\]]", re.DOTALL)
_APPENDED_TOOLS = "\n{action_set_definitions}: "


class Simulated(BaseModel):
    result: Json
    error: str | None = None
    changes: list[JsonObject] = []


class ModelWorld:
    """Holds no state, so that a call can be taken back and the steps of a replay can be asked at once."""

    def __init__(self, bundle: Bundle, simulator: Speaker, attempt: str) -> None:
        self._blueprint, self._simulator, self._attempt = bundle.blueprint, simulator, attempt
        self._prompt = _describe(bundle, bundle.blueprint) if bundle.blueprint else simulator_prompt(bundle)

    async def call(
        self, tool: str, arguments: JsonObject, state: JsonObject, history: Sequence[Step]
    ) -> tuple[Step, JsonObject]:
        """The step and the state after it, for a call already validated. ModelError if the reply is unusable."""
        if self._blueprint is None:
            return await self._observe(tool, arguments, history), state
        blueprint = self._blueprint
        reply = await self._simulator.ask(
            "simulator_turn",
            Simulated,
            attempt=self._attempt,
            check=lambda reply: _problems(blueprint, tool, state, reply.changes),
            description=self._prompt,
            history=[_entry(step) for step in history],
            call={"tool": tool, "arguments": arguments},
        )
        after = apply(state, reply.changes)
        step = Step(tool=tool, arguments=arguments, changes=diff(state, after))
        if reply.error:
            return step.replace(error=reply.error, error_kind="refused"), after
        return step.replace(result=reply.result), after

    async def _observe(self, tool: str, arguments: JsonObject, history: Sequence[Step]) -> Step:
        """An imported prompt asks for the bare observation, and keeps the state to itself."""
        messages = [{"role": "system", "content": self._prompt}]
        for step in history:
            messages += [
                _action(step.tool, step.arguments),
                {"role": "assistant", "content": to_json(step.observation)},
            ]
        models, spec, role = self._simulator.models, self._simulator.spec, self._simulator.role
        request = Request(model=spec, role=role, messages=[*messages, _action(tool, arguments)], attempt=self._attempt)
        reply = await models.complete(request)
        span = None if reply.truncated else _JSON_SPAN.search(reply.text)
        try:
            observation = json.loads(span[0] if span else "", strict=False)
        except ValueError as error:
            await models.forget(request)
            raise ModelError(
                f"the {role} ({spec.name}) did not answer {tool} with JSON: {reply.text[:80]!r}"
            ) from error
        if isinstance(observation, dict) and observation.keys() == {"error"} and observation["error"]:
            return Step(tool=tool, arguments=arguments, error=str(observation["error"]), error_kind="refused")
        return Step(tool=tool, arguments=arguments, result=observation)


def simulator_prompt(bundle: Bundle) -> str:
    """A system prompt under which a model answers each `{"name", "arguments"}` with the bare observation."""
    if bundle.blueprint:
        return render("simulator_standalone", description=_describe(bundle, bundle.blueprint))
    prompt = (bundle.task.imported or {})["config"]["world_model_system_prompt"]
    # OccuBench doubled every brace, then appended the tools undoubled: there `}}` is real JSON.
    head, marker, tools = prompt.rpartition(_APPENDED_TOOLS)
    return str(head.replace("{{", "{").replace("}}", "}") + marker + tools)


def _describe(bundle: Bundle, blueprint: Blueprint) -> str:
    return render("simulator", blueprint=blueprint, task=bundle.task, shapes=_shapes(bundle, blueprint))


def _shapes(bundle: Bundle, blueprint: Blueprint) -> dict[str, list[Json]]:
    """By tool, the forms that its results take in the reference run. Values would give the answers away."""
    world = CodeWorld(blueprint, bundle.task.initial_state)
    results: dict[str, list[Json]] = {}
    for call in bundle.task.reference_calls:
        if (step := world.call(call.tool, call.arguments)).error is None:
            results.setdefault(call.tool, []).append(step.result)
    return {tool: _shape(seen)[:2] for tool, seen in results.items()}


def _shape(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _shape(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list({to_json(shape): shape for shape in map(_shape, value)}.values())
    return None if value is None else f"<{type(value).__name__}>"


def _problems(blueprint: Blueprint, tool: str, state: JsonObject, changes: list[JsonObject]) -> list[str]:
    """A simulator's slip must not pass for the agent's doing."""
    if any(change.keys() - {"path", "before", "after"} for change in changes):
        return ['a change has a "path" and, unless it removes a value, an "after"']
    try:
        after = apply(state, changes)
    except ValueError as error:
        return [str(error)]
    moved = {change["path"][0] for change in diff(state, after)}
    declared = blueprint.tool(tool)
    if declared and declared.kind == "read" and (barred := moved - world_keys(blueprint)):
        return [f"{tool} only reads, and cannot change {', '.join(sorted(map(str, barred)))}"]
    schema = blueprint.environment.state_schema
    if moved and (problem := misfit(schema, after)) and not misfit(schema, state):
        return [f"the changed state does not fit its schema: {problem}"]
    return []


def _entry(step: Step) -> JsonObject:
    changes = [{side: value for side, value in change.items() if side != "before"} for change in step.changes]
    return step.model_dump(include={"tool", "arguments", "result", "error"}) | {"changes": changes}


def _action(tool: str, arguments: Json) -> dict[str, str]:
    return {"role": "user", "content": to_json({"name": tool, "arguments": arguments})}
