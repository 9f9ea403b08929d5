"""A simulated agent's slip of the hand: one write mistyped or left out, or the answer misreported."""

import random

from worksample.records.base import Json, JsonObject
from worksample.records.blueprint import Blueprint
from worksample.records.task import Call, Task


class Slip:
    def __init__(self, task: Task, blueprint: Blueprint, rng: random.Random, *, happens: bool) -> None:
        self._blueprint, self._rng, self._pending = blueprint, rng, happens
        self._writes = {tool.name: tool for tool in blueprint.tools if tool.kind == "write"}
        self._writes_before = rng.randint(0, sum(call.tool in self._writes for call in task.reference_calls))
        self.made = False

    def in_call(self, call: Call) -> Call | None:
        """The call as it is made, or None if it is left out."""
        if not self._pending or call.tool not in self._writes:
            return call
        self._writes_before -= 1
        if self._writes_before >= 0:
            return call
        self._pending, self.made = False, True
        tool = self._writes[call.tool]
        arguments = self._mistyped(call.arguments, tool.parameters, tool.free_text)
        return None if arguments == call.arguments else call.replace(arguments=arguments)

    def in_answer(self, answer: Json) -> Json:
        if not self._pending or not isinstance(answer, dict):
            return answer
        return self._mistyped(answer, self._blueprint.answer_schema, self._blueprint.answer_free_text)

    def _mistyped(self, fields: JsonObject, schema: JsonObject, free_text: list[str]) -> JsonObject:
        schemas = schema.get("properties", {})
        wrong = {key: _other(value, schemas.get(key)) for key, value in fields.items() if key not in free_text}
        keys = [key for key, value in wrong.items() if value != fields[key]]
        return fields | {key: wrong[key] for key in self._rng.sample(keys, min(1, len(keys)))}


def _other(value: Json, schema: Json) -> Json:
    """A near miss of the same type, or the value itself where there is none."""
    if isinstance(schema, dict) and "enum" in schema:
        return next((option for option in schema["enum"] if option != value), value)
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return value + 1
    return value[:-1] if isinstance(value, list) else value
