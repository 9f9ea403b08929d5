"""Accidents in real processes. benchmarks/crashes.py tries many more seeds."""

import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest

from support.clerk import clerk, drafter_and_clerk
from support.evaluating import command, episodes_in, loans_dataset
from support.paths import LOANS
from support.server import MODEL, flaky, stand_in

if sys.platform == "win32":
    pytest.skip("these accidents are POSIX's", allow_module_level=True)

from support.crashes import CONCURRENCY, RUN, accidents, attempt, drafting_run, rows, survive, survivors


@pytest.fixture(scope="module")
def calm(tmp_path_factory):
    """An undisturbed run, and its server."""
    folder = tmp_path_factory.mktemp("calm")
    with stand_in(drafter_and_clerk) as server:
        outcome, steps = attempt(folder, drafting_run(folder, server))
        assert outcome.code == 0, outcome
        assert {"open replies.jsonl", "open episodes.jsonl", "open tasks.jsonl", "os.rename .dataset.new"} <= set(steps)
        yield SimpleNamespace(server=server, steps=steps, rows=rows(folder / RUN), calls=len(server.requests))


def test_after_any_accident_the_same_command_gives_the_same_rows_and_repeats_only_calls_in_flight(calm, tmp_path):
    for kind, count in [("kill", 12), ("ctrl-c", 4), ("full disk", 6)]:
        calm.server.requests.clear()
        happened = survive(tmp_path / kind, calm.server, accidents(kind, calm.steps, seed=0, count=count))
        assert len(happened) >= count // 2 + 1
        assert rows(tmp_path / kind / RUN) == calm.rows
        assert calm.calls <= len(calm.server.requests) <= calm.calls + CONCURRENCY * len(happened) < 2 * calm.calls
        if kind == "full disk":
            assert all("the same command resumes" in outcome.err for _, outcome in happened)


def test_a_server_with_30_percent_faults_changes_no_verdict_and_requests_stay_bounded(tmp_path):
    def evaluated(answer, out):
        with stand_in(answer) as server:
            agent = f"model: {MODEL}, api_base: '{server.url}', backoff_s: 0.002, timeout_s: 30"
            (tmp_path / "worksample.yaml").write_text(f"agents: {{clerk: {{{agent}}}}}")
            outcome, _ = attempt(tmp_path, ["evaluate", "tasks", "--agent", "clerk", "--repeats", 2, "--out", out])
        assert outcome.code == 0, outcome
        verdicts = {(e["task"], e["conditions"]["repeat"]): e["verdict"] for e in episodes_in(tmp_path / out)}
        return verdicts, len(server.requests)

    loans_dataset(tmp_path / "tasks")
    unreliable = flaky(clerk, seed=1)
    (steady, calls), (shaken, attempts) = evaluated(clerk, "steady"), evaluated(unreliable, "shaken")
    assert shaken == steady and len(steady) == 6
    assert len(unreliable.faults) == 6 and attempts == calls + unreliable.faults.total() < 2 * calls


UNGUARDED = f"""
import sys, psutil, worksample
from worksample.runs import local, progress

class Tell(progress.Progress):
    def advance(self, stage):
        if sum("loky" in " ".join(child.cmdline()) for child in psutil.Process().children()) >= 2:
            print("litellm" in sys.modules, flush=True)

local.WORTH_WORKERS_S, local.cores = 0, lambda: 2
worksample.generate({str(LOANS)!r}, out="run", per_level=1000, progress=Tell())
"""


def test_a_killed_script_leaves_no_worker_behind_and_frees_its_folder(tmp_path):
    (tmp_path / "script.py").write_text(UNGUARDED)
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([sys.executable, "script.py"], cwd=tmp_path, start_new_session=True, **quiet) as script:
        try:
            assert {script.stdout.readline() for _ in range(40)} == {"False\n"}
            second = command("run", LOANS, "--out", tmp_path / "run", "--per-level", 1)
        finally:
            os.kill(script.pid, signal.SIGKILL)
    assert second.code == 2 and "another command is working here" in second.err
    assert not survivors(script.pid)
    assert command("run", LOANS, "--out", tmp_path / "run", "--per-level", 1).code == 0


def test_a_whole_run_without_a_model_never_imports_litellm(tmp_path):
    program = f"import sys, worksample; worksample.generate({str(LOANS)!r}, per_level=1); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True).split()
    assert "pyarrow" in imported and not {"litellm", "langgraph", "distributed", "datasets"} & set(imported)


def test_the_help_imports_nothing_that_only_a_command_needs():
    program = "import sys, worksample.cli.app; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "typer" in imported and not {"pydantic", "numpy", "yaml"} & set(imported)
