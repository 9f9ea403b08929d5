"""Tells when two runs came to the same result."""

import json
from collections.abc import Iterator, Sequence

from worksample.records.base import Json, JsonObject, digest
from worksample.records.blueprint import Blueprint
from worksample.records.episode import Step


def fingerprint(blueprint: Blueprint, steps: Sequence[Step], final_state: JsonObject, answer: Json) -> str:
    """A hash of the writable state and the answer, with free text and the order of lists aside."""
    wording = {text for step in steps if isinstance(step.arguments, dict) for text in _free_text(blueprint, step)}
    state = {key: final_state.get(key) for key in blueprint.environment.writable}
    free_fields = {name for tool in blueprint.tools for name in tool.free_text}
    return digest(_canonical(state, wording, free_fields), _canonical(answer, set(), set(blueprint.answer_free_text)))


def _free_text(blueprint: Blueprint, step: Step) -> Iterator[str]:
    tool = blueprint.tool(step.tool)
    for name in tool.free_text if tool else ():
        if isinstance(text := step.arguments.get(name), str):
            yield from (text, text.strip())


def _canonical(value: Json, wording: set[str], free_fields: set[str]) -> Json:
    if isinstance(value, dict):
        graded = {key: item for key, item in value.items() if not (key in free_fields and isinstance(item, str))}
        entries = {key: _canonical(item, wording, free_fields) for key, item in graded.items()}
        return {key: item for key, item in entries.items() if item is not None}
    if isinstance(value, list):
        items = (_canonical(item, wording, free_fields) for item in value)
        return sorted(items, key=lambda item: json.dumps(item, sort_keys=True))
    if isinstance(value, str) and (not value or value in wording):
        return None
    return int(value) if isinstance(value, float) and value.is_integer() else value
