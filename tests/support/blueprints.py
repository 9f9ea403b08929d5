"""Edited copies of blueprints, in memory, and runs of their solutions."""

from worksample.certifying.trial import drive
from worksample.grading.checks import grade
from worksample.worlds.code import CodeWorld
from worksample.worlds.solution import solving


def with_code(blueprint, **parts):
    return blueprint.replace(code=blueprint.code.replace(**parts))


def edited(blueprint, part, old, new):
    source = getattr(blueprint.code, part)
    assert old in source
    return with_code(blueprint, **{part: source.replace(old, new)})


def extended(blueprint, part, source):
    """A function in `source` takes the place of the one of the same name."""
    return with_code(blueprint, **{part: f"{getattr(blueprint.code, part)}\n{source}"})


def verdict_on_calls(bundle, calls, answer):
    world = CodeWorld(bundle.blueprint, bundle.task.initial_state)
    steps = [world.call(call.tool, call.arguments) for call in calls]
    return grade(bundle, steps, world.state, answer)


def verdict_on_solution(bundle, ignore=()):
    world, steps = CodeWorld(bundle.blueprint, bundle.task.initial_state), []

    def make(call):
        steps.append(world.call(call.tool, call.arguments))
        return steps[-1]

    answer = drive(solving(bundle.blueprint, bundle.task.brief, ignore), make)
    return grade(bundle, steps, world.state, answer)
