"""What an episode rests on, and so what its id changes with."""

from worksample.grading.judge import judged_criteria
from worksample.models.prompts import prompt_versions
from worksample.records.base import digest
from worksample.records.blueprint import ASK_USER
from worksample.records.episode import Conditions
from worksample.records.model import ModelSpec
from worksample.records.task import Bundle

_PROMPTS = {"simulator": ("simulator", "simulator_turn"), "judge": ("judge",), "user": ("user",)}


def in_effect(bundle: Bundle, conditions: Conditions) -> Conditions:
    """The conditions without the models that this task has no use for. A task without code needs a simulator."""
    task, blueprint = bundle.task, bundle.blueprint
    world = conditions.world if blueprint else "model"
    has_user = blueprint is not None and any(tool["function"]["name"] == ASK_USER for tool in task.tools)
    return conditions.replace(
        world=world,
        world_model=conditions.world_model if world == "model" else None,
        judge=conditions.judge if judged_criteria(bundle) else None,
        user_model=conditions.user_model if has_user else None,
    )


def identify(bundle: Bundle, agent: str, agent_version: str, conditions: Conditions) -> str:
    conditions = in_effect(bundle, conditions)
    plan = bundle.task.plan if conditions.aid == "plan" else ""
    return digest(agent, agent_version, attempt(bundle, conditions), plan, versions(bundle, conditions))


def attempt(bundle: Bundle, conditions: Conditions) -> str:
    """Keeps the cached replies of episodes apart. The judge is left out, so that a new one reuses the agent's."""
    faults = conditions.faults
    outages = faults if faults == "E0" else f"{faults}:{conditions.fault_count}x{conditions.fault_duration}"
    players = [spec.version for spec in (conditions.world_model, conditions.user_model) if spec]
    return "/".join([bundle.task.id, conditions.aid, outages, conditions.world, *players, str(conditions.repeat)])


def versions(bundle: Bundle, conditions: Conditions) -> dict[str, str]:
    """Of the task, its code and criteria, and the models and prompts around the agent."""
    blueprint = bundle.blueprint
    code = blueprint and (blueprint.code, blueprint.environment.writable)
    found = {"task": bundle.task.version, "blueprint": digest(code, (blueprint or bundle.task).criteria)}
    if blueprint and conditions.world_model:  # For a simulator, the description is the code.
        found["environment"] = digest(blueprint.environment, blueprint.features)
    models: dict[str, ModelSpec | None] = {
        "simulator": conditions.world_model,
        "judge": conditions.judge,
        "user": conditions.user_model,
    }
    for role, spec in models.items():
        if spec:
            found[role] = spec.version
            if role != "simulator" or blueprint:  # An imported task brings its own simulator prompt.
                prompts = prompt_versions()
                found |= {f"prompt {name}": prompts[name] for name in _PROMPTS[role]}
    return found
