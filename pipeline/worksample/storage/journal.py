"""Keyed records in an append-only JSON Lines file."""

import json
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from worksample.errors import InputError
from worksample.records.base import to_json
from worksample.storage.files import replacing

R = TypeVar("R", bound=BaseModel)


class Journal(Generic[R]):
    """Records with an `id`, of which the last line wins. Only offsets are held in memory.

    A line cut short by a crash or a full disk is ignored, and overwritten by the next record.
    """

    def __init__(self, path: Path, kind: type[R]) -> None:
        self.path, self._kind = path, kind
        self._offsets: dict[str, int] = {}
        self._end = 0
        self.written = 0
        """How many records were put since it was opened."""
        self._index()

    def __len__(self) -> int:
        return len(self._offsets)

    def __contains__(self, id: str) -> bool:
        return id in self._offsets

    def __iter__(self) -> Iterator[R]:
        """In order of id, so that the order in which work finished leaves no trace."""
        return (self[id] for id in self.ids())

    def __getitem__(self, id: str) -> R:
        with self.path.open("rb") as file:
            file.seek(self._offsets[id])
            line = file.readline()
        try:
            return self._kind.model_validate(json.loads(line))
        except ValidationError as error:
            raise InputError(f"{self.path}: the record {id} is damaged; delete its line to have it redone") from error

    def ids(self) -> list[str]:
        return sorted(self._offsets)

    def get(self, id: str) -> R | None:
        return self[id] if id in self._offsets else None

    def put(self, record: R) -> None:
        data = record.model_dump(mode="json")
        line = _line(data)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            if file.tell() != self._end:
                file.truncate(self._end)
            file.write(line)
        self._offsets[data["id"]] = self._end
        self._end += len(line)
        self.written += 1

    def compact(self, without: Container[str] = ()) -> None:
        """Drop the lines that later ones replaced, and the records named."""
        if self._offsets:
            with replacing(self.path) as draft, draft.open("wb") as new, self.path.open("rb") as old:
                for id in (id for id in self.ids() if id not in without):
                    old.seek(self._offsets[id])
                    new.write(old.readline())
            self._index()

    def _index(self) -> None:
        self._offsets, self._end = {}, 0
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if not line.endswith(b"\n"):
                    break
                try:
                    self._offsets[json.loads(line)["id"]] = self._end
                except (ValueError, KeyError, TypeError) as error:
                    raise InputError(f"{self.path}:{number}: damaged line; delete it to have it redone") from error
                self._end += len(line)


def _line(data: object) -> bytes:
    # Models sometimes emit half a surrogate pair. Its backslash escape is also its JSON escape.
    return to_json(data).encode("utf-8", "backslashreplace") + b"\n"
