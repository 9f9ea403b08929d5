"""`export`: tasks in OccuBench's layout, or runs as chat rows for training."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from worksample.errors import InputError
from worksample.publishing.chat import chat_rows, is_exemplary
from worksample.publishing.layout import SPLITS
from worksample.publishing.occubench_export import write_occubench
from worksample.publishing.output import export_folder, write_lines
from worksample.records.base import JsonObject, Record
from worksample.records.dataset import Stream, TaskSet
from worksample.records.episode import Episode
from worksample.runs.progress import Progress
from worksample.runs.settings import load_settings
from worksample.runs.sources import open_tasks
from worksample.storage.journal import Journal

_DEFAULT_SPLITS = {"occubench": "all", "chat": "train"}
"""By format. Test tasks must not slip into training data unasked."""
_EPISODES = "episodes.jsonl"
_NO_TRAIN_SPLIT = (
    "there is no train split; calibrate with a --filter policy that sets `train_share`, "
    "or pass --split test to train on test tasks (for a blueprint, under a --seed that you will not evaluate on)"
)


class Export(Record):
    format: str
    folder: Path
    split: str
    tasks: int
    rows: int


def export(
    tasks: str | Path | TaskSet,
    *,
    format: str,
    out: str | Path | None = None,
    split: str | None = None,
    episodes: str | Path | None = None,
    config: str | Path | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Export:
    """Write the kept and frontier tasks as `occubench` or `chat`. An earlier export in `out` is replaced."""
    _check(format, split, episodes)
    split, folder = split or _DEFAULT_SPLITS[format], Path(out or f"generated/runs/export-{format}")
    with export_folder(folder) as draft:
        chosen = _of_split(open_tasks(tasks, load_settings(config, **settings)), split)
        total = sum(1 for _ in chosen)
        if not total:
            raise InputError(_NO_TRAIN_SPLIT if split == "train" else f'nothing to export: no kept task in "{split}"')
        (progress or Progress()).start("export")
        if format == "occubench":
            rows = write_occubench(chosen, draft)
        elif not (rows := write_lines(draft / f"{split}.jsonl", _chat(chosen, _journals(tasks, episodes)))):
            raise InputError("imported tasks have no reference run; give --episodes an evaluation in which some passed")
    return Export(format=format, folder=folder, split=split, tasks=total, rows=rows)


def _check(format: str, split: str | None, episodes: str | Path | None) -> None:
    if format not in _DEFAULT_SPLITS:
        raise InputError(f'unknown --format "{format}"; it takes {" or ".join(_DEFAULT_SPLITS)}')
    if split and split not in (*SPLITS, "all"):
        raise InputError(f'unknown --split "{split}"; it takes {", ".join(SPLITS)} or all')
    if episodes and format != "chat":
        raise InputError("--episodes goes with --format chat")
    if episodes and not (Path(episodes) / _EPISODES).is_file():
        raise InputError(f"{episodes}: holds no {_EPISODES}; --episodes takes the folder of an evaluation or a run")


def _of_split(tasks: TaskSet, split: str) -> TaskSet:
    return dataclasses.replace(tasks, tasks=Stream(lambda: (task for task in tasks if split in (task.split, "all"))))


def _journals(*folders: str | Path | TaskSet | None) -> list[Journal[Episode]]:
    return [Journal(Path(folder) / _EPISODES, Episode) for folder in folders if isinstance(folder, str | Path)]


def _chat(tasks: TaskSet, journals: list[Journal[Episode]]) -> Iterator[JsonObject]:
    """Episodes are joined by the task's version, since an id outlives an edit to its blueprint."""
    stored = defaultdict(list)
    for journal in journals:
        for episode in filter(is_exemplary, journal):
            stored[episode.versions.get("task")].append((journal, episode.id))
    for task in tasks:
        yield from chat_rows(tasks.bundle(task), (journal[id] for journal, id in stored.get(task.version, [])))
