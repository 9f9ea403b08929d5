"""`certify`: earn each task's certificate again, with no model."""

import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

from worksample.branches import for_each
from worksample.certifying.certificate import certify_task
from worksample.errors import InputError
from worksample.records.base import Record
from worksample.records.dataset import TaskSet
from worksample.records.task import USABLE, Certificate, Task
from worksample.runs.progress import Progress
from worksample.runs.settings import load_settings
from worksample.runs.sources import aopen_tasks
from worksample.runs.workspace import open_workspace


class Certified(Record):
    certified: int
    refused: dict[str, Certificate]
    """By task."""

    @property
    def rejected(self) -> dict[str, int]:
        return dict(Counter(str(certificate.reason) for certificate in self.refused.values()).most_common())


async def certify(
    tasks: str | Path | TaskSet,
    *,
    every: int = 1,
    config: str | Path | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Certified:
    """Of a dataset, the tasks that claim a certificate; of blueprints, all that are drawn. `every` takes a sample."""
    chosen = load_settings(config, **settings)
    if every < 1:
        raise InputError("--every is 1 or more")
    source = await aopen_tasks(tasks, chosen)
    if not source.blueprints:
        raise InputError(f"{tasks}: these tasks have no code to certify")
    claimed = (task for task in source.tasks if source.drawn or _claims_certificate(task))
    refused, count = dict[str, Certificate](), 0

    async def check(task: Task) -> None:
        nonlocal count
        fresh = task.certificate if source.drawn else None
        certificate = fresh or await workspace.executor.compute(certify_task, source.bundle(task))
        count += certificate.certified
        if not certificate.certified:
            refused[task.id] = certificate
        workspace.progress.advance("certify")

    with tempfile.TemporaryDirectory() as scratch:
        async with open_workspace(Path(scratch), "run", chosen, progress) as workspace:
            workspace.progress.start("certify")
            await for_each(islice(claimed, 0, None, every), check, limit=workspace.executor.width)
    return Certified(certified=count, refused=dict(sorted(refused.items())))


def _claims_certificate(task: Task) -> bool:
    return task.verdict in USABLE or bool(task.certificate and task.certificate.certified)
