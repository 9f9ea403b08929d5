"""The certifying stage: each task of a run is drawn and certified once, and kept on disk."""

from collections.abc import Iterator, Sequence

from worksample.branches import for_each
from worksample.certifying.certificate import make_task
from worksample.records.base import Record, digest
from worksample.records.blueprint import Blueprint
from worksample.records.dataset import Stream
from worksample.records.document import Document
from worksample.records.task import Task
from worksample.runs.inputs import Inputs
from worksample.runs.sources import task_seeds
from worksample.runs.workspace import Workspace
from worksample.storage.journal import Journal
from worksample.version import __version__


class StoredTask(Record):
    id: str
    """Unlike the task's own, it changes with the blueprint."""
    task: Task


class TaskStore:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._journal = Journal(workspace.folder / "tasks.jsonl", StoredTask)

    async def make(self, blueprint: Blueprint, documents: Sequence[Document], level: int, seed: int) -> Task:
        key = _key(blueprint.version, level, seed)
        if stored := self._journal.get(key):
            return stored.task
        task = await self._workspace.executor.compute(make_task, blueprint, documents, level, seed)
        self._journal.put(StoredTask(id=key, task=task))
        return task

    async def make_all(self, blueprints: Sequence[Blueprint], inputs: Inputs) -> Stream[Task]:
        settings, progress = self._workspace.settings, self._workspace.progress

        def wanted() -> Iterator[tuple[str, Blueprint, int, int]]:
            for blueprint in blueprints:
                version = blueprint.version
                for level in range(1, blueprint.levels + 1):
                    yield from ((_key(version, level, seed), blueprint, level, seed) for seed in task_seeds(settings))

        async def make(job: tuple[str, Blueprint, int, int]) -> None:
            key, blueprint, level, seed = job
            if key not in self._journal:
                await self.make(blueprint, inputs.documents_of(blueprint), level, seed)
            progress.advance("certify")

        progress.start("certify", sum(blueprint.levels for blueprint in blueprints) * settings.per_level)
        await for_each(wanted(), make, limit=self._workspace.executor.width)
        return Stream(lambda: (self._journal[key].task for key, *_ in wanted()))


def _key(blueprint_version: str, level: int, seed: int) -> str:
    return digest(blueprint_version, level, seed, __version__)
