"""Plausible wrong values: near the right one, or taken from another record."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date, timedelta

from worksample.records.base import Json, JsonObject
from worksample.worlds.arguments import misfit

_TRIES = 12
Alteration = tuple[str, list[Json]]
"""A place in a value, and whole values that differ there, to be tried in order until a tool takes one."""


class Alterer:
    def __init__(self, state: JsonObject, ids: list[str]) -> None:
        """`ids` are strings that an empty list might wrongly gain."""
        self._ids = ids
        self._kin: dict[str, list[list[str]]] = defaultdict(list)
        for family in _families(state):
            for member in family:
                self._kin[member].append(family)

    def siblings(self, value: str) -> list[str]:
        """Strings that stand where this one does in the state, those of its own shape first."""
        others = dict.fromkeys(other for family in self._kin.get(value, []) for other in family if other != value)
        return sorted(others, key=lambda other: _shape(other) != _shape(value))

    def alterations(self, schema: JsonObject, value: Json, free_text: Collection[str]) -> Iterator[Alteration]:
        """One for each graded place in the value. All fit the schema."""
        for place, values in self._within(schema, value, free_text):
            if valid := [other for other in values if other != value and not misfit(schema, other)]:
                yield place.lstrip("."), valid

    def example(self, schema: Json) -> Json:
        """Some value that is likely to fit."""
        schema = _plain(schema)
        if schema.get("enum"):
            return schema["enum"][0]
        kind = schema.get("type", "string")
        match kind[0] if isinstance(kind, list) else kind:
            case "object":
                properties = schema.get("properties", {})
                return {name: self.example(properties.get(name)) for name in schema.get("required", [])}
            case "array":
                return [self.example(schema.get("items"))] * schema.get("minItems", 0)
            case "integer" | "number":
                return max(schema.get("minimum", 1), 1)
            case "boolean":
                return True
        return self._ids[0] if self._ids else "other"

    def _within(self, schema: Json, value: Json, free_text: Collection[str]) -> Iterator[Alteration]:
        schema = _plain(schema)
        if isinstance(value, dict):
            properties, others = schema.get("properties", {}), schema.get("additionalProperties")
            for key in [key for key in value if key not in free_text]:
                for place, items in self._within(properties.get(key, others), value[key], free_text):
                    yield f".{key}{place}", [value | {key: item} for item in items]
        elif isinstance(value, list):
            yield from self._within_list(schema.get("items"), value, free_text)
        elif isinstance(value, int | float) and not isinstance(value, bool) and "enum" not in schema:
            above = [value + 1, value + 5, value + 15, value + 60, value * 1.1, value * 2, value + 1000]
            below = [value - 1, value - 5, value - 15, value - 60, value * 0.9, value // 2, 0]
            yield " (too high)", [type(value)(other) for other in above]
            yield " (too low)", [type(value)(other) for other in below]
        else:
            yield "", self._others(schema, value)[:_TRIES]

    def _within_list(self, schema: Json, members: list[Json], free_text: Collection[str]) -> Iterator[Alteration]:
        if not members:
            yield " (one more)", [[member] for member in [*self._ids[:_TRIES], self.example(schema)]]
            return
        changed = list(self._within(schema, members[-1], free_text))
        new = [item for _, items in changed for item in items if item not in members]
        yield " (one fewer)", [members[:-1], members[1:]]
        yield " (one more)", [[*members, item] for item in new[:_TRIES]]
        if not isinstance(members[-1], str):
            yield from ((f"[-1]{place}", [[*members[:-1], item] for item in items]) for place, items in changed)

    def _others(self, schema: JsonObject, value: Json) -> list[Json]:
        if "enum" in schema:
            return [other for other in schema["enum"] if other != value]
        if isinstance(value, bool):
            return [not value]
        if value is None:
            return [self.example(schema)]
        return _other_times(value) or [*self.siblings(value)[: _TRIES - 2], _bumped(value), f"{value}-X"]


def _families(state: JsonObject) -> list[list[str]]:
    """The keys of each object, and the strings found under each field name."""
    families: list[list[str]] = []
    by_field: dict[str, dict[str, None]] = defaultdict(dict)
    pending: list[tuple[str, Json]] = [("", state)]
    for field, value in pending:
        if isinstance(value, dict):
            families.append(list(value))
            pending.extend(value.items())
        elif isinstance(value, list):
            pending.extend((field, item) for item in value)
        elif isinstance(value, str):
            by_field[field][value] = None
    return families + [list(values) for values in by_field.values()]


def _other_times(text: str) -> list[str]:
    """A date a few days off, or a time of day a few hours off."""
    others = []
    if found := re.search(r"\b(\d\d):\d\d|T(\d\d):", text):
        start, end = found.span(found.lastindex or 1)
        others += [f"{text[:start]}{(int(text[start:end]) + hours) % 24:02d}{text[end:]}" for hours in (1, -1, 4)]
    if re.match(r"\d{4}-\d\d-\d\d", text):
        try:
            day = date.fromisoformat(text[:10])
            others += [f"{day + timedelta(days)}{text[10:]}" for days in (1, -1, 3, -3, 7)]
        except (ValueError, OverflowError):
            pass
    return others


def _bumped(text: str) -> str:
    return re.sub(r"\d(?=\D*$)", lambda digit: str((int(digit[0]) + 1) % 10), text)


def _shape(text: str) -> str:
    return re.sub(r"\d+", "9", text)


def _plain(schema: Json) -> JsonObject:
    """A schema with the first of its alternatives taken in."""
    if not isinstance(schema, dict):
        return {}
    alternatives = schema.get("anyOf") or schema.get("oneOf")
    return _plain(alternatives[0]) | schema if alternatives else schema
