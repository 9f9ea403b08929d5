"""How far a simulator can be trusted: the reference's calls, replayed in both worlds."""

from contextlib import suppress

from worksample.branches import together
from worksample.errors import CodeError, InputError
from worksample.grading.checks import grade
from worksample.models.asking import Models, Speaker
from worksample.records.base import JsonObject
from worksample.records.blueprint import ASK_USER, Blueprint
from worksample.records.episode import Fidelity, Finding, Step
from worksample.records.model import ModelSpec
from worksample.records.task import Bundle
from worksample.worlds.changes import apply
from worksample.worlds.code import CodeWorld
from worksample.worlds.model import ModelWorld


async def measure_fidelity(bundle: Bundle, world_model: ModelSpec, models: Models) -> Fidelity:
    """Every call is asked at once, given the code world's true history, so that a batch takes one round."""
    task, blueprint = bundle.task, bundle.blueprint
    if blueprint is None:
        raise InputError(f"{task.id} has no code to compare a simulator with; measure fidelity on tasks that have")
    true_steps, states = _replay(bundle, blueprint)
    world = ModelWorld(bundle, Speaker(models, world_model, "simulator"), attempt="fidelity")

    async def simulate(place: int, true: Step) -> Step:
        if true.tool == ASK_USER:
            return true
        return (await world.call(true.tool, true.arguments, states[place], true_steps[:place]))[0]

    steps = await together(*(simulate(place, true) for place, true in enumerate(true_steps)))
    differences = [
        {"step": number, "tool": true.tool, "code": true.observation, "model": step.observation}
        for number, (true, step) in enumerate(zip(true_steps, steps, strict=True), 1)
        if not _alike(true, step)
    ]
    calls = sum(step.tool != ASK_USER for step in steps)
    final = _accumulated(task.initial_state, steps)
    return Fidelity(
        task=task.id,
        blueprint=task.blueprint,
        world_model=world_model.name,
        calls=calls,
        equal_observations=calls - len(differences),
        state_equal=_public(blueprint, final) == _public(blueprint, states[-1]),
        verdict_agrees=_passes(bundle, steps, final) == _passes(bundle, true_steps, states[-1]),
        differences=differences,
    )


def _replay(bundle: Bundle, blueprint: Blueprint) -> tuple[list[Step], list[JsonObject]]:
    world = CodeWorld(blueprint, bundle.task.initial_state)
    steps, states = [], [world.state]
    for call in bundle.task.reference_calls:
        steps.append(world.call(call.tool, call.arguments))
        states.append(world.state)
    return steps, states


def _alike(true: Step, step: Step) -> bool:
    """The wording of an error is the code's own, and no description gives it."""
    return (true.error is None) == (step.error is None) and true.result == step.result


def _accumulated(state: JsonObject, steps: list[Step]) -> JsonObject:
    for step in steps:
        with suppress(ValueError):  # It builds on a change that the simulator left out earlier.
            state = apply(state, step.changes)
    return state


def _public(blueprint: Blueprint, state: JsonObject) -> JsonObject:
    return {key: value for key, value in state.items() if key not in blueprint.environment.private}


def _passes(bundle: Bundle, steps: list[Step], state: JsonObject) -> bool | None:
    """By the coded criteria alone. None if the checks cannot read the state."""
    granted = [
        Finding(criterion=criterion.id, kind=criterion.kind, items={"met": True}, judged=True)
        for criterion in bundle.task.criteria
        if criterion.judged
    ]
    try:
        return grade(bundle, steps, state, bundle.task.reference_answer, granted).passed
    except CodeError:
        return None
