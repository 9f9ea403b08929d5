"""A task's reference run, replayed so that its results and state changes are known."""

from worksample.errors import InputError
from worksample.records.episode import Step
from worksample.records.task import Bundle
from worksample.worlds.code import CodeWorld


def replay_reference(bundle: Bundle) -> list[Step]:
    task = bundle.task
    if bundle.blueprint is None:
        raise InputError(f"task {task.id}: the dataset lacks its blueprint, {task.blueprint}")
    world = CodeWorld(bundle.blueprint, task.initial_state)
    return [world.call(call.tool, call.arguments) for call in task.reference_calls]
