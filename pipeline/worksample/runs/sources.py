"""Opens whatever TASKS names: a run, dataset, blueprint or OccuBench folder, or a Hub id."""

import json
import re
import zlib
from itertools import product
from pathlib import Path

from worksample.branches import for_each, wait_for
from worksample.certifying.certificate import make_task
from worksample.certifying.rows import task_id
from worksample.drafting.folders import find_blueprints, load_blueprint
from worksample.errors import InputError
from worksample.publishing.dataset import is_dataset, read_dataset
from worksample.publishing.occubench import is_occubench, read_occubench
from worksample.records.blueprint import Blueprint
from worksample.records.dataset import DatasetInfo, Stream, TaskSet
from worksample.records.document import Document
from worksample.records.settings import Settings
from worksample.records.task import Task
from worksample.runs.choosing import Names, listed, refuse_unknown_tasks
from worksample.runs.executors import open_executor
from worksample.runs.folder import read_manifest
from worksample.storage.edited import suggest

SEEDS_APART = 100_000
_MAX_SEED = 2**63 // SEEDS_APART - 1
_HUB_PREFIX = "hf://datasets/"
_HUB_ID = re.compile(r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>\w[\w.-]*))?", re.ASCII)
_KINDS = "TASKS is a run, dataset or blueprint folder, OccuBench's data folder, or a Hub id such as org/name"
_Job = tuple[Blueprint, list[Document], int, int]


def open_tasks(source: str | Path | TaskSet, settings: Settings, needed: Names | None = None) -> TaskSet:
    """Drawing a task from a blueprint takes its certificate, so if only some ids are `needed`, only they are drawn."""
    found = _find(source)
    return found if isinstance(found, TaskSet) else wait_for(_from_blueprints(found, settings, listed(needed)))


async def aopen_tasks(source: str | Path | TaskSet, settings: Settings, needed: Names | None = None) -> TaskSet:
    found = _find(source)
    return found if isinstance(found, TaskSet) else await _from_blueprints(found, settings, listed(needed))


def _find(source: str | Path | TaskSet) -> TaskSet | list[Path]:
    """The tasks, or the blueprint folders to draw them from."""
    if isinstance(source, TaskSet):
        return source
    if isinstance(source, str) and (hub_id := _hub_id(source)):
        from worksample.publishing.hub import download

        return read_dataset(download(hub_id["repo"], hub_id["revision"]))
    return _open_folder(Path(source))


def task_seeds(settings: Settings) -> range:
    """The seeds of each level's tasks. No two values of `seed` share one, and a larger `per_level` only adds."""
    if settings.per_level > SEEDS_APART:
        raise InputError(f"--per-level is at most {SEEDS_APART}; for more tasks, run again with another --seed")
    if abs(settings.seed) > _MAX_SEED:
        raise InputError(f"--seed is at most {_MAX_SEED}, so that each task's seed fits its column")
    return range(settings.seed * SEEDS_APART, settings.seed * SEEDS_APART + settings.per_level)


def _hub_id(source: str) -> re.Match[str] | None:
    """`a/b` is a path, perhaps a mistyped one, wherever there is a folder `a`."""
    if source.startswith(_HUB_PREFIX):
        return _HUB_ID.fullmatch(source.removeprefix(_HUB_PREFIX))
    return None if Path(source).parent.is_dir() else _HUB_ID.fullmatch(source)


def _open_folder(folder: Path) -> TaskSet | list[Path]:
    if not folder.is_dir():
        raise InputError(_why_not_a_folder(folder))
    manifest = read_manifest(folder)
    for candidate in (folder, folder / "dataset"):
        if is_dataset(candidate):
            return read_dataset(candidate)
    if manifest and manifest.kind == "run":
        raise InputError(f"{folder}: this run has no dataset yet; give its command again to finish it")
    if manifest:
        raise InputError(f"{folder}: holds an {manifest.kind}, not tasks; {_KINDS}")
    if is_occubench(folder):
        return read_occubench(folder)
    if found := find_blueprints(folder):
        return found
    raise InputError(f"{folder}: holds no tasks; {_KINDS}")


def _why_not_a_folder(path: Path) -> str:
    if path.exists():
        return f"{path}: is a file; {_KINDS}"
    siblings = [entry.name for entry in path.parent.iterdir() if entry.is_dir()] if path.parent.is_dir() else []
    hub = f"; for a Hub id, write {_HUB_PREFIX}{path}" if _HUB_ID.fullmatch(path.as_posix()) else ""
    return f"{path}: no such folder{suggest(path.name, siblings) or hub}"


async def _from_blueprints(folders: list[Path], settings: Settings, needed: list[str]) -> TaskSet:
    jobs: dict[str, _Job] = {}
    blueprints: dict[str, Blueprint] = {}
    documents: dict[str, Document] = {}
    for folder in folders:
        blueprint, own = load_blueprint(folder)
        if blueprints.setdefault(blueprint.id, blueprint) is not blueprint:
            raise InputError(f'{folder}: another blueprint has the id "{blueprint.id}"; give each its own')
        documents |= {document.sha256: document for document in own}
        for level, seed in product(range(1, blueprint.levels + 1), task_seeds(settings)):
            jobs[task_id(blueprint, level, seed)] = blueprint, own, level, seed
    refuse_unknown_tasks(needed, jobs)
    tasks = await _make_tasks([job for id, job in jobs.items() if not needed or id in needed], settings)
    return TaskSet(tasks, blueprints, documents, info=DatasetInfo(seed=settings.seed), drawn=True)


async def _make_tasks(jobs: list[_Job], settings: Settings) -> Stream[Task]:
    """There is no folder to keep them in, so they are held compressed."""
    held = [b""] * len(jobs)

    async def make(place: int) -> None:
        task = await executor.compute(make_task, *jobs[place])
        held[place] = zlib.compress(json.dumps(task.model_dump(mode="json")).encode())

    async with open_executor(settings) as executor:
        await for_each(range(len(jobs)), make, limit=executor.width)
    return Stream(lambda: (Task.model_validate(json.loads(zlib.decompress(data))) for data in held))
