"""State changes as data: `{"path": [...], "before": ..., "after": ...}`, without a side that is absent."""

import copy

from worksample.records.base import Json, JsonObject, digest


def diff(before: Json, after: Json, path: tuple[str | int, ...] = ()) -> list[JsonObject]:
    if before == after and digest(before) == digest(after):  # To Python, 1 and True are equal.
        return []
    if isinstance(before, list) and isinstance(after, list) and len(before) <= len(after):
        before, after = dict(enumerate(before)), dict(enumerate(after))
    elif not (isinstance(before, dict) and isinstance(after, dict)):
        return [{"path": list(path), "before": before, "after": after}]
    removed = [{"path": [*path, key], "before": before[key]} for key in before if key not in after]
    added = [{"path": [*path, key], "after": after[key]} for key in after if key not in before]
    changed = [change for key in before if key in after for change in diff(before[key], after[key], (*path, key))]
    return changed + removed + added


def apply(state: JsonObject, changes: list[JsonObject]) -> JsonObject:
    """A copy of the state with the changes made. The index just past a list's end appends to it."""
    state = copy.deepcopy(state)
    for change in changes:
        try:
            _make(state, change)
        except (LookupError, TypeError, ValueError) as error:
            raise ValueError(f"the state has no place {change.get('path')}") from error
    return state


def _make(node: Json, change: JsonObject) -> None:
    *parents, last = change["path"]
    for key in parents:
        node = node[key]
    if "after" not in change:
        del node[last]
    elif isinstance(node, list) and last == len(node):
        node.append(change["after"])
    else:
        node[last] = change["after"]
