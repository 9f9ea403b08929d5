import json
import math
import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from support.evaluating import AGENT, command, episodes_in, following, loans_dataset
from support.server import Raw, completion, stand_in
from support.tasks import task_set


@pytest.mark.skipif(not find_spec("inspect_ai"), reason="needs the inspect extra")
def test_inspect_eval_agrees_with_evaluate_and_an_unscored_episode_is_not_a_wrong_one(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "unused")
    tasks = [task.replace(instruction=task.id) for task in task_set(per_level=1)]
    solved, idle, cut_off = tasks
    dataset = loans_dataset(tmp_path / "loans", tasks)
    (tmp_path / "worksample.yaml").write_text(json.dumps({"agents": {AGENT: {"model": AGENT, "retries": 0}}}))
    monkeypatch.chdir(tmp_path)

    def answer(body):
        replies = {idle.id: "No.", cut_off.id: Raw(200, completion("First I", "length"))}
        return replies.get(body["messages"][1]["content"]) or following(solved, body)

    with stand_in(answer) as server:
        flags = ["--model", "openai-api/local/agent", "--log-format", "json", "--log-dir", "logs", "--display", "none"]
        inspect = [sys.executable, "-m", "inspect_ai._cli.main", "eval", "worksample/tasks", "-T", f"tasks={dataset}"]
        env = {"LOCAL_API_KEY": "unused", "LOCAL_BASE_URL": server.url, "XDG_DATA_HOME": str(tmp_path)}
        subprocess.run([*inspect, *flags], env=os.environ | env, check=True, timeout=400)
        command("evaluate", dataset, "--agent", AGENT, "--api-base", server.url, "--out", "out")

    log = json.loads(next((tmp_path / "logs").glob("2*.json")).read_text())
    assert log["status"] == "success", log.get("error")
    scores = {sample["id"]: sample["scores"]["verdict"]["value"] for sample in log["samples"]}
    assert (scores[solved.id], scores[idle.id]) == ("C", "I") and math.isnan(scores[cut_off.id])
    assert log["results"]["scores"][0]["metrics"]["accuracy"]["value"] == 0.5
    ours = {
        episode["task"]: episode["verdict"] and episode["verdict"]["passed"]
        for episode in episodes_in(tmp_path / "out")
    }
    assert ours == {solved.id: True, idle.id: False, cut_off.id: None}
