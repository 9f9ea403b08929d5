"""The task browser's data."""

from collections.abc import Iterator

from worksample.documents.quotes import find_quote
from worksample.publishing.report.page import Entry, Page
from worksample.records.base import JsonObject
from worksample.records.blueprint import Blueprint, Rule
from worksample.records.dataset import TaskSet
from worksample.records.document import Citation, Document
from worksample.records.task import Task

_ROW = {"id", "blueprint", "industry", "scenario", "level", "verdict", "features", "decisive_rules"}
_RATES = {"pass_rate", "pass_rate_low", "pass_rate_high"}
_SHARED = ("tools", "criteria", "answer_schema")
_UNSHOWN = {"initial_state", "brief", "imported", "citations", "documents", "plan"}
_SEARCHED_CHARS = 600
"""An instruction's opening tells tasks apart. The rest is mostly house rules, alike in all of a blueprint's."""


def task_entries(tasks: TaskSet, page: Page) -> Iterator[Entry]:
    grounds = {id: page.share(_grounds(blueprint, tasks)) for id, blueprint in tasks.blueprints.items()}
    page.add("wording", {id: _wording(blueprint) for id, blueprint in tasks.blueprints.items()})
    for task in tasks.tasks:
        shared = {name: page.share(getattr(task, name)) for name in _SHARED}
        detail = task.model_dump(exclude={*_UNSHOWN, *_SHARED})
        yield Entry(_row(task), detail | shared | {"grounds": grounds.get(task.blueprint)})


def documents_of(blueprint: Blueprint, tasks: TaskSet) -> list[Document]:
    return [tasks.documents[sha256] for sha256 in blueprint.sources if sha256 in tasks.documents]


def citations_of(rule: Rule, documents: list[Document]) -> list[Citation]:
    """A quote that no document holds has no file."""
    return [find_quote(quote, documents) or Citation(file="", section="", quote=quote) for quote in rule.quotes]


def has_model_written_source(tasks: TaskSet) -> bool:
    return any(document.model_written for document in tasks.documents.values())


def _row(task: Task) -> JsonObject:
    opening = task.instruction[:_SEARCHED_CHARS]
    return task.model_dump(include=_ROW | _RATES) | {"calls": len(task.reference_calls), "opening": opening}


def _wording(blueprint: Blueprint) -> dict[str, str]:
    """By rule, the text by which a search finds the tasks that it decides."""
    return {rule.id: " ".join([rule.statement, *rule.quotes]) for rule in blueprint.rules}


def _grounds(blueprint: Blueprint, tasks: TaskSet) -> JsonObject:
    documents = documents_of(blueprint, tasks)
    rules = [dict(rule) | {"citations": citations_of(rule, documents)} for rule in blueprint.rules]
    return {"rules": rules, "features": blueprint.features, "review": blueprint.review}
