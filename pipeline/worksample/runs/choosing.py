"""From a command's options to the tasks, conditions and folder that they stand for."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, get_args

from worksample.errors import InputError
from worksample.grading.judge import judge_for
from worksample.probing.identity import in_effect
from worksample.publishing.layout import SPLITS
from worksample.records.base import slug
from worksample.records.dataset import DatasetInfo, Stream, TaskSet
from worksample.records.episode import Conditions, FaultMode
from worksample.records.model import ModelSpec
from worksample.records.settings import Settings
from worksample.records.task import USABLE, Bundle, Task
from worksample.storage.edited import suggest

Names = str | Sequence[str]
"""A list, or `A,B`."""

_TRIVIAL = "trivial"
_MODES: tuple[FaultMode, ...] = get_args(FaultMode)


def listed(given: Names | None) -> list[str]:
    names = given.split(",") if isinstance(given, str) else given or ()
    return list(dict.fromkeys(name.strip() for name in names if name.strip()))


def choose_tasks(
    source: TaskSet, task: Names | None = None, split: Names | None = None, limit: int | None = None
) -> TaskSet:
    """The kept and frontier tasks, or those named. A trivial task is chosen only by its id or as split `trivial`."""
    ids, splits = listed(task), listed(split)
    at_least_one(limit=limit)
    _refuse_unknown("--split", splits, (*SPLITS, _TRIVIAL))
    _refuse_missing(source, ids)

    def wanted(task: Task) -> bool:
        if ids and task.id not in ids:
            return False
        if task.verdict == _TRIVIAL:
            return _TRIVIAL in splits if splits else bool(ids)
        return task.verdict in USABLE and (not splits or task.split in splits)

    def tasks() -> Iterator[Task]:
        return islice(filter(wanted, source.tasks), limit)

    if next(tasks(), None) is None:
        raise InputError(_why_none(source, splits))
    info = DatasetInfo(**source.info.model_dump(include={"name", "seed", "pool", "imported_scenarios"}))
    return TaskSet(Stream(tasks), source.blueprints, source.documents, info=info)


def first_bundle(source: TaskSet, task: str | None) -> Bundle:
    """The task with this id, or else the first."""
    return source.bundle(next(iter(choose_tasks(source, [task] if task else None).tasks)))


def choose_conditions(settings: Settings, faults: Names, world: str | None = None, **counts: Any) -> list[Conditions]:
    """One for each fault mode."""
    modes = listed([mode.upper() for mode in listed(faults)]) or ["E0"]
    _refuse_unknown("--faults", modes, _MODES)
    _refuse_unknown("--world", [world] if world else [], ("code", "model"))
    at_least_one(**counts)
    names = {"world_model": settings.world_model, "judge": settings.judge, "user_model": settings.user_model}
    shared = {role: settings.spec(name) for role, name in names.items() if name} | counts
    return [Conditions.model_validate(shared | {"faults": mode, "world": world or "code"}) for mode in modes]


def choose_one_condition(settings: Settings, faults: str, world: str | None = None) -> Conditions:
    first, *others = choose_conditions(settings, faults, world)
    if others:
        raise InputError(f"--faults takes one mode here, such as {first.faults}")
    return first


def refuse_unknown_tasks(ids: Sequence[str], known: Collection[str]) -> None:
    for id in ids:
        if id not in known:
            example = f'; ids look like "{next(iter(known))}"' if known else ""
            raise InputError(f'--task: there is no task "{id}"{suggest(id, known) or example}')


def refuse_unrunnable(bundle: Bundle, conditions: Conditions, world: str | None) -> None:
    """So that a missing model is named before any folder is made or any call is paid for."""
    conditions = in_effect(bundle, conditions)
    if world == "code" and bundle.blueprint is None:
        raise InputError(f"{bundle.task.id} has no code; leave out --world, and name a simulator with --world-model")
    if conditions.world == "model" and conditions.world_model is None:
        raise InputError(f"{bundle.task.id} runs in the model world: name a simulator with --world-model")
    judge_for(bundle, conditions.judge)


def refuse_own_judge(judge: ModelSpec | None, agent: str, model: str | None) -> None:
    if judge and judge.model == model:
        raise InputError(f"{judge.model} is both the agent {agent} and its judge; name another model with --judge")


def default_folder(tasks: str | Path | TaskSet, suffix: str) -> Path:
    source = Path(tasks.info.name) if isinstance(tasks, TaskSet) else Path(tasks).resolve()
    name = source.parent.name if source.name == "dataset" else source.name
    return Path("generated/runs") / f"{slug(name)}-{suffix}"


def at_least_one(**options: int | None) -> None:
    for name, value in options.items():
        if value is not None and value < 1:
            raise InputError(f"--{name.replace('_', '-')} is at least 1 (got {value})")


def _refuse_unknown(flag: str, given: Sequence[str], known: Sequence[str]) -> None:
    if unknown := [name for name in given if name not in known]:
        raise InputError(f'{flag}: unknown value "{unknown[0]}"; it takes {", ".join(known)}')


def _refuse_missing(source: TaskSet, ids: Sequence[str]) -> None:
    verdicts = {task.id: task.verdict for task in source.tasks} if ids else {}
    refuse_unknown_tasks(ids, verdicts)
    for id in ids:
        if verdicts[id] not in (*USABLE, _TRIVIAL):
            raise InputError(f"--task: {id} was rejected as {verdicts[id]}; choose a task that was kept")


def _why_none(source: TaskSet, splits: Sequence[str]) -> str:
    usable = {_TRIVIAL if t.verdict == _TRIVIAL else t.split for t in source.tasks if t.verdict in (*USABLE, _TRIVIAL)}
    if usable:
        chosen = f"split {', '.join(splits)} holds no such task" if splits else "no task was kept"
        return f"{chosen}; try --split {','.join(sorted(usable))}"
    return "there is no certified task to run; `worksample certify` says why"
