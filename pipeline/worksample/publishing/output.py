"""Output folders are replaced whole, and only if worksample wrote all that is in them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from worksample.errors import InputError
from worksample.records.base import Json, to_json
from worksample.storage.files import replacing

_LEDGER = ".worksample-export"
_LITTER = {".DS_Store", "Thumbs.db"}


@contextmanager
def replacing_folder(folder: Path, ours: set[str]) -> Iterator[Path]:
    """An empty folder that takes the place of `folder`, which may hold no files but `ours`."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file; --out takes a folder")
    if folder.resolve() == Path.cwd():
        raise InputError(f"{folder}: is the working folder, which cannot be replaced; choose another --out")
    if others := [name for name in files_in(folder) if name not in ours and Path(name).name not in _LITTER]:
        raise InputError(f"{folder}: holds other files, such as {others[0]}; move them, or choose another --out")
    with replacing(folder.resolve()) as draft:
        draft.mkdir()
        yield draft


@contextmanager
def export_folder(folder: Path) -> Iterator[Path]:
    """Keeps a list of what it wrote, since an export looks just like the real data of its format."""
    ledger = folder / _LEDGER
    ours = {_LEDGER, *ledger.read_text("utf-8", "replace").splitlines()} if ledger.is_file() else set()
    with replacing_folder(folder, ours) as draft:
        yield draft
        (draft / _LEDGER).write_text("\n".join(files_in(draft)) + "\n", encoding="utf-8")


def files_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir())


def write_lines(path: Path, rows: Iterable[Json]) -> int:
    """Write JSON Lines, and say how many."""
    count = 0
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        for row in rows:
            file.write(to_json(row) + "\n")
            count += 1
    return count
