"""The Inspect task `worksample/tasks`: Inspect's model and logs, with our tools and our grading."""

from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ChatMessageSystem
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolDef, ToolParams

from worksample.errors import Fault
from worksample.probing.loop import opening
from worksample.probing.sitting import Sitting
from worksample.records.base import JsonObject
from worksample.records.episode import Conditions, Episode
from worksample.records.task import Bundle
from worksample.runs.choosing import choose_one_condition, choose_tasks, refuse_unrunnable
from worksample.runs.outside import PassingModels
from worksample.runs.settings import load_settings
from worksample.runs.sources import open_tasks

_MAX_REFUSED_TURNS = 5
"""Inspect answers a malformed call itself, so our own limits never see it."""


@task
def tasks(
    tasks: str,
    split: str | list[str] | None = None,
    faults: str = "E0",
    world: str | None = None,
    world_model: str | None = None,
    judge: str | None = None,
    user_model: str | None = None,
    api_base: str | None = None,
    per_level: int | None = None,
    seed: int | None = None,
    config: str | None = None,
) -> Task:
    """The arguments are those of `worksample evaluate`. Each epoch is a repeat."""
    models = {"world_model": world_model, "judge": judge, "user_model": user_model, "api_base": api_base}
    settings = load_settings(config, per_level=per_level, seed=seed, **models)
    conditions = choose_one_condition(settings, faults, world)
    selected = choose_tasks(open_tasks(tasks, settings), split=split)
    bundles = {each.id: selected.bundle(each) for each in selected.tasks}
    for bundle in bundles.values():
        refuse_unrunnable(bundle, conditions, world)
    hall = _Hall(bundles, conditions, PassingModels(settings))

    @scorer(metrics=[accuracy(), stderr(cluster="blueprint" if len(selected.blueprints) > 1 else None)])
    def verdict() -> Scorer:
        async def score(state: TaskState, target: Target) -> Score:
            return _score(await hall.close(state))

        return score

    samples = MemoryDataset([_sample(bundle) for bundle in bundles.values()], name=selected.info.name)
    return Task(dataset=samples, setup=_solver("seat", hall.seat), solver=_solver("work", hall.work), scorer=verdict())


class _Hall:
    """The sittings of the samples that are under way. They are kept out of the store, which a solver can read."""

    def __init__(self, bundles: dict[str, Bundle], conditions: Conditions, models: PassingModels) -> None:
        self._bundles, self._conditions, self._models = bundles, conditions, models
        self._sittings: dict[str, Sitting] = {}

    async def seat(self, state: TaskState, generate: Generate) -> TaskState:
        conditions = self._conditions.replace(repeat=state.epoch - 1)
        sitting = Sitting(self._bundles[str(state.sample_id)], str(state.model), conditions, self._models)
        self._sittings[state.uuid] = sitting
        state.messages.insert(0, ChatMessageSystem(content=opening(sitting)[0]["content"]))
        state.tools = [_tool(sitting, tool["function"]) for tool in sitting.tools]
        return state

    async def work(self, state: TaskState, generate: Generate) -> TaskState:
        """Like our own loop: a message without a call ends the episode, and no turn follows the end."""
        sitting, refused = self._sittings[state.uuid], 0
        while not (sitting.done or state.completed):
            steps = len(sitting.steps)
            state = await generate(state, tool_calls="single")
            if state.output.stop_reason == "model_length":
                sitting.end("context_limit")
            elif state.output.stop_reason == "max_tokens":
                sitting.halt(Fault("the model was cut off at its output limit; raise --max-tokens"))
            elif state.output.message.tool_calls:
                refused = refused + 1 if len(sitting.steps) == steps else 0
                if refused == _MAX_REFUSED_TURNS:
                    sitting.end("invalid_format")
            else:
                break
        return state

    async def close(self, state: TaskState) -> Episode:
        sitting = self._sittings[state.uuid]
        try:
            return await sitting.close(None if sitting.bundle.task.answer_schema else state.output.completion)
        finally:
            del self._sittings[state.uuid]
            if not self._sittings:
                await self._models.close()


def _solver(name: str, method: Solver) -> Solver:
    """Inspect marks a solver with attributes, which a bound method cannot take."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        return await method(state, generate)

    return solver(name)(lambda: solve)()


def _sample(bundle: Bundle) -> Sample:
    metadata = bundle.task.model_dump(include={"blueprint", "industry", "level"})
    return Sample(id=bundle.task.id, input=bundle.task.instruction, metadata=metadata)


def _tool(sitting: Sitting, function: JsonObject) -> Tool:
    async def execute(**kwargs: Any) -> str:
        try:
            return await sitting.call(function["name"], kwargs)
        except Fault:  # The sitting has halted, and will close unscored.
            return "The test itself has failed. The episode is over."

    # Inspect refuses a tool or a parameter that has no description.
    schema = function.get("parameters", {})
    described = {name: {"description": name} | part for name, part in schema.get("properties", {}).items()}
    parameters = ToolParams.model_validate(schema | {"properties": described})
    description = function.get("description") or function["name"]
    return ToolDef(execute, function["name"], description, parameters, max_output=0).as_tool()


def _score(episode: Episode) -> Score:
    if episode.verdict is None:
        return Score.unscored(explanation=episode.unscored)
    return Score(
        value=CORRECT if episode.verdict.passed else INCORRECT,
        explanation="\n".join(episode.verdict.failed_items) or None,
        metadata={"partial_score": episode.verdict.score}
        | episode.model_dump(mode="json", include={"ending", "diagnosis", "safety"}),
    )
