import json
import shutil

import pytest

from support.cli import worksample
from support.evaluating import (
    JUDGE,
    SIMULATOR,
    command,
    counts,
    episodes_in,
    loans_dataset,
    pumps_folder,
    reference_moves,
    ruling,
)
from support.server import stand_in
from support.tasks import task_set


@pytest.fixture
def task(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    loans_dataset(tmp_path / "loans")
    return task_set(per_level=1).tasks[0]


def play(*flags, **options):
    return command("play", "loans", "--out", "out", *flags, **options)


def call(tool, arguments, *flags):
    return play("--call", tool, "--arguments", json.dumps(arguments), *flags)


def calls(moves, *flags):
    return play("--calls", json.dumps([{"tool": tool, "arguments": arguments} for tool, arguments in moves]), *flags)


def test_a_script_passes_with_one_call_a_command(task, tmp_path):
    shown = play("--show", "--json").json
    assert (shown["instruction"], shown["tools"][: len(task.tools)]) == (task.instruction, task.tools)
    assert shown.keys() == {"task", "instruction", "tools", "done"}
    assert play("--verdict").code == 2
    *work, finish = reference_moves(task)
    for number, move in enumerate(work):
        assert "error" not in call(*move, *(("--task", task.id) if number % 2 else ())).json
    last = call(*finish)
    assert last.json == {"finished": True} and "pass" not in last.err.lower().replace(str(tmp_path), "")
    assert play("--verdict").out.startswith("Passed")
    assert len(episodes_in(tmp_path / "out")[0]["steps"]) == len(work) + 1


def test_a_finished_episode_cannot_be_continued(task, tmp_path):
    done = calls([("finish", {"total_cents": -1}), *reference_moves(task)])
    assert len(done.out.splitlines()) == 1 and "were not made" in done.err
    again = calls(reference_moves(task))
    assert (again.code, again.out) == (2, "") and "episode is over" in again.err
    verdict = play("--verdict", "--json").json
    assert verdict["passed"] is False and "right_total: total_cents" in verdict["failed"]


def test_players_add_up_to_an_evaluation_that_can_be_regraded(task, tmp_path):
    calls(reference_moves(task), "--agent", "ada")
    other = task_set(per_level=1).tasks[1]
    calls(reference_moves(other), "--agent", "ada", "--task", other.id)
    play("--give-up", "--agent", "bo")
    shutil.rmtree(tmp_path / "loans")
    assert counts(command("regrade", "out", "--json")) == [("ada", "E0", 2, 2, 0), ("bo", "E0", 1, 0, 0)]


def test_faults_go_on_where_they_were_left(task, tmp_path):
    moves = [move for move in reference_moves(task)[:-1] for _ in range(2)]
    at_once = calls(moves, "--faults", "E1", "--agent", "a").out
    half = len(moves) // 2
    in_parts = "".join(calls(part, "--faults", "E1", "--agent", "b").out for part in (moves[:half], moves[half:]))
    assert in_parts == at_once != calls(moves, "--agent", "c").out


def test_a_later_call_neither_opens_the_tasks_nor_imports_a_heavy_library(task, tmp_path):
    play("--show")
    shutil.rmtree(tmp_path / "loans")
    done = worksample("play", "loans", "--out", "out", "--call", "list_loans", env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.err.splitlines()}
    assert "items" in done.json and "pydantic" in imported
    assert not imported & {"litellm", "pyarrow", "scipy", "datasets", "mcp"}


def test_a_person_types_calls_and_can_come_back(task):
    *work, (_, answer) = reference_moves(task)
    typed = [f"{tool} {' '.join(f'{name}={value!r}' for name, value in given.items())}" for tool, given in work]
    first = play(stdin="\n".join(["get_loan oops", *typed, "quit"]))
    assert task.instruction in first.out and "No call was made" in first.out and "Saved" in first.err
    assert "Passed" in play(stdin=f"finish {json.dumps(answer)}\n").out


def test_a_call_that_meets_a_fault_can_be_made_again(task, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    shutil.rmtree(tmp_path / "loans")
    pumps_folder(tmp_path / "loans", 1)
    replies = {"simulator": "Four.", "judge": "Fine."}
    with stand_in(lambda body: replies[body["model"]]) as server:
        models = ("--world-model", SIMULATOR, "--judge", JUDGE, "--api-base", server.url)
        assert call("read_gauge", {}, *models).code == 1
        replies["simulator"] = '{"bar": 4}'
        assert call("read_gauge", {}, *models).json == {"bar": 4}
        assert call("finish", {"answer": "4 bar"}, *models).code == 1
        replies["judge"] = ruling(True)
        assert play("--verdict", *models).out.startswith("Passed")
    (episode,) = episodes_in(tmp_path / "out")
    assert (len(episode["steps"]), episode["answer"]) == (1, "4 bar")


@pytest.mark.parametrize(
    "flags",
    [
        ("--call", "list_loans", "--arguments", "{page: 1}"),
        ("--arguments", "{}"),
        ("--calls", '[{"name": "list_loans"}]'),
        ("--calls", "[]", "--call", "list_loans"),
        ("--show", "--faults", "E1,E2"),
        ("--show", "--task", "nothing"),
    ],
)
def test_bad_usage_costs_no_step(task, tmp_path, flags):
    done = play(*flags)
    assert (done.code, done.err.count("\n")) == (2, 1)
    assert not (tmp_path / "out").exists()
