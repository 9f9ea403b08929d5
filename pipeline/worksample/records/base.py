"""What all records share: strictness, a format version and content hashes."""

import hashlib
import json
import re
from typing import Any, Self, TypeAlias

from pydantic import BaseModel, ConfigDict

FORMAT = 1
"""The version of run folders, blueprints and datasets that this release writes."""

Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Any]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    def replace(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


def to_json(value: Json) -> str:
    """JSON text as agents and datasets get it: keys in their order, Unicode unescaped."""
    return json.dumps(value, ensure_ascii=False, default=_dump)


def digest(*values: Json) -> str:
    """A hash of content, whatever the order of its keys."""
    text = json.dumps(values, sort_keys=True, default=_dump)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def slug(text: str) -> str:
    """A kebab-case name that is safe as a file name. Text without Latin letters or digits gets a hash."""
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:60].strip("-") or digest(text)[:8]


def _dump(value: object) -> Json:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    raise TypeError(f"{type(value).__name__} is not JSON data")
