"""A task's world during one episode: code or a simulator, the user, and the injected faults."""

from worksample.errors import InputError
from worksample.models.asking import Models, Speaker
from worksample.records.base import JsonObject
from worksample.records.blueprint import ASK_USER
from worksample.records.episode import Conditions, Step
from worksample.records.task import Bundle
from worksample.worlds.code import CodeWorld
from worksample.worlds.faults import Faults
from worksample.worlds.model import ModelWorld
from worksample.worlds.model_user import ask_model_user


class LiveWorld:
    def __init__(self, bundle: Bundle, conditions: Conditions, models: Models, attempt: str) -> None:
        self.state = bundle.task.initial_state
        self._blueprint, self._attempt = bundle.blueprint, attempt
        self._faults = Faults(bundle, conditions)
        self._history: list[Step] = []
        self._user = Speaker(models, conditions.user_model, "user") if conditions.user_model else None
        self._simulated: ModelWorld | None = None
        if conditions.world == "model":
            if conditions.world_model is None:
                raise InputError(f"{bundle.task.id} runs in the model world: name a simulator with --world-model")
            self._simulated = ModelWorld(bundle, Speaker(models, conditions.world_model, "simulator"), attempt)

    async def call(self, tool: str, arguments: JsonObject) -> Step:
        """Answer a validated call. One that a fault harms leaves the world as it was, even if reads advance it."""
        if failed := self._faults.before(tool, arguments):
            return failed
        step, state = await self._answer(tool, arguments)
        step = self._faults.after(step, self._history, self.state.get("now"))
        if step.fault is None:
            self.state = state
            self._history.append(step)
        return step

    async def _answer(self, tool: str, arguments: JsonObject) -> tuple[Step, JsonObject]:
        if self._simulated and (self._blueprint is None or tool != ASK_USER):
            return await self._simulated.call(tool, arguments, self.state, self._history)
        assert self._blueprint, "a task without code has a simulator"
        if tool == ASK_USER and self._user:
            persona = self._blueprint.user
            step = await ask_model_user(self._user, persona, arguments, self.state, self._history, self._attempt)
            return step, self.state
        world = CodeWorld(self._blueprint, self.state)
        return world.call(tool, arguments), world.state
