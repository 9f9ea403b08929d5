"""An output folder: claimed by one command at a time, and never someone else's."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from worksample.errors import InputError
from worksample.records.base import FORMAT, Record
from worksample.storage.edited import read_record
from worksample.storage.files import write_text

Kind = Literal["run", "evaluation"]
MANIFEST = "run.json"
_LOCK = ".lock"


class Manifest(Record):
    format: int = FORMAT
    kind: Kind
    inputs: dict[str, str] = {}
    """What the work rests on, such as "prompt solver" or "document leave.md", with its value or hash."""


@contextmanager
def claim(folder: Path, kind: Kind) -> Iterator[None]:
    _refuse_if_foreign(folder, kind)
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError(f"{folder}: another command is working here; wait for it, or choose another --out") from None
    try:
        if read_manifest(folder) is None:
            _write(folder, Manifest(kind=kind))
        yield
    finally:
        lock.release()


def read_manifest(folder: Path) -> Manifest | None:
    return read_record(folder / MANIFEST, Manifest) if (folder / MANIFEST).is_file() else None


def record_inputs(folder: Path, inputs: dict[str, str]) -> list[str]:
    """Store these inputs, and name those that differ from last time."""
    manifest = read_record(folder / MANIFEST, Manifest)
    _write(folder, manifest.replace(inputs=manifest.inputs | inputs))
    return [name for name, value in inputs.items() if manifest.inputs.get(name, value) != value]


def _refuse_if_foreign(folder: Path, kind: Kind) -> None:
    if folder.is_file():
        raise InputError(f"{folder}: is a file; --out takes a folder")
    manifest = read_manifest(folder)
    if manifest and manifest.kind != kind:
        raise InputError(f"{folder}: holds another command's {manifest.kind}; choose another --out")
    ours = {_LOCK, f".{MANIFEST}.new"}
    if not manifest and folder.is_dir() and any(entry.name not in ours for entry in folder.iterdir()):
        raise InputError(f"{folder}: holds files that worksample did not write; choose an empty or new --out")


def _write(folder: Path, manifest: Manifest) -> None:
    write_text(folder / MANIFEST, manifest.model_dump_json(indent=1) + "\n")
