"""Writes the report on a run, a dataset or an evaluation."""

from pathlib import Path

from worksample.errors import InputError
from worksample.publishing.dataset import is_dataset
from worksample.publishing.report import write_evaluation_report, write_run_report
from worksample.publishing.report.page import is_report
from worksample.records.settings import Settings
from worksample.runs.folder import read_manifest
from worksample.runs.results import REPORT, read_results
from worksample.runs.sources import open_tasks


def report(folder: str | Path, *, out: str | Path | None = None) -> Path:
    """Write one self-contained HTML file on a run, a dataset or an evaluation, and give its path."""
    folder = Path(folder)
    manifest = read_manifest(folder)
    if not manifest and not is_dataset(folder):
        problem = "is not a run, a dataset or an evaluation" if folder.exists() else "no such folder"
        raise InputError(f"{folder}: {problem}; give the folder that `run`, `calibrate` or `evaluate` wrote")
    # A dataset's folder is replaced whole and uploaded whole, so its report goes beside it.
    path = Path(out or (folder / REPORT if manifest else f"{folder.resolve()}-{REPORT}"))
    _refuse_to_overwrite(path)
    if manifest and manifest.kind == "evaluation":
        write_evaluation_report(*read_results(folder), path)
    else:
        write_run_report(open_tasks(folder, Settings()), path)
    return path


def _refuse_to_overwrite(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: is not a file; --out takes a file name, such as {REPORT}")
    if path.exists() and path.stat().st_size and not is_report(path):
        raise InputError(f"{path}: is not a report, and is left as it is; choose another --out")
