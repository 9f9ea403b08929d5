"""Writes OccuBench's layout. An imported task goes back as it came.

Ours must be recast: that harness has no code, no reference tools and no `finish`. So the instruction carries the
documents and asks for the answer as a last message, a model simulates the tools, and a model judges from a plan.
"""

import json
from functools import cache
from itertools import count
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from worksample.publishing.excerpts import excerpts
from worksample.publishing.names import check_names
from worksample.publishing.occubench import CONFIGS, SCENARIOS, TASKS
from worksample.publishing.output import write_lines
from worksample.publishing.reference import replay_reference
from worksample.records.base import Json, JsonObject, to_json
from worksample.records.dataset import TaskSet
from worksample.records.episode import Step
from worksample.records.task import Bundle, Task
from worksample.worlds.model import simulator_prompt


def write_occubench(tasks: TaskSet, folder: Path) -> int:
    """Fill an empty folder, and say with how many tasks."""
    (folder / CONFIGS).mkdir()
    scenarios = {to_json(line): line for line in tasks.info.imported_scenarios}
    names = _scenario_names(tasks)
    taken = {task.imported["task"]["task_id"] for task in tasks if task.imported}
    numbers = (number for number in count(1) if number not in taken)

    def line_of(task: Task) -> Json:
        parts = task.imported or _recast(tasks.bundle(task), next(numbers), names)
        _write_config(folder, parts["task"]["env_name"], parts["config"])
        scenarios.setdefault(to_json(parts["scenario"]), parts["scenario"])
        return parts["task"]

    written = write_lines(folder / TASKS, map(line_of, tasks))
    write_lines(folder / SCENARIOS, scenarios.values())
    return written


def _scenario_names(tasks: TaskSet) -> dict[str, str]:
    """By blueprint. The name is what joins a task to its industry, so no two may share one."""
    names: dict[str, str] = {}
    for id, blueprint in sorted(tasks.blueprints.items()):
        names[id] = f"{id}: {blueprint.scenario}" if blueprint.scenario in names.values() else blueprint.scenario
    return names


def _write_config(folder: Path, name: str, config: JsonObject) -> None:
    check_names("env_name", [name])
    text = json.dumps(config, indent=2, ensure_ascii=False)
    (folder / CONFIGS / f"{name}.json").write_bytes(text.encode("utf-8", "backslashreplace"))


def _recast(bundle: Bundle, number: int, scenario_names: dict[str, str]) -> JsonObject:
    task, steps = bundle.task, replay_reference(bundle)
    assert bundle.blueprint, "The replay needs one."
    scenario, environment = scenario_names[task.blueprint], f"env_{task.version[:12]}"
    line = {
        "task_id": number,
        "difficulty_level": task.level,
        "task_scenario_name": scenario,
        "agent_instruction": _render("instruction", task=task, documents=excerpts(bundle)),
        "env_name": environment,
        "verification_plan": _render("verification", task=task, blueprint=bundle.blueprint, steps=steps),
        "solution_plan": task.plan,
        "worksample_id": task.id,
    }
    config = {
        "environment_name": environment,
        "world_model_system_prompt": simulator_prompt(bundle),
        "action_set_definitions": [_action(tool["function"], steps) for tool in task.tools],
        "state_description": _state_description(bundle.blueprint.environment.state_schema, task.initial_state),
        "task_initial_state": task.initial_state,
    }
    place = {"category": task.industry, "domain": task.domain, "task_scenario_name": scenario}
    return {"task": line, "config": config, "scenario": place}


def _action(function: JsonObject, steps: list[Step]) -> JsonObject:
    results = (step.result for step in steps if step.tool == function["name"] and step.error is None)
    return function | {"example_output": next(results, None)}


def _state_description(schema: JsonObject, state: JsonObject) -> dict[str, str]:
    described = {key: field for key, field in schema.get("properties", {}).items() if isinstance(field, dict)}
    return {key: described.get(key, {}).get("description", "") for key in state}


def _render(name: str, **variables: object) -> str:
    return _templates().get_template(f"occubench_{name}.jinja").render(variables).strip()


@cache
def _templates() -> Environment:
    loader = PackageLoader(__package__)
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["json"] = to_json
    return environment
