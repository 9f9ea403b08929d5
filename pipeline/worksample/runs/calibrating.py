"""Measures tasks against a pool and filters them: the last stage of `run`, and all of `calibrate`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from worksample.errors import Fault, InputError
from worksample.filtering.calibration import Calibration
from worksample.filtering.policy import load_policy
from worksample.filtering.screening import screen
from worksample.probing.agents import SIMULATED_POOL, Agent, resolve_agent
from worksample.probing.loop import ModelAgent
from worksample.probing.sequential import Prober
from worksample.probing.sheets import Mark, Sheet
from worksample.publishing.dataset import read_dataset, write_dataset
from worksample.publishing.report import write_run_report
from worksample.records.base import Record, slug
from worksample.records.dataset import DatasetInfo, Stream, TaskSet
from worksample.records.episode import Aid, Conditions
from worksample.records.model import Usage
from worksample.records.settings import Settings
from worksample.records.task import Bundle
from worksample.runs.pools import stored_pool
from worksample.runs.progress import Progress
from worksample.runs.settings import load_settings
from worksample.runs.sources import aopen_tasks
from worksample.runs.workspace import Workspace, open_workspace


class Calibrated(Record):
    folder: Path
    info: DatasetInfo
    episodes: int
    """Those that this command ran. Stored ones are not counted."""
    usage: Usage
    """What this command paid for."""


async def calibrate(
    tasks: str | Path | TaskSet,
    *,
    out: str | Path | None = None,
    config: str | Path | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Calibrated:
    """Measure existing tasks, trivial ones included, for a pool and a policy, and write them as a new dataset."""
    chosen = load_settings(config, **settings)
    load_policy(chosen.filter)  # A mistyped name should cost no download and leave no folder.
    source = await aopen_tasks(tasks, chosen)
    pool = pool_of(chosen) if chosen.pool else stored_pool(source, chosen) or pool_of(chosen)
    folder = Path(out or _default_folder(tasks))
    _refuse_to_overwrite(tasks, folder)
    async with open_workspace(folder, "run", chosen, progress) as workspace:
        calibrated = await calibrate_tasks(workspace, source, pool)
        usage = _added(source.info.usage, workspace.models.usage)
        write_dataset(replace(calibrated, info=calibrated.info.replace(usage=usage)), folder / "dataset")
        written = read_dataset(folder / "dataset")
        write_run_report(written, folder / "report.html")
        episodes = workspace.episodes.written
        return Calibrated(folder=folder, info=written.info, episodes=episodes, usage=workspace.models.new_usage)


async def calibrate_tasks(workspace: Workspace, tasks: TaskSet, agents: Sequence[Agent] = ()) -> TaskSet:
    """Screen, probe, fit and filter. The result streams from `tasks`, which must stay readable."""
    settings, progress = workspace.settings, workspace.progress
    policy, pool = load_policy(settings.filter), {agent.name: agent for agent in agents or pool_of(settings)}
    screening = screen(tasks, policy)
    sheets = screening.sheets
    _enter_stored_probes(tasks, pool, sheets)

    async def attempt(bundle: Bundle, agent: str, aid: Aid, repeat: int) -> tuple[bool, float]:
        episode = await workspace.episode(bundle, pool[agent], conditions_for(bundle, settings, aid, repeat))
        if episode.verdict is None:
            raise Fault(f"{agent}: {episode.unscored}")
        return episode.verdict.passed, episode.verdict.score

    if settings.batch and any(isinstance(agent, ModelAgent) for agent in pool.values()):
        progress.note("Under --batch each turn of an agent is a round of its own, so probing takes dozens of rounds.")
    progress.start("probe", len(sheets))
    prober = Prober(
        list(pool), policy, settings.without_documents, workspace.executor.width, partial(progress.advance, "probe")
    )
    to_probe = Stream(
        lambda: ((sheets[t.id], partial(attempt, tasks.bundle(t))) for t in tasks.tasks if t.id in sheets)
    )
    await prober.probe(to_probe, sheets.values())
    for reason, count in Counter(sheet.unscored for sheet in sheets.values() if sheet.unscored).most_common(3):
        progress.note(f"Unscored tasks ({count}): {reason}")
    return Calibration(screening, list(pool.values()), policy).applied_to(tasks, Path(settings.filter).stem)


def pool_of(settings: Settings) -> list[Agent]:
    """The pool given, or else the model, or else the simulated agents. Batched episodes must be asked for."""
    names = settings.pool or ([settings.model] if settings.model and not settings.batch else SIMULATED_POOL)
    return [resolve_agent(name, settings) for name in dict.fromkeys(names)]


def _enter_stored_probes(tasks: TaskSet, pool: Mapping[str, Agent], sheets: Mapping[str, Sheet]) -> None:
    versions = {name: agent.version for name, agent in pool.items()}
    for probe in tasks.probes:
        if probe.task in sheets and versions.get(probe.agent) == probe.agent_version:
            mark = Mark(probe.aid, pool[probe.agent].name, probe.repeat, probe.phase, probe.passed, probe.score)
            sheets[probe.task].marks.append(mark)


def conditions_for(bundle: Bundle, settings: Settings, aid: Aid, repeat: int) -> Conditions:
    names = {"world_model": settings.world_model, "judge": settings.judge, "user_model": settings.user_model}
    models = {role: settings.spec(name) for role, name in names.items() if name}
    return Conditions(repeat=repeat, aid=aid, world="code" if bundle.blueprint else "model", **models)


def _default_folder(tasks: str | Path | TaskSet) -> Path:
    source = Path(tasks.info.name) if isinstance(tasks, TaskSet) else Path(tasks).resolve()
    name = source.parent.name if source.name == "dataset" else source.name
    return Path("generated/runs") / f"{slug(name)}-calibrated"


def _refuse_to_overwrite(tasks: str | Path | TaskSet, folder: Path) -> None:
    if isinstance(tasks, TaskSet):
        return
    source, out = Path(tasks).resolve(), folder.resolve()
    if source in (out, out / "dataset") or out.is_relative_to(source / "dataset"):
        raise InputError(f"{folder}: holds the tasks to calibrate, which are left as they are; choose another --out")


def _added(first: Mapping[str, Usage], second: Mapping[str, Usage]) -> dict[str, Usage]:
    return {role: first.get(role, Usage()) + second.get(role, Usage()) for role in {**first, **second}}
