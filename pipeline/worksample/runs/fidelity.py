"""`evaluate --fidelity`: how closely a simulator matches the code, on the reference's calls."""

from pathlib import Path
from typing import Any

from worksample.branches import for_each
from worksample.errors import Fault, InputError
from worksample.probing.fidelity import measure_fidelity
from worksample.records.dataset import TaskSet
from worksample.records.episode import Fidelity
from worksample.records.evaluation import SimulatorFidelity
from worksample.records.task import Task
from worksample.runs.choosing import Names, choose_tasks, default_folder
from worksample.runs.progress import Progress
from worksample.runs.settings import load_settings
from worksample.runs.sources import open_tasks
from worksample.runs.workspace import open_workspace
from worksample.storage.files import write_text


async def fidelity(
    tasks: str | Path | TaskSet,
    *,
    out: str | Path | None = None,
    task: Names | None = None,
    split: Names | None = None,
    limit: int | None = None,
    config: str | Path | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> SimulatorFidelity:
    """Replay each task's reference calls in the code world and with `world_model`, and compare."""
    chosen = load_settings(config, **settings)
    if not chosen.world_model:
        raise InputError("--fidelity measures a simulator: name one with --world-model")
    simulator = chosen.spec(chosen.world_model)
    selected = choose_tasks(open_tasks(tasks, chosen, task), task, split, limit)
    if codeless := next((each for each in selected.tasks if each.blueprint not in selected.blueprints), None):
        raise InputError(f"{codeless.id} has no code to compare a simulator with; measure fidelity on tasks that have")
    folder = Path(out or default_folder(tasks, "evaluation"))
    measured: list[Fidelity] = []
    unmeasured: dict[str, str] = {}
    async with open_workspace(folder, "evaluation", chosen, progress, resumes=False) as workspace:

        async def measure(each: Task) -> None:
            try:
                measured.append(await measure_fidelity(selected.bundle(each), simulator, workspace.models))
            except Fault as fault:
                unmeasured[each.id] = str(fault)
            workspace.progress.advance("fidelity")

        workspace.progress.start("fidelity", sum(1 for _ in selected.tasks))
        await for_each(selected.tasks, measure, limit=chosen.concurrency)
        result = _summed(simulator.name, folder, measured, unmeasured)
        write_text(Path(result.file), result.model_dump_json(indent=1) + "\n")
    return result


def _summed(simulator: str, folder: Path, tasks: list[Fidelity], unmeasured: dict[str, str]) -> SimulatorFidelity:
    calls, equal = sum(task.calls for task in tasks), sum(task.equal_observations for task in tasks)
    return SimulatorFidelity(
        world_model=simulator,
        file=str(folder / "fidelity.json"),
        fidelity=equal / calls if calls else None,
        calls=calls,
        equal_observations=equal,
        equal_states=sum(task.state_equal for task in tasks),
        equal_verdicts=sum(task.verdict_agrees for task in tasks),
        tasks=sorted(tasks, key=lambda task: task.task),
        unscored=dict(sorted(unmeasured.items())),
    )
