"""Implicit faults. Each spoils a reply in a way that shows in the reply itself, or gives None where it cannot."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from worksample.records.base import Json, JsonObject

_AGE = "cache_age_s"
_NOT_A_QUANTITY = re.compile(r"(^|_)(id|page|pages|size|total|count|offset|limit)$")
_FULL_ROW = 3
"""Among rows of this many fields or more, one with a single field stands out."""


@dataclass(frozen=True)
class Context:
    rng: random.Random
    earlier: list[Json]
    """What the same call has returned before."""
    now: Json
    """The world's clock."""


def looks_spoiled(reply: Json) -> bool:
    if not isinstance(reply, dict | list):
        return False
    lists = _lists(reply)
    counts = {key: _as_object(reply).get(f"{key}_count") for key in lists}
    return (
        any(isinstance(count, int) and count > len(lists[key]) for key, count in counts.items())
        or any(map(_is_blank, [reply, *(row for rows in lists.values() for row in rows)]))
        or any(map(_has_stub, lists.values()))
        or _AGE in _as_object(reply)
    )


def cut_list(reply: Json, context: Context) -> Json:
    """Half of the longest list, beside its true count. A `total` will not do: it also exceeds a full page."""
    key, rows = _longest(reply)
    if not rows or _as_object(reply).get(f"{key}_count", len(rows)) != len(rows):
        return None
    return _as_object(reply) | {key: rows[: len(rows) // 2], f"{key}_count": len(rows)}


def null_fields(reply: Json, context: Context) -> Json:
    """A record with every field null, even its id. A single null could pass for the truth."""
    key, rows = _longest(reply)
    if places := [place for place, row in enumerate(rows) if _can_blank(row)]:
        place = context.rng.choice(places)
        return _with_row(reply, key, place, dict.fromkeys(rows[place]))
    return dict.fromkeys(reply) if _can_blank(reply) else None


def missing_fields(reply: Json, context: Context) -> Json:
    """A row with only its first field, among complete ones."""
    key, rows = _longest(reply)
    if len(rows) < 2 or not all(isinstance(row, dict) and len(row) >= _FULL_ROW for row in rows):
        return None
    place = context.rng.randrange(len(rows))
    return _with_row(reply, key, place, dict([next(iter(rows[place].items()))]))


def stale_values(reply: Json, context: Context) -> Json:
    """An earlier reply to the same call, or else one with other quantities, marked with its old time."""
    candidates = [*context.earlier, _drifted(reply, context.rng)]
    old = next((old for old in candidates if isinstance(old, dict | list) and old != reply), None)
    age = timedelta(days=context.rng.randint(2, 9))
    try:
        then = datetime.fromisoformat(context.now) - age
    except (TypeError, ValueError, OverflowError):  # Without a clock the reply could not carry its time.
        return None
    return None if old is None else _as_object(old) | {"as_of": then.isoformat(), _AGE: int(age.total_seconds())}


SPOILERS: dict[str, Callable[[Json, Context], Json]] = {
    spoiler.__name__: spoiler for spoiler in (cut_list, null_fields, missing_fields, stale_values)
}


def _as_object(reply: Json) -> JsonObject:
    """A bare list is wrapped, since it has no room for a count or a time."""
    return {"items": reply} if isinstance(reply, list) else reply if isinstance(reply, dict) else {}


def _lists(reply: Json) -> dict[str, list[Json]]:
    return {key: value for key, value in _as_object(reply).items() if isinstance(value, list)}


def _longest(reply: Json) -> tuple[str, list[Json]]:
    return max(_lists(reply).items(), key=lambda entry: len(entry[1]), default=("", []))


def _with_row(reply: Json, key: str, place: int, row: JsonObject) -> Json:
    rows = [row if index == place else old for index, old in enumerate(_lists(reply)[key])]
    return rows if isinstance(reply, list) else reply | {key: rows}


def _is_blank(record: Json) -> bool:
    return isinstance(record, dict) and len(record) > 1 and all(value is None for value in record.values())


def _can_blank(record: Json) -> bool:
    return isinstance(record, dict) and len(record) > 1 and not _is_blank(record)


def _has_stub(rows: list[Json]) -> bool:
    widths = sorted(len(row) for row in rows if isinstance(row, dict))
    return len(widths) > 1 and widths[0] == 1 and widths[1] >= _FULL_ROW


def _drifted(value: Json, rng: random.Random) -> Json:
    if isinstance(value, dict):
        return {key: inner if _NOT_A_QUANTITY.search(key) else _drifted(inner, rng) for key, inner in value.items()}
    if isinstance(value, list):
        return [_drifted(inner, rng) for inner in value]
    if isinstance(value, bool) or not isinstance(value, int | float):
        return value
    return round(value * rng.uniform(0.6, 0.9), None if isinstance(value, int) else 2)
