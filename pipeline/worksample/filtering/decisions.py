"""What a task's reference solution decided: the graded values in its writes and its answer."""

from collections.abc import Iterator
from typing import NamedTuple

from worksample.records.base import Json, JsonObject
from worksample.records.blueprint import FINISH, Blueprint
from worksample.records.task import Call, Task


class Value(NamedTuple):
    field: str
    value: str | float | bool | None
    options: list[Json]
    """What the schema lets an agent choose from. Empty where it is not a choice."""


def graded_calls(task: Task, blueprint: Blueprint) -> Iterator[tuple[Call, list[Value]]]:
    """The writes, then the answer as a call of `finish`, each without its free text."""
    for call in task.reference_calls:
        if (tool := blueprint.tool(call.tool)) and tool.kind == "write":
            yield _graded(call.tool, call.arguments, tool.parameters, tool.free_text)
    if isinstance(task.reference_answer, dict):
        yield _graded(FINISH, task.reference_answer, blueprint.answer_schema, blueprint.answer_free_text)


def _graded(tool: str, arguments: JsonObject, schema: JsonObject, free_text: list[str]) -> tuple[Call, list[Value]]:
    graded = {name: value for name, value in arguments.items() if name not in free_text}
    return Call(tool=tool, arguments=graded), list(_values(tool, graded, schema))


def _values(field: str, data: Json, schema: Json) -> Iterator[Value]:
    schema = schema if isinstance(schema, dict) else {}
    if isinstance(data, dict):
        for name, member in data.items():
            yield from _values(f"{field}.{name}", member, schema.get("properties", {}).get(name))
    elif isinstance(data, list):
        for member in data:
            yield from _values(field, member, schema.get("items"))
    else:
        yield Value(field, data, schema.get("enum", [True, False] if isinstance(data, bool) else []))
