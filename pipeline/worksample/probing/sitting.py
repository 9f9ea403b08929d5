"""One live episode. Every agent, person and integration works a task through a Sitting."""

import asyncio
import json
from functools import cached_property

from worksample.documents.search import REFERENCE_TOOLS, Library
from worksample.errors import Fault, WorksampleError
from worksample.grading.judge import judge_for
from worksample.models.asking import Models
from worksample.probing import identity
from worksample.probing.limits import Limits, capped
from worksample.probing.scoring import grade_episode
from worksample.records.base import Json, JsonObject, to_json
from worksample.records.blueprint import FINISH, SEARCH_REFERENCE
from worksample.records.episode import Conditions, Ending, Episode, Step
from worksample.records.model import Usage
from worksample.records.task import Bundle
from worksample.version import __version__
from worksample.worlds.arguments import BadArguments, checked
from worksample.worlds.live import LiveWorld

_FINISH_DESCRIPTION = "Hand in your answer. This ends the task, so call it once, when all the work is done."
_STEPS_AT_A_STRETCH = 50
"""The code world answers without waiting, so a long episode must let the others have a turn."""


class Sitting:
    """Raises InputError at once if the task needs a simulator or a judge and the conditions name none."""

    def __init__(
        self,
        bundle: Bundle,
        agent_name: str,
        conditions: Conditions,
        models: Models,
        *,
        agent_version: str = "",
        simulated: bool = False,
    ) -> None:
        self.bundle, self.models = bundle, models
        self.conditions = identity.in_effect(bundle, conditions)
        self.attempt = identity.attempt(bundle, self.conditions)
        self._agent, self._agent_version, self._simulated = agent_name, agent_version, simulated
        self._world = LiveWorld(bundle, self.conditions, models, self.attempt)
        judge_for(bundle, conditions.judge)

        task = bundle.task
        self.instruction = task.instruction + (f"\n\n{task.plan}" if conditions.aid == "plan" else "")
        self.tools = _tools(bundle, conditions)
        self._schemas = {tool["function"]["name"]: tool["function"].get("parameters", {}) for tool in self.tools}
        self._own = {tool["function"]["name"] for tool in task.tools}
        self._limits = Limits(task, conditions)
        self._turn = asyncio.Lock()
        self._halt: WorksampleError | None = None

        self.steps: list[Step] = []
        self.ending: Ending | None = None
        self.answer: Json = None
        # An agent with a conversation, a prompt or a bill of its own records them here.
        self.messages: list[JsonObject] = []
        self.versions: dict[str, str] = {}
        self.usage, self.latency_s = Usage(), 0.0

    @property
    def done(self) -> bool:
        return self.ending is not None

    async def call(self, tool: str, arguments: Json) -> str:
        """The JSON text that the agent sees. Arguments are an object or its JSON text."""
        return (await self._take(tool, arguments))[1]

    async def step(self, tool: str, arguments: Json) -> Step:
        """Like `call`, but gives the whole record, which shows more than an agent may see."""
        return (await self._take(tool, arguments))[0]

    def end(self, ending: Ending) -> None:
        """End the episode, unless it has ended already."""
        self.ending = self.ending or ending

    def halt(self, error: WorksampleError) -> None:
        """Leave the episode without a verdict, even if the agent catches the error and goes on."""
        self._halt, self.ending = self._halt or error, "fault"

    async def submit(self, answer: Json) -> None:
        """Hand in an answer without a call: the last message where there is no `finish`, or else its arguments."""
        if self.done:
            return
        if self.bundle.task.answer_schema is None:
            self.answer, self.ending = answer, "finished"
        else:
            await self.call(FINISH, answer)
            self.end("invalid_format")

    async def close(self, answer: Json = None) -> Episode:
        """The episode, graded and diagnosed, or unscored after a fault. Paused and InputError are raised."""
        if answer is not None:
            await self.submit(answer)
        self.end("stopped")
        if self._halt is None:
            return await grade_episode(self.bundle, self._record(), self.models, self.conditions.judge)
        if not isinstance(self._halt, Fault):
            raise self._halt
        return self._record().replace(unscored=str(self._halt))

    async def _take(self, tool: str, arguments: Json) -> tuple[Step, str]:
        async with self._turn:
            if self.done:
                late = Step(tool=tool, arguments=arguments, error="The episode is over.", error_kind="refused")
                return late, to_json(late.observation)
            try:
                step = await self._answer(tool, arguments)
            except WorksampleError as error:
                self.halt(error)
                raise
            self.steps.append(step)
            if len(self.steps) % _STEPS_AT_A_STRETCH == 0:
                await asyncio.sleep(0)
            shown = capped(to_json(step.observation))
            if ending := self._limits.after(step, shown):
                self.end(ending)
            return step, shown

    async def _answer(self, tool: str, given: Json) -> Step:
        try:
            arguments = _parsed(given)
        except (ValueError, TypeError, RecursionError) as error:
            problem = f"The arguments must be one JSON object: {error}"
            return Step(tool=tool, arguments=str(given), error=problem, error_kind="format")
        if tool not in self._schemas:
            problem = f"There is no tool {tool!r}. The tools are {', '.join(self._schemas)}."
            return Step(tool=tool, arguments=arguments, error=problem, error_kind="unknown_tool")
        try:
            arguments = checked(self._schemas[tool], arguments)
        except BadArguments as error:
            kind = "format" if tool == FINISH else "arguments"
            return Step(tool=tool, arguments=arguments, error=str(error), error_kind=kind)
        return await self._world.call(tool, arguments) if tool in self._own else self._built_in(tool, arguments)

    def _built_in(self, tool: str, arguments: JsonObject) -> Step:
        step = Step(tool=tool, arguments=arguments)
        if tool == FINISH:
            self.answer, self.ending = arguments, "finished"
            return step.replace(result={"finished": True})
        if tool == SEARCH_REFERENCE:
            return step.replace(result=self._library.search(arguments["query"]))
        try:
            return step.replace(result=self._library.read(arguments["section"]))
        except ValueError as error:
            return step.replace(error=str(error), error_kind="refused")

    @cached_property
    def _library(self) -> Library:
        return Library(self.bundle.documents)

    def _record(self) -> Episode:
        task, own = self.bundle.task, {"agent": self._agent_version, "worksample": __version__}
        return Episode(
            id=identity.identify(self.bundle, self._agent, self._agent_version, self.conditions),
            task=task.id,
            blueprint=task.blueprint,
            industry=task.industry,
            level=task.level,
            agent=self._agent,
            simulated=self._simulated,
            conditions=self.conditions,
            versions=identity.versions(self.bundle, self.conditions) | own | self.versions,
            messages=self.messages,
            steps=self.steps,
            final_state=self._world.state,
            answer=self.answer,
            ending=self.ending or "stopped",
            reference_calls=len(task.reference_calls),
            usage=self.usage,
            latency_s=self.latency_s,
        )


def _tools(bundle: Bundle, conditions: Conditions) -> list[JsonObject]:
    task = bundle.task
    if task.answer_schema is None:
        return task.tools
    reference = REFERENCE_TOOLS if bundle.documents and conditions.aid != "no_documents" else []
    finish = {"name": FINISH, "description": _FINISH_DESCRIPTION, "parameters": task.answer_schema}
    return [*task.tools, *reference, {"type": "function", "function": finish}]


def _parsed(arguments: Json) -> JsonObject:
    """A copy as plain JSON, without the NaN that Python's parser lets through. Providers send "" for none."""
    if isinstance(arguments, str):
        arguments = json.loads(arguments.strip() or "{}", strict=False)
    if not isinstance(arguments, dict | None):
        raise ValueError(f"got {type(arguments).__name__}")
    return dict(json.loads(json.dumps(arguments or {}, allow_nan=False)))
