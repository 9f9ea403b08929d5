"""Records as flat rows. Whatever nests is JSON text, because inferred structs pad rows with each other's keys."""

import json
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from worksample.errors import InputError
from worksample.records.base import JsonObject, Record, to_json
from worksample.storage.edited import validate

R = TypeVar("R", bound=Record)

JSON = "json"
_SCALARS: dict[Any, str] = {str: "string", int: "int64", float: "float64", bool: "bool"}


@cache
def column_types(kind: type[Record]) -> dict[str, str]:
    return {name: _column_type(field.annotation) for name, field in kind.model_fields.items()}


def stored_types(kind: type[Record]) -> dict[str, str]:
    """By column, a type name that both Arrow and `datasets` know."""
    return {name: "string" if column == JSON else column for name, column in column_types(kind).items()}


def to_row(record: Record) -> JsonObject:
    types = column_types(type(record))
    return {name: _encodable(to_json(v) if types[name] == JSON else v) for name, v in record.model_dump().items()}


def from_row(row: JsonObject, kind: type[R], *, where: str) -> R:
    types = column_types(kind)
    try:
        data = {name: json.loads(value) if types.get(name) == JSON else value for name, value in row.items()}
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{where}: a column that should hold JSON text does not") from error
    return validate(data, kind, where=where)


def _column_type(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return _column_type(type(arguments[0]))
    if origin is Annotated:
        return _column_type(arguments[0])
    if origin in (Union, UnionType):
        types = {_column_type(argument) for argument in arguments if argument is not NoneType}
        return types.pop() if len(types) == 1 else JSON
    return _SCALARS.get(annotation, JSON)


def _encodable(value: Any) -> Any:
    # Half a surrogate pair has no UTF-8. Its backslash escape is also its JSON escape.
    return value.encode("utf-8", "backslashreplace").decode() if isinstance(value, str) else value
