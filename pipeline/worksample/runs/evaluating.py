"""`evaluate`: every agent works every task under every fault mode."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from worksample.branches import for_each
from worksample.errors import InputError
from worksample.grading.judge import judge_for
from worksample.probing.agents import SIMULATED_POOL, Agent, resolve_agent
from worksample.probing.builtin import Solver
from worksample.probing.episodes import episode_id
from worksample.probing.loop import ModelAgent
from worksample.records.dataset import Stream, TaskSet
from worksample.records.episode import Conditions
from worksample.records.evaluation import Evaluation
from worksample.records.settings import Settings
from worksample.records.task import USABLE
from worksample.runs import choosing
from worksample.runs.choosing import Names
from worksample.runs.forecast import Job, forecast
from worksample.runs.progress import Progress
from worksample.runs.results import keep_tasks, source_name, write_results
from worksample.runs.settings import load_settings
from worksample.runs.sources import aopen_tasks
from worksample.runs.workspace import Workspace, open_workspace

AgentLike = str | Callable[..., Any]


async def evaluate(
    tasks: str | Path | TaskSet,
    *,
    agent: AgentLike | Sequence[AgentLike] | None = None,
    out: str | Path | None = None,
    faults: Names = "E0",
    fault_count: int = 2,
    fault_duration: int = 2,
    world: str | None = None,
    repeats: int = 1,
    task: Names | None = None,
    split: Names | None = None,
    limit: int | None = None,
    dry_run: bool = False,
    config: str | Path | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Evaluation:
    """Run agents, by name or as Python callables, and sum up. Given again, it runs only what has no verdict."""
    chosen, progress = load_settings(config, **settings), progress or Progress()
    choosing.at_least_one(repeats=repeats)
    modes = choosing.choose_conditions(chosen, faults, world, fault_count=fault_count, fault_duration=fault_duration)
    agents = _agents(agent, chosen)
    source = await aopen_tasks(tasks, chosen, task)
    selected = choosing.choose_tasks(source, task, split, limit)
    _check(selected, agents, modes[0], world)
    _note_surprises(source, chosen, world, progress)

    jobs = Stream(lambda: _jobs(selected, agents, modes, repeats))
    folder = Path(out or choosing.default_folder(tasks, "evaluation"))
    if dry_run:
        return Evaluation(source=source_name(tasks), folder=str(folder), forecast=forecast(jobs, folder))
    async with open_workspace(folder, "evaluation", chosen, progress) as workspace:
        ids = await _run(workspace, jobs)
        keep_tasks(folder, selected)
        return write_results(workspace, source_name(tasks), ids)


async def _run(workspace: Workspace, jobs: Stream[Job]) -> list[str]:
    async def run(job: Job) -> None:
        await workspace.episode(*job)
        workspace.progress.advance("episodes")

    ids = [episode_id(*job) for job in jobs]
    workspace.progress.start("episodes", len(ids))
    await for_each(jobs, run, limit=workspace.executor.width)
    workspace.episodes.compact()
    return ids


def _jobs(tasks: TaskSet, agents: list[Agent], modes: list[Conditions], repeats: int) -> Iterator[Job]:
    for task in tasks.tasks:
        bundle = tasks.bundle(task)
        for agent, conditions, repeat in product(agents, modes, range(repeats)):
            yield Job(bundle, agent, conditions.replace(repeat=repeat))


def _agents(given: AgentLike | Sequence[AgentLike] | None, settings: Settings) -> list[Agent]:
    if given is None:
        given = [settings.model] if settings.model else settings.pool or SIMULATED_POOL
    wanted = choosing.listed(given) if isinstance(given, str) else [given] if callable(given) else given
    agents: dict[str, Agent] = {}
    for agent in (resolve_agent(each, settings) for each in wanted):
        if agents.setdefault(agent.name, agent).version != agent.version:
            raise InputError(f"two agents are called {agent.name}; give each function a name of its own")
    if not agents:
        raise InputError("--agent names no agent; give a model's name, builtin/NAME or module:function")
    return list(agents.values())


def _check(tasks: TaskSet, agents: list[Agent], conditions: Conditions, world: str | None) -> None:
    for bundle in map(tasks.bundle, tasks.tasks):
        choosing.refuse_unrunnable(bundle, conditions, world)
        for agent in agents:
            if isinstance(agent, ModelAgent):
                choosing.refuse_own_judge(judge_for(bundle, conditions.judge), agent.name, agent.spec.model)
            elif isinstance(agent, Solver) and bundle.blueprint is None:
                raise InputError(f"{agent.name} runs a task's solution, and {bundle.task.id} has none: name a model")


def _note_surprises(source: TaskSet, settings: Settings, world: str | None, progress: Progress) -> None:
    if settings.world_model and world is None and source.blueprints:
        progress.note("Tasks that have code run in the code world; --world model gives them to the simulator.")
    # A dataset's rejected tasks were reported when it was made. These come straight from a blueprint.
    if source.drawn and (failed := sum(task.verdict not in USABLE for task in source.tasks)):
        progress.note(f"Left out: {failed} tasks that were not kept. `worksample certify` checks them.")
