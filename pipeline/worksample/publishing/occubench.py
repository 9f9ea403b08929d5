"""Reads OccuBench's layout: a file of tasks, a file of scenarios, and a simulator config for each task."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import BaseModel

from worksample.errors import InputError
from worksample.publishing.names import check_names
from worksample.records.base import Json, JsonObject, digest, slug
from worksample.records.blueprint import Criterion
from worksample.records.dataset import DatasetInfo, Funnel, TaskSet
from worksample.records.task import Task
from worksample.storage.edited import validate
from worksample.version import __version__

TASKS = "eval_benchmark_solvable.jsonl"
SCENARIOS = "task_scenario_all_pool.jsonl"
CONFIGS = "world_model_configs"


# These check only what we use. Other keys are ignored here, and kept in Task.imported.
class _Line(BaseModel):
    task_id: int
    difficulty_level: int
    task_scenario_name: str
    agent_instruction: str
    env_name: str
    verification_plan: str
    solution_plan: str = ""


class _Scenario(BaseModel):
    category: str
    domain: str
    task_scenario_name: str


class _Action(BaseModel):
    name: str
    description: str = ""
    parameters: JsonObject = {"type": "object", "properties": {}}


class _Config(BaseModel):
    world_model_system_prompt: str
    action_set_definitions: list[_Action]
    task_initial_state: JsonObject


class Imported(BaseModel):
    """The form of Task.imported."""

    task: _Line
    config: _Config
    scenario: _Scenario


def is_occubench(folder: Path) -> bool:
    return (folder / TASKS).is_file()


def read_occubench(folder: Path) -> TaskSet:
    scenarios = {validate(s, _Scenario, where=at).task_scenario_name: s for at, s in _lines(folder / SCENARIOS)}
    tasks: dict[str, Task] = {}
    for where, line in _lines(folder / TASKS):
        task = _task(line, scenarios, folder, where)
        if tasks.setdefault(task.id, task) is not task:
            raise InputError(f"{where}: task_id {line['task_id']} is given twice")
    funnel = Funnel(drafted=len(tasks), kept=len(tasks))
    info = DatasetInfo(name="occubench", funnel=funnel, imported_scenarios=list(scenarios.values()))
    return TaskSet(tasks=list(tasks.values()), info=info)


def _task(data: Json, scenarios: dict[str, JsonObject], folder: Path, where: str) -> Task:
    line = validate(data, _Line, where=where)
    check_names(where, [line.env_name])
    if (scenario := scenarios.get(line.task_scenario_name)) is None:
        raise InputError(f"{where}: {SCENARIOS} has no scenario {line.task_scenario_name!r}")
    path = folder / CONFIGS / f"{line.env_name}.json"
    stored = _parse(_bytes(path), str(path))
    config = validate(stored, _Config, where=str(path))
    return Task(
        id=f"occubench-{line.task_id}",
        blueprint=_cluster(line.task_scenario_name, scenarios),
        industry=scenario["category"],
        domain=scenario["domain"],
        scenario=line.task_scenario_name,
        level=line.difficulty_level,
        seed=0,
        drafter="imported",
        worksample_version=__version__,
        instruction=line.agent_instruction,
        tools=[_tool(action) for action in config.action_set_definitions],
        initial_state=config.task_initial_state,
        criteria=[Criterion(id="verification_plan", kind="outcome", text=line.verification_plan, judged=True)],
        plan=line.solution_plan,
        imported={"task": data, "config": stored, "scenario": scenario},
    )


def _cluster(scenario: str, scenarios: Iterable[str]) -> str:
    """Tasks cluster by this, and long names that begin alike have one slug."""
    name = slug(scenario)
    return name if sum(slug(other) == name for other in scenarios) == 1 else f"{name}-{digest(scenario)[:8]}"


def _tool(action: _Action) -> JsonObject:
    # An example output is for the simulator. Where it has strayed into the schema, the agent would see it.
    parameters = {key: value for key, value in action.parameters.items() if key != "example_output"}
    return {"type": "function", "function": action.model_dump() | {"parameters": parameters}}


def _lines(path: Path) -> Iterator[tuple[str, Json]]:
    for number, line in enumerate(_bytes(path).splitlines(), 1):
        if line.strip():
            yield f"{path}:{number}", _parse(line, f"{path}:{number}")


def _bytes(path: Path) -> bytes:
    if not path.is_file():
        raise InputError(f"{path}: missing; OccuBench's data folder holds {TASKS}, {SCENARIOS} and {CONFIGS}/")
    return path.read_bytes()


def _parse(data: bytes, where: str) -> Json:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: not valid JSON") from error
