"""A task's world during one episode: code or a simulator, the user, and the injected faults."""

import json
from dataclasses import dataclass, field
from functools import lru_cache

from worksample.errors import InputError
from worksample.models.asking import Models, Speaker
from worksample.records.base import JsonObject, digest, to_json
from worksample.records.blueprint import ASK_USER, Blueprint
from worksample.records.episode import Conditions, Step
from worksample.records.task import Bundle
from worksample.worlds.code import CodeWorld
from worksample.worlds.faults import Faults
from worksample.worlds.model import ModelWorld
from worksample.worlds.model_user import ask_model_user


@dataclass(frozen=True)
class _Position:
    """A state, known by the code, the start and the calls that led to it."""

    id: str
    state: JsonObject = field(compare=False)
    blueprint: Blueprint | None = field(compare=False)


class LiveWorld:
    def __init__(self, bundle: Bundle, conditions: Conditions, models: Models, attempt: str) -> None:
        blueprint, state = bundle.blueprint, bundle.task.initial_state
        code = blueprint and (blueprint.code.tools, blueprint.tools, blueprint.user)
        self._position = _Position(digest(code, to_json(state)), state, blueprint)
        self._blueprint, self._attempt = blueprint, attempt
        self._faults = Faults(bundle, conditions)
        self._history: list[Step] = []
        self._user = Speaker(models, conditions.user_model, "user") if conditions.user_model else None
        self._simulated: ModelWorld | None = None
        if conditions.world == "model":
            if conditions.world_model is None:
                raise InputError(f"{bundle.task.id} runs in the model world: name a simulator with --world-model")
            self._simulated = ModelWorld(bundle, Speaker(models, conditions.world_model, "simulator"), attempt)

    @property
    def state(self) -> JsonObject:
        return self._position.state

    async def call(self, tool: str, arguments: JsonObject) -> Step:
        """Answer a validated call. One that a fault harms leaves the world as it was, even if reads advance it."""
        if failed := self._faults.before(tool, arguments):
            return failed
        step, position = await self._answer(tool, arguments)
        step = self._faults.after(step, self._history, self.state.get("now"))
        if step.fault is None:
            self._position = position
            self._history.append(step)
        return step

    async def _answer(self, tool: str, arguments: JsonObject) -> tuple[Step, _Position]:
        here, blueprint = self._position, self._blueprint
        if tool == ASK_USER and blueprint and self._user:
            step = await ask_model_user(self._user, blueprint.user, arguments, here.state, self._history, self._attempt)
            return step, here
        if self._simulated and not (tool == ASK_USER and blueprint):
            step, state = await self._simulated.call(tool, arguments, here.state, self._history)
            return step, _Position(digest(here.id, step.changes), state, blueprint)
        return _run(here, tool, to_json(arguments))


@lru_cache(maxsize=1024)
def _run(here: _Position, tool: str, arguments: str) -> tuple[Step, _Position]:
    """The sandbox is deterministic, and the many probes of one task mostly make the same calls."""
    assert here.blueprint, "a task without code has a simulator"
    world = CodeWorld(here.blueprint, here.state)
    step = world.call(tool, json.loads(arguments))
    moved = world.state is not here.state
    return step, _Position(digest(here.id, tool, arguments), world.state, here.blueprint) if moved else here
