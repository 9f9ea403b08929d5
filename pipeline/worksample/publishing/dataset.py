"""The dataset folder: Parquet files, their manifest and a card. Whoever wrote it, it is read as untrusted."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from worksample.errors import InputError
from worksample.publishing.card import render_card
from worksample.publishing.columns import R
from worksample.publishing.layout import CARD, DATA, KINDS, MANIFEST, SPLITS, Config, Manifest, Part, Split, config_of
from worksample.publishing.names import check_names, portable_blueprint, portable_info
from worksample.publishing.occubench import Imported
from worksample.publishing.output import replacing_folder
from worksample.publishing.parquet import Writer, read_records, sha256_of
from worksample.publishing.tally import Tally
from worksample.records.base import JsonObject, Record
from worksample.records.blueprint import Blueprint
from worksample.records.dataset import Probe, Stream, TaskSet
from worksample.records.document import Document
from worksample.records.task import Task
from worksample.storage.edited import validate

_Placed = tuple[Config, Split, Record]


def is_dataset(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def write_dataset(tasks: TaskSet, folder: Path, *, repo: str | None = None) -> None:
    """Replace the folder, whole or not at all. With `repo`, the card's commands name that Hub id."""
    tasks, tally = _portable(tasks), Tally()
    with replacing_folder(folder, _files_of(folder)) as draft:
        manifest = Manifest(parts=_write_parts(_placed(tasks, tally), draft), info=tasks.info)
        (draft / MANIFEST).write_bytes(json.dumps(manifest.model_dump(), indent=1).encode() + b"\n")
        (draft / CARD).write_bytes(render_card(tasks, tally, manifest.parts, repo).encode())


def read_dataset(folder: Path) -> TaskSet:
    manifest = read_manifest(folder)
    for part in manifest.parts:
        _verify(folder, part)

    def records(kind: type[R]) -> Iterator[R]:
        for part in manifest.parts:
            if KINDS[part.config] is kind:
                yield from read_records(folder / part.path, kind)

    blueprints = {blueprint.id: blueprint for blueprint in records(Blueprint)}
    documents = {document.sha256: document for document in records(Document)}
    check_names(folder, [document.file for document in documents.values()])
    check_names(folder, [name for blueprint in blueprints.values() for name in blueprint.documents])
    return TaskSet(
        tasks=Stream(lambda: (_checked(task, documents, folder) for task in records(Task))),
        blueprints=blueprints,
        documents=documents,
        probes=Stream(lambda: records(Probe)),
        info=manifest.info,
    )


def read_manifest(folder: Path) -> Manifest:
    if not is_dataset(folder):
        raise InputError(f"{folder}: not a worksample dataset; it has no {MANIFEST}")
    try:
        data = json.loads((folder / MANIFEST).read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{folder / MANIFEST}: damaged; download or write the dataset again") from error
    return validate(data, Manifest, where=str(folder / MANIFEST))


def _portable(tasks: TaskSet) -> TaskSet:
    blueprints = {id: portable_blueprint(blueprint) for id, blueprint in sorted(tasks.blueprints.items())}
    documents = dict(sorted(tasks.documents.items()))
    return TaskSet(tasks.tasks, blueprints, documents, tasks.probes, portable_info(tasks.info))


def _files_of(folder: Path) -> set[str]:
    """What an earlier dataset left here, even a damaged one."""
    parts = {f"{DATA}/{path.name}" for config in KINDS for path in folder.glob(f"{DATA}/{config}-*.parquet")}
    return {CARD, MANIFEST, *parts} if is_dataset(folder) else set()


def _placed(tasks: TaskSet, tally: Tally) -> Iterator[_Placed]:
    for task in tasks.tasks:
        tally.add(task)
        config = config_of(task)
        yield config, _split_of(task) if config == "default" else "test", task
    yield from (("blueprints", "test", blueprint) for blueprint in tasks.blueprints.values())
    yield from (("documents", "test", document) for document in tasks.documents.values())
    yield from (("probes", "test", probe) for probe in tasks.probes)


def _split_of(task: Task) -> Split:
    for split in SPLITS:
        if split == task.split:
            return split
    raise InputError(f'task {task.id}: unknown split "{task.split}"; the splits are {", ".join(SPLITS)}')


def _write_parts(records: Iterable[_Placed], folder: Path) -> list[Part]:
    (folder / DATA).mkdir()
    writers: dict[tuple[Config, Split], Writer] = {}
    with ExitStack() as stack:
        for config, split, record in records:
            if (config, split) not in writers:
                writer = Writer(folder / DATA / f"{config}-{split}", KINDS[config])
                writers[config, split] = stack.enter_context(closing(writer))
            writers[config, split].add(record)
        for writer in writers.values():
            writer.flush()
    places = [(config, split) for config in KINDS for split in SPLITS if (config, split) in writers]
    return [_named_for_content(writers[place], *place, folder) for place in places]


def _named_for_content(writer: Writer, config: Config, split: Split, folder: Path) -> Part:
    part = Part(config=config, split=split, rows=writer.rows, sha256=sha256_of(writer.path))
    writer.path.rename(folder / part.path)
    return part


def _verify(folder: Path, part: Part) -> None:
    path = folder / part.path
    if not path.is_file():
        raise InputError(f"{path}: missing; download or write the dataset again")
    if sha256_of(path) != part.sha256:
        raise InputError(f"{path}: damaged or edited, since its hash differs; download or write the dataset again")


def _checked(task: Task, documents: dict[str, Document], folder: Path) -> Task:
    check_names(folder, [task.id, task.blueprint, task.split, *(citation.file for citation in task.citations)])
    if any(sha256 not in documents for sha256 in task.documents):
        raise InputError(f"{folder}: task {task.id} needs a document that the dataset lacks; write it again")
    if not all(map(_is_function, task.tools)):
        raise InputError(f"{folder}: task {task.id} has a tool that is not in OpenAI's function format")
    if task.imported is not None:
        validate(task.imported, Imported, where=f"{folder}: task {task.id}, column imported")
    return task


def _is_function(tool: JsonObject) -> bool:
    return isinstance(tool.get("function"), dict) and isinstance(tool["function"].get("name"), str)
