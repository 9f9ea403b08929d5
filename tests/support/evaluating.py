"""Commands run in this process, and stand-ins for the models of an evaluation."""

import io
import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from unittest.mock import patch

from support.cli import Outcome
from support.server import tool_call
from support.tasks import task_set
from worksample.cli.app import main
from worksample.publishing.dataset import write_dataset
from worksample.publishing.occubench import CONFIGS, SCENARIOS, TASKS

AGENT, SIMULATOR, JUDGE = "openai/agent", "openai/simulator", "openai/judge"


def command(*arguments, stdin=""):
    """Like `support.cli.worksample`, without the seconds that a new process takes."""
    out, err = io.StringIO(), io.StringIO()
    with (
        patch.multiple(sys, argv=["worksample", *map(str, arguments)], stdin=io.StringIO(stdin)),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as exit:
            return Outcome(exit.code or 0, out.getvalue(), err.getvalue())
    raise AssertionError("main always exits")


def loans_dataset(folder, tasks=None):
    source = task_set(per_level=1)
    write_dataset(replace(source, tasks=tasks or source.tasks), folder)
    return folder


def pumps_folder(folder, count):
    """Tasks without code, in OccuBench's layout: a simulator's prompt, and a plan for a judge."""
    (folder / CONFIGS).mkdir(parents=True)
    scenario = {"task_scenario_name": "Pump check"}
    (folder / SCENARIOS).write_text(json.dumps(scenario | {"category": "Utilities", "domain": "Water"}))
    lines = []
    for n in range(count):
        line = {"task_id": n, "difficulty_level": 1, "env_name": f"pump{n}", "verification_plan": "It reports 4 bar."}
        lines.append(json.dumps(scenario | line | {"agent_instruction": f"Report the pressure of pump {n}."}))
        config = {
            "world_model_system_prompt": f"You are pump {n}.",
            "action_set_definitions": [{"name": "read_gauge", "description": "The pressure."}],
            "task_initial_state": {},
        }
        (folder / CONFIGS / f"pump{n}.json").write_text(json.dumps(config))
    (folder / TASKS).write_text("\n".join(lines))
    return folder


def reference_moves(task):
    return [(call.tool, call.arguments) for call in task.reference_calls] + [("finish", task.reference_answer)]


def following(task, body):
    """A model's next turn, if it makes the reference's calls."""
    tool, arguments = reference_moves(task)[sum(message["role"] == "tool" for message in body["messages"])]
    message = tool_call(tool, **arguments)
    message["tool_calls"][0]["id"] += str(len(body["messages"]))
    return message


def ruling(met):
    return json.dumps({"rulings": [{"criterion": "verification_plan", "evidence": "The gauge.", "met": met}]})


def episodes_in(folder):
    return [json.loads(line) for line in (folder / "episodes.jsonl").read_text().splitlines()]


def counts(outcome):
    return [
        tuple(r[key] for key in ("agent", "faults", "scored", "passed", "unscored")) for r in outcome.json["results"]
    ]
