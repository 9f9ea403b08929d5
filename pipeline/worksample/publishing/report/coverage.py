"""Which rules and sections of each document the kept tasks exercise."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from worksample.publishing.report.page import Entry
from worksample.publishing.report.tasks import citations_of, documents_of
from worksample.records.base import JsonObject
from worksample.records.blueprint import Blueprint
from worksample.records.dataset import TaskSet
from worksample.records.document import Document
from worksample.records.task import Task


class Coverage:
    """A task exercises its decisive rules, and the sections where their quotes start."""

    def __init__(self, tasks: TaskSet) -> None:
        self._tasks = tasks
        self._by_document: Counter[str] = Counter()
        self._by_rule: Counter[tuple[str, str]] = Counter()
        self._by_section: Counter[tuple[str, str]] = Counter()

    def add(self, task: Task) -> None:
        known = [self._tasks.documents[sha256] for sha256 in task.documents if sha256 in self._tasks.documents]
        self._by_document.update(task.documents)
        self._by_rule.update((task.blueprint, rule) for rule in task.decisive_rules)
        self._by_section.update({(d.sha256, c.section) for d in known for c in task.citations if c.file == d.file})

    def entries(self) -> Iterator[Entry]:
        blueprints: dict[str, list[Blueprint]] = defaultdict(list)
        for blueprint in self._tasks.blueprints.values():
            for sha256 in blueprint.sources:
                blueprints[sha256].append(blueprint)
        for document in sorted(self._tasks.documents.values(), key=lambda document: document.file):
            yield self._entry(document, blueprints[document.sha256])

    def _entry(self, document: Document, blueprints: list[Blueprint]) -> Entry:
        sections = [{"id": s.id, "tasks": self._by_section[document.sha256, s.id]} for s in document.sections]
        rules = [rule for blueprint in blueprints for rule in self._rules(blueprint, document)]
        about = document.model_dump(exclude={"sections"}) | {"tasks": self._by_document[document.sha256]}
        row = about | {"id": document.sha256, "sections": _exercised(sections), "rules": _exercised(rules)}
        return Entry(row, about | {"sections": sections, "rules": rules})

    def _rules(self, blueprint: Blueprint, document: Document) -> Iterator[JsonObject]:
        documents = documents_of(blueprint, self._tasks)
        for rule in blueprint.rules:
            if citations := [citation for citation in citations_of(rule, documents) if citation.file == document.file]:
                tasks = self._by_rule[blueprint.id, rule.id]
                yield dict(rule) | {"blueprint": blueprint.id, "citations": citations, "tasks": tasks}


def _exercised(parts: list[JsonObject]) -> JsonObject:
    return {"exercised": sum(part["tasks"] > 0 for part in parts), "total": len(parts)}
