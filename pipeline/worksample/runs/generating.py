"""`run`: read, draft, certify, probe, filter, and write the dataset."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, get_args

from worksample.drafting.team import Team
from worksample.errors import InputError
from worksample.filtering.policy import load_policy
from worksample.probing.loop import ModelAgent
from worksample.publishing.dataset import read_dataset, write_dataset
from worksample.publishing.report import write_run_report
from worksample.records.base import slug
from worksample.records.blueprint import Blueprint
from worksample.records.dataset import DatasetInfo, Source, TaskSet
from worksample.records.drafting import Generated, Round
from worksample.records.settings import Settings
from worksample.records.task import USABLE
from worksample.runs.analysing import Body, find_scenarios
from worksample.runs.calibrating import calibrate_tasks, pool_of
from worksample.runs.drafting import draft_with_model
from worksample.runs.estimating import estimate
from worksample.runs.extracting import draft_with_patterns
from worksample.runs.inputs import SAMPLES, Inputs, gather_inputs
from worksample.runs.progress import Progress
from worksample.runs.settings import load_settings
from worksample.runs.sources import task_seeds
from worksample.runs.stops import Stops
from worksample.runs.tasks import TaskStore
from worksample.runs.workspace import Workspace, open_workspace

Stage = Literal["rules", "blueprints", "dataset"]


async def generate(
    *sources: str | Path,
    out: str | Path | None = None,
    until: Stage = "dataset",
    dry_run: bool = False,
    config: str | Path | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Generated:
    """Turn documents or blueprint folders into a dataset in `out`. With no sources, the bundled samples are used."""
    chosen, sources = load_settings(config, **settings), sources or (SAMPLES,)
    check_options(chosen, until)
    folder = Path(out or Path("generated/runs") / slug(Path(sources[0]).resolve().stem))
    inputs = gather_inputs(sources, chosen, folder)
    names = list(inputs.documents)
    bodies = [Body(names)] if chosen.together and names else [Body([name]) for name in names]
    if dry_run:
        return Generated(folder=folder, sources=_sources(inputs, [], {}), estimate=estimate(inputs, bodies, chosen))
    async with open_workspace(folder, "run", chosen, progress) as workspace:
        return await run_stages(workspace, inputs, bodies, until, Stops())


def check_options(settings: Settings, until: str) -> None:
    """Whatever is mistyped is refused before any work is done or paid for."""
    load_policy(settings.filter)
    pool_of(settings)
    task_seeds(settings)
    if until not in get_args(Stage):
        raise InputError(f"--until is one of {', '.join(get_args(Stage))}, not {until!r}")
    if settings.model is None and (settings.harden or settings.roles):
        raise InputError(f"{'--harden' if settings.harden else '`roles`'} needs a model to draft with; give --model")
    if settings.played and not settings.harden:
        raise InputError("--played has a meaning only with --harden")


async def run_stages(workspace: Workspace, inputs: Inputs, bodies: list[Body], until: Stage, stops: Stops) -> Generated:
    settings, store = workspace.settings, TaskStore(workspace)
    team = Team(workspace.models, settings, store.make)
    workspace.rests_on(
        {f"document {name}": document.sha256 for name, document in inputs.documents.items()}
        | {f"blueprint {id}": blueprint.version for id, blueprint in inputs.blueprints.items()}
    )
    inputs.copy_into(workspace.folder)

    drafted, notes = await _draft(workspace, team, inputs, bodies, until, stops)
    blueprints, rounds = [*inputs.blueprints.values(), *drafted], list[Round]()
    if settings.harden and until != "rules":
        from worksample.runs.hardening import harden_all

        blueprints, rounds = await harden_all(workspace, team, inputs, blueprints, stops)
    sources, info = _sources(inputs, blueprints, notes), None
    if until == "dataset":
        info = await _make_dataset(workspace, store, inputs, blueprints, sources, stops)
    stops.raise_pause()
    return Generated(
        folder=workspace.folder,
        sources=info.sources if info else sources,
        blueprints=[blueprint.id for blueprint in blueprints],
        failures=dict(sorted(stops.failures.items())),
        hardening=rounds,
        info=info,
        usage=workspace.models.new_usage,
    )


async def _draft(
    workspace: Workspace, team: Team, inputs: Inputs, bodies: list[Body], until: Stage, stops: Stops
) -> tuple[list[Blueprint], dict[str, str]]:
    """The blueprints, and by document the reason where there is none."""
    if not bodies:
        return [], {}
    if workspace.settings.model is None:
        return await draft_with_patterns(workspace, inputs, rules_only=until == "rules")
    findings = await find_scenarios(workspace, team, inputs, bodies, stops)
    if until == "rules":
        return [], findings.notes
    blueprints = await draft_with_model(workspace, team, inputs, findings, stops)
    return blueprints, dict.fromkeys(inputs.documents, "drafting failed; the same command retries it") | findings.notes


async def _make_dataset(
    workspace: Workspace,
    store: TaskStore,
    inputs: Inputs,
    blueprints: Sequence[Blueprint],
    sources: list[Source],
    stops: Stops,
) -> DatasetInfo:
    settings, folder = workspace.settings, workspace.folder
    # Batched probes of the finished blueprints can share a round with the drafting of the rest.
    if not (settings.batch and any(isinstance(agent, ModelAgent) for agent in pool_of(settings))):
        stops.raise_pause()
    tasks = TaskSet(
        tasks=await store.make_all(blueprints, inputs),
        blueprints={blueprint.id: blueprint for blueprint in blueprints},
        documents={sha256: inputs.by_hash[sha256] for blueprint in blueprints for sha256 in blueprint.sources},
        info=DatasetInfo(name=folder.resolve().name, seed=settings.seed, notes=settings.notes),
    )
    tasks = await calibrate_tasks(workspace, tasks)
    stops.raise_pause()
    funnel = tasks.info.funnel.replace(failed=tasks.info.funnel.failed + len(stops.failures))
    info = tasks.info.replace(funnel=funnel, sources=_explained(sources, tasks), usage=workspace.models.usage)
    write_dataset(replace(tasks, info=info), folder / "dataset")
    written = read_dataset(folder / "dataset")
    write_run_report(written, folder / "report.html")
    return written.info


def _sources(inputs: Inputs, blueprints: Sequence[Blueprint], notes: dict[str, str]) -> list[Source]:
    sources = []
    for name, document in inputs.documents.items():
        own = [blueprint.id for blueprint in blueprints if document.sha256 in blueprint.sources]
        sources.append(Source(file=name, blueprints=own, note="" if own else notes.get(name, "")))
    return sources + [Source(file=file.file, note=f"skipped: {file.reason}") for file in inputs.skipped]


def _explained(sources: list[Source], tasks: TaskSet) -> list[Source]:
    """With the reason added for each document whose blueprints gave no task that was kept."""
    verdicts: dict[str, set[str]] = {id: set() for id in tasks.blueprints}
    for task in tasks.tasks:
        verdicts[task.blueprint].add(task.verdict)
    explained = []
    for source in sources:
        own = {verdict for id in source.blueprints for verdict in verdicts[id]}
        unkept = own and own.isdisjoint(USABLE)
        explained.append(source.replace(note=f"no task was kept: {', '.join(sorted(own))}") if unkept else source)
    return explained
