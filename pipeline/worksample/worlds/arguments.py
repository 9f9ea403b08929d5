"""Validates what an agent sends against a JSON Schema."""

import json
import math
from functools import lru_cache

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from referencing import Registry
from referencing.exceptions import Unresolvable

from worksample.records.base import Json, JsonObject


class BadArguments(ValueError):
    """The agent's error, in words that it can act on."""


def checked(schema: JsonObject, arguments: Json) -> JsonObject:
    """The arguments as code receives them: all declared, all valid, and `25.0` as `25` where an integer is due."""
    if not isinstance(arguments, dict):
        raise BadArguments("the arguments must be a JSON object")
    declared = schema.get("properties", {})
    if unknown := [name for name in arguments if name not in declared]:
        raise BadArguments(f"unknown argument {unknown[0]!r}; the arguments are: {', '.join(declared) or 'none'}")
    if problem := misfit(schema, arguments):
        raise BadArguments(problem)
    return dict(_with_integers(schema, arguments))


def misfit(schema: JsonObject, value: Json) -> str | None:
    """Where and how the value breaks the schema, if it does."""
    try:
        error = best_match(_validator(json.dumps(schema)).iter_errors(value))
    except Unresolvable as unresolvable:
        return f"the schema's $ref {unresolvable.ref} leads nowhere"
    except RecursionError:
        return "nested too deeply"
    if error is None:
        return None
    place = ".".join(map(str, error.absolute_path))
    return f"{place + ': ' if place else ''}{error.message[:300]}"


def schema_problem(schema: JsonObject) -> str | None:
    """Why this is not a valid JSON Schema of an object, if it is not."""
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        return f"{'.'.join(map(str, error.absolute_path))}: {error.message[:200]}"
    return None if schema.get("type", "object") == "object" else 'its type must be "object"'


@lru_cache(maxsize=1024)
def _validator(schema: str) -> Draft202012Validator:
    return Draft202012Validator(json.loads(schema), registry=Registry())  # An empty registry fetches no $ref.


def _with_integers(schema: Json, value: Json) -> Json:
    schema = schema if isinstance(schema, dict) else {}
    if isinstance(value, dict):
        properties, others = schema.get("properties", {}), schema.get("additionalProperties")
        return {key: _with_integers(properties.get(key, others), item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_integers(schema.get("items"), item) for item in value]
    if isinstance(value, float):
        if not math.isfinite(value):
            raise BadArguments(f"{value} is not a JSON number")
        choices = [schema, *schema.get("anyOf", []), *schema.get("oneOf", [])]
        if value.is_integer() and any("integer" in c.get("type", "") for c in choices if isinstance(c, dict)):
            return int(value)
    return value
