"""What of a dataset is published."""

from collections.abc import Collection, Mapping

from worksample.errors import InputError
from worksample.publishing.layout import config_of
from worksample.records.dataset import Stream, TaskSet
from worksample.records.document import Document
from worksample.records.settings import Provenance
from worksample.records.task import Task


def select(tasks: TaskSet, configs: Collection[str]) -> TaskSet:
    """The tasks of these configs, and only the blueprints, documents and probes that belong to them."""
    chosen = Stream(lambda: (task for task in tasks.tasks if config_of(task) in configs))
    ids, blueprint_ids, hashes = set(), set(), set()
    for task in chosen:
        _refuse_if_uncertified(task)
        ids.add(task.id)
        blueprint_ids.add(task.blueprint)
        hashes.update(task.documents)
    if not ids:
        raise InputError("nothing to publish: no task was kept")
    documents = {sha256: tasks.documents[sha256] for sha256 in hashes}
    files = {document.file for document in documents.values()}
    info = tasks.info.replace(
        sources=[source for source in tasks.info.sources if source.file in files],
        flags={blueprint: flag for blueprint, flag in tasks.info.flags.items() if blueprint in blueprint_ids},
    )
    return TaskSet(
        tasks=chosen,
        blueprints={id: blueprint for id, blueprint in tasks.blueprints.items() if id in blueprint_ids},
        documents=documents,
        probes=Stream(lambda: (probe for probe in tasks.probes if probe.task in ids)),
        info=info,
    )


def credited(documents: Mapping[str, Document], sources: Mapping[str, Provenance]) -> dict[str, Document]:
    """With the licences and addresses that the user has given since the run."""
    return {sha256: _credit(doc, sources.get(doc.file, Provenance())) for sha256, doc in documents.items()}


def _credit(document: Document, given: Provenance) -> Document:
    return document.replace(licence=given.licence or document.licence, url=given.url or document.url)


def _refuse_if_uncertified(task: Task) -> None:
    if config_of(task) != "rejected" and not (task.certificate and task.certificate.certified):
        why = "imported tasks have no code to certify" if task.imported else "`worksample certify` says why"
        raise InputError(f"task {task.id} is not certified, so nothing is published; {why}")
