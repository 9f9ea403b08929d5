import json
import shutil

import pytest

from support.evaluating import (
    AGENT,
    JUDGE,
    SIMULATOR,
    command,
    counts,
    episodes_in,
    loans_dataset,
    pumps_folder,
    ruling,
)
from support.paths import LOANS
from support.server import stand_in

AGENTS = ("--agent", "builtin/reference,builtin/noop")
STRICTER = '\ndef right_total(run):\n    return {"explains": False}\n'


@pytest.fixture
def out(tmp_path, monkeypatch):
    """An evaluation whose tasks are gone."""
    monkeypatch.chdir(tmp_path)
    command("evaluate", loans_dataset(tmp_path / "loans"), *AGENTS, "--out", "out")
    shutil.rmtree(tmp_path / "loans")
    return tmp_path / "out"


def with_checks(tmp_path, addition):
    folder = shutil.copytree(LOANS, tmp_path / "changed", dirs_exist_ok=True)
    (folder / "checks.py").write_text((LOANS / "checks.py").read_text() + addition)
    return folder


def earlier_verdicts(out):
    return [json.loads(line) for line in (out / "verdicts.jsonl").read_text().splitlines()]


def test_unchanged_checks_change_nothing(out):
    before = (out / "episodes.jsonl").read_bytes()
    done = command("regrade", out, "--json")
    assert (done.code, done.json["regraded"], done.json["flipped"]) == (0, 6, [])
    assert (out / "episodes.jsonl").read_bytes() == before
    assert command("report", out).code == 0


def test_changed_checks_flip_verdicts_and_lose_none(out, tmp_path):
    steps = sorted(json.dumps(episode["steps"]) for episode in episodes_in(out))
    done = command("regrade", out, "--tasks", with_checks(tmp_path, STRICTER), "--json")
    flips = [(flip["agent"], flip["passed"], flip["failed_items"]) for flip in done.json["flipped"]]
    assert flips == [("builtin/reference", False, ["right_total: explains"])] * 3
    assert [passed for *_, passed, _ in counts(done)] == [0, 0]
    assert sorted(json.dumps(episode["steps"]) for episode in episodes_in(out)) == steps
    assert sum(line["verdict"]["passed"] for line in earlier_verdicts(out)) == 3
    assert command("regrade", out, "--json").json["flipped"] == []

    assert command("regrade", out, "--tasks", LOANS).out.count("fail -> pass") == 3
    assert len(earlier_verdicts(out)) == 12


def test_evaluate_does_not_take_a_regraded_verdict_for_its_own(out, tmp_path):
    command("regrade", out, "--tasks", with_checks(tmp_path, STRICTER))
    again = command("evaluate", loans_dataset(tmp_path / "loans"), *AGENTS, "--out", out, "--json")
    assert counts(again)[0] == ("builtin/reference", "E0", 3, 3, 0)


def test_a_check_that_crashes_leaves_the_verdicts_and_the_checks_as_they_were(out, tmp_path):
    done = command("regrade", out, "--tasks", with_checks(tmp_path, "\ndef right_total(run):\n    return 1 / 0\n"))
    assert done.code == 1 and "checks.py" in done.out
    after = command("regrade", out, "--json")
    assert (after.code, after.json["flipped"], counts(after)[0][3]) == (0, [], 3)


def test_another_judge_is_asked_and_the_agent_is_not(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    pumps_folder(tmp_path / "pumps", 2)
    replies = {"agent": "4 bar.", "judge": ruling(True), "stern": ruling(False)}
    with stand_in(lambda body: replies[body["model"]]) as server:
        models = ("--agent", AGENT, "--world-model", SIMULATOR, "--judge", JUDGE, "--api-base", server.url)
        command("evaluate", tmp_path / "pumps", *models, "--out", tmp_path / "out")
        server.requests.clear()
        own = command("regrade", tmp_path / "out", "--judge", AGENT, "--api-base", server.url)
        done = command("regrade", tmp_path / "out", "--judge", "openai/stern", "--api-base", server.url, "--json")
    assert own.code == 2 and "is both the agent" in own.err
    assert (len(done.json["flipped"]), done.json["judges"]) == (2, ["openai/stern"])
    assert {body["model"] for body in server.requests} == {"stern"}


def test_the_wrong_folder_is_refused(out, tmp_path):
    pumps_folder(tmp_path / "pumps", 1)
    assert "none of the evaluated" in command("regrade", out, "--tasks", "pumps").err
    assert "not an evaluation" in command("regrade", "missing").err
    assert not (tmp_path / "missing").exists()
