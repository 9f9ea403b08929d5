import json
import re
import shutil
import tracemalloc
from dataclasses import replace

import pytest

from support.cli import worksample
from support.tasks import bundle, task_set
from worksample.errors import InputError
from worksample.publishing.dataset import write_dataset
from worksample.publishing.report import write_run_report
from worksample.records.dataset import Stream
from worksample.runs.evaluating import evaluate
from worksample.runs.folder import claim
from worksample.runs.reporting import report


def summary_of(path):
    return json.loads(re.search(r'id="summary">(.*?)</script>', path.read_text(encoding="utf-8"))[1])


def copies(count):
    task = bundle(level=3).task
    return replace(task_set(), tasks=Stream(lambda: (task.replace(id=f"copy-{n}") for n in range(count))))


@pytest.fixture
def run(tmp_path):
    with claim(tmp_path / "run", "run"):
        write_dataset(task_set(), tmp_path / "run" / "dataset")
    return tmp_path / "run"


def test_the_command_writes_a_runs_report_into_its_folder(run):
    done = worksample("report", run, "--json")
    assert (done.code, done.json) == (0, {"report": str(run / "report.html")})
    assert summary_of(run / "report.html")["funnel"]["kept"] == 6


def test_a_datasets_report_goes_beside_it_so_that_it_can_still_be_replaced(run):
    assert report(run / "dataset") == run / "dataset-report.html"
    write_dataset(task_set(), run / "dataset")


async def test_an_evaluation_is_reported_without_the_paths_of_its_machine(run, tmp_path):
    await evaluate(run, agent="builtin/reference", out=tmp_path / "evaluation", limit=2)
    shutil.rmtree(run)
    path = report(tmp_path / "evaluation", out=tmp_path / "new" / "page.html")
    assert summary_of(path)["counts"] == {"episodes": 2, "tasks": 2}
    assert tmp_path.name not in path.read_text(encoding="utf-8")


def test_the_same_tasks_give_the_same_bytes(run):
    assert report(run).read_bytes() == report(run).read_bytes()


@pytest.mark.parametrize("name", ["dataset", "run.json"])
def test_out_never_replaces_a_folder_or_another_file(run, name):
    before = sorted(run.rglob("*")), (run / "run.json").read_bytes()
    with pytest.raises(InputError, match="--out"):
        report(run, out=run / name)
    assert (sorted(run.rglob("*")), (run / "run.json").read_bytes()) == before


@pytest.mark.parametrize(("name", "words"), [("missing", "no such folder"), (".", "is not a run")])
def test_a_folder_with_nothing_to_report_is_bad_input(tmp_path, name, words):
    with pytest.raises(InputError, match=words):
        report(tmp_path / name)


def test_a_failure_while_writing_keeps_the_earlier_report(run):
    path = report(run)
    before = path.read_bytes()

    def damaged():
        raise InputError("damaged")

    with pytest.raises(InputError):
        write_run_report(replace(task_set(), probes=Stream(damaged)), path)
    assert path.read_bytes() == before


def test_memory_stays_flat_and_a_task_adds_far_less_than_its_row(tmp_path):
    def measure(count):
        tasks = copies(count)
        tracemalloc.start()
        write_run_report(tasks, tmp_path / "report.html")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak, (tmp_path / "report.html").stat().st_size

    (few_peak, few_size), (many_peak, many_size) = measure(50), measure(450)
    assert (many_peak - few_peak) / 400 < 300
    assert (many_size - few_size) / 400 < len(bundle(level=3).task.model_dump_json()) / 5
