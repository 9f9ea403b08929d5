"""An evaluation's folder: its episodes, the tasks they were run on, results.json and report.html."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from worksample.errors import InputError
from worksample.grading.metrics import summarise
from worksample.publishing.dataset import is_dataset, read_dataset, write_dataset
from worksample.publishing.report import write_evaluation_report
from worksample.records.dataset import DatasetInfo, Stream, TaskSet
from worksample.records.episode import Episode
from worksample.records.evaluation import Evaluation
from worksample.records.task import Bundle, Task
from worksample.runs.folder import read_manifest
from worksample.runs.workspace import Workspace
from worksample.storage.edited import read_record
from worksample.storage.files import write_text
from worksample.storage.journal import Journal

RESULTS, REPORT, DATASET = "results.json", "report.html", "dataset"


def read_results(folder: Path) -> tuple[Evaluation, Iterable[Episode], TaskSet]:
    """The evaluation, the episodes that it sums up, and their tasks."""
    evaluation = read_evaluation(folder)
    episodes = _stored(Journal(folder / "episodes.jsonl", Episode), evaluation.episodes)
    return evaluation, episodes, read_dataset(folder / DATASET)


def read_evaluation(folder: Path) -> Evaluation:
    manifest = read_manifest(folder)
    if manifest is None or manifest.kind != "evaluation":
        raise InputError(f"{folder}: not an evaluation; name the --out folder of `evaluate`, `play` or `serve`")
    if not (folder / RESULTS).is_file():
        raise InputError(f"{folder}: has no results yet; finish its episodes by giving its command again")
    return read_record(folder / RESULTS, Evaluation)


def write_results(workspace: Workspace, source: str, ids: Sequence[str]) -> Evaluation:
    """Sum up these episodes. Their tasks must have been kept."""
    folder, episodes = workspace.folder, _stored(workspace.episodes, ids)
    evaluation = summarise(episodes).replace(source=source, folder=str(folder), usage=workspace.models.usage)
    write_text(folder / RESULTS, evaluation.model_dump_json(indent=1) + "\n")
    write_evaluation_report(evaluation, episodes, read_dataset(folder / DATASET), folder / REPORT)
    return evaluation


def add_result(workspace: Workspace, source: str, bundle: Bundle, episode: Episode) -> None:
    """Record one episode beside those that the folder's results already hold."""
    folder, blueprint = workspace.folder, bundle.blueprint
    workspace.episodes.put(episode)
    documents = {document.sha256: document for document in bundle.documents}
    info = read_dataset(folder / DATASET).info if is_dataset(folder / DATASET) else DatasetInfo()
    keep_tasks(folder, TaskSet([bundle.task], {blueprint.id: blueprint} if blueprint else {}, documents, info=info))
    earlier = read_evaluation(folder).episodes if (folder / RESULTS).is_file() else []
    workspace.episodes.compact()
    write_results(workspace, source, list(dict.fromkeys([*earlier, episode.id])))


def keep_tasks(folder: Path, tasks: TaskSet) -> None:
    """Add them to the folder's own dataset, so that it can be regraded wherever TASKS has gone."""
    earlier = read_dataset(folder / DATASET) if is_dataset(folder / DATASET) else TaskSet([])
    ids = {task.id for task in tasks.tasks}

    def merged() -> Iterator[Task]:
        yield from (task for task in earlier.tasks if task.id not in ids)
        yield from tasks.tasks

    needed = {name for task in merged() for name in (task.blueprint, *task.documents)}
    blueprints = {id: each for id, each in {**earlier.blueprints, **tasks.blueprints}.items() if id in needed}
    documents = {hash: each for hash, each in {**earlier.documents, **tasks.documents}.items() if hash in needed}
    write_dataset(TaskSet(Stream(merged), blueprints, documents, info=tasks.info), folder / DATASET)


def source_name(tasks: str | Path | TaskSet) -> str:
    return tasks.info.name if isinstance(tasks, TaskSet) else str(tasks)


def _stored(journal: Journal[Episode], ids: Sequence[str]) -> Iterable[Episode]:
    if missing := sum(id not in journal for id in ids):
        raise InputError(f"{journal.path}: lacks {missing} of its episodes; give `evaluate` again to redo them")
    return Stream(lambda: (journal[id] for id in ids))
