"""`publish`: a dataset goes to the Hugging Face Hub."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from worksample.errors import InputError
from worksample.publishing.dataset import read_manifest, write_dataset
from worksample.publishing.output import files_in
from worksample.publishing.selection import credited, select
from worksample.records.base import Record
from worksample.records.dataset import TaskSet
from worksample.runs.progress import Progress
from worksample.runs.settings import load_settings
from worksample.runs.sources import open_tasks

_OPTIONAL = ("trivial", "rejected")


class Publication(Record):
    repo: str
    public: bool
    url: str | None
    """None after a dry run."""
    files: dict[str, int]
    """Bytes, by path."""
    rows: dict[str, int]
    """By config."""
    documents: list[str]
    """The files whose text is included."""


def publish(
    run: str | Path | TaskSet,
    *,
    repo: str,
    public: bool = False,
    dry_run: bool = False,
    include: str | Sequence[str] = (),
    config: str | Path | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Publication:
    """Upload the kept tasks and what they rest on, with `include` also the trivial or rejected ones."""
    from worksample.publishing.hub import check_repo_id, upload

    check_repo_id(repo)
    configs, chosen = _configs(include), load_settings(config, **settings)
    tasks = select(open_tasks(run, chosen), configs)
    info = tasks.info.replace(name=repo.partition("/")[2])
    tasks = dataclasses.replace(tasks, documents=credited(tasks.documents, chosen.sources), info=info)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch) / "dataset"
        write_dataset(tasks, folder, repo=repo)
        planned = _describe(folder, tasks, repo, public)
        if dry_run:
            return planned
        (progress or Progress()).note(f"Uploading {len(planned.files)} files, the documents' text among them.")
        return planned.replace(url=upload(folder, repo, public=public))


def _configs(include: str | Sequence[str]) -> set[str]:
    names = {name.strip() for name in (include.split(",") if isinstance(include, str) else include)} - {""}
    if unknown := sorted(names - set(_OPTIONAL)):
        raise InputError(f'--include: unknown config "{unknown[0]}"; it takes {" and ".join(_OPTIONAL)}')
    return {"default", *names}


def _describe(folder: Path, tasks: TaskSet, repo: str, public: bool) -> Publication:
    parts = read_manifest(folder).parts
    return Publication(
        repo=repo,
        public=public,
        url=None,
        files={name: (folder / name).stat().st_size for name in files_in(folder)},
        rows={part.config: sum(same.rows for same in parts if same.config == part.config) for part in parts},
        documents=sorted(document.file for document in tasks.documents.values()),
    )
