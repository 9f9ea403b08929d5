import json

import pytest

from support.evaluating import (
    AGENT,
    JUDGE,
    SIMULATOR,
    command,
    counts,
    episodes_in,
    following,
    loans_dataset,
    pumps_folder,
    reference_moves,
    ruling,
)
from support.paths import SHARED, needs_shared
from support.server import refusal, stand_in, tool_call
from support.tasks import task_set
from worksample.errors import InputError
from worksample.runs.evaluating import evaluate

KEY = "sk-test-0123456789abcdefghij"
MODELS = ("--agent", AGENT, "--world-model", SIMULATOR, "--judge", JUDGE)


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    agents = {name: {"model": name, "retries": 0} for name in (AGENT, SIMULATOR, JUDGE)}
    (tmp_path / "worksample.yaml").write_text(json.dumps({"agents": agents}))
    loans_dataset(tmp_path / "loans")
    pumps_folder(tmp_path / "pumps", 3)


def sound(body):
    """An agent that calls its first tool and answers, a simulator and a judge."""
    if body["model"] == "simulator":
        return '{"bar": 4}'
    if body["model"] == "judge":
        return ruling(True)
    return "4 bar." if len(body["messages"]) > 2 else first_call(body["tools"][0]["function"])


def first_call(function):
    return tool_call(function["name"], **example(function["parameters"]))


def example(schema):
    if "enum" in schema:
        return schema["enum"][0]
    if schema.get("type") == "object":
        return {name: example(schema.get("properties", {}).get(name, {})) for name in schema.get("required", [])}
    return {"integer": 1, "number": 1, "boolean": True, "array": []}.get(str(schema.get("type")), "x")


def test_the_reference_passes_and_doing_nothing_fails_under_every_fault_mode(tmp_path):
    agents = "builtin/reference,builtin/noop,builtin/hasty"
    arguments = ("evaluate", "loans", "--agent", agents, "--faults", "E0,E1,E2,E3", "--out", "out")
    done = command(*arguments, "--json")
    passed = {(agent, faults): passed for agent, faults, _, passed, _ in counts(done)}
    assert done.code == 0
    for mode in ("E0", "E1", "E2", "E3"):
        assert (passed["builtin/reference", mode], passed["builtin/noop", mode]) == (3, 0)
    assert passed["builtin/hasty", "E0"] == 3 > max(passed["builtin/hasty", "E1"], passed["builtin/hasty", "E2"])
    assert len(episodes_in(tmp_path / "out")) == 36
    assert json.loads((tmp_path / "out/results.json").read_text())["results"] == done.json["results"]
    assert (tmp_path / "out/report.html").stat().st_size

    shown = command(*arguments).out
    assert shown.splitlines()[1].startswith("builtin/reference (simulated)  12/12")
    for told in ("robustness", "no fault fired", "could be chance", "How builtin/noop fails"):
        assert told in shown


async def test_a_callable_is_run_only_for_episodes_without_a_verdict(tmp_path):
    tasks, seen = task_set(per_level=1), []

    def clerk(desk):
        seen.append(desk)
        if len(seen) == 1:
            raise ConnectionError("the office is down")
        for move in reference_moves(tasks.tasks[0]):
            desk.call(*move)

    first = await evaluate(tasks, agent=clerk, limit=1, repeats=3, out="out", concurrency=1)
    assert (first.results[0].passed, first.results[0].unscored) == (2, 1)
    second = await evaluate(tasks, agent=[clerk, "builtin/noop"], limit=1, repeats=3, out="out")
    assert [(r.agent, r.passed, r.unscored) for r in second.results] == [("clerk", 3, 0), ("builtin/noop", 0, 0)]
    assert len(seen) == 4
    assert len(episodes_in(tmp_path / "out")) == 6


async def test_two_callables_of_one_name_are_not_merged():
    one = lambda desk: {"total_cents": 1}  # noqa: E731
    other = lambda desk: {"total_cents": 2}  # noqa: E731
    with pytest.raises(InputError, match="two agents are called <lambda>"):
        await evaluate("loans", agent=[one, other])


def test_results_hold_this_command_alone_and_earlier_episodes_stay(tmp_path):
    command("evaluate", "loans", "--agent", "builtin/reference", "--out", "out")
    done = command("evaluate", "loans", "--agent", "builtin/noop", "--limit", 1, "--out", "out", "--json")
    assert counts(done) == [("builtin/noop", "E0", 1, 0, 0)]
    assert len(episodes_in(tmp_path / "out")) == 4


def test_splits_and_ids_choose_tasks(tmp_path):
    one, two, three = task_set(per_level=1).tasks
    loans_dataset(tmp_path / "mixed", [one, two.replace(split="train"), three.replace(verdict="trivial")])

    def chosen(*flags):
        return command("evaluate", "mixed", "--agent", "builtin/noop", "--dry-run", "--json", *flags).json["forecast"]

    assert [chosen(*flags)["episodes"] for flags in ((), ("--split", "train"), ("--task", three.id))] == [2, 1, 1]
    assert chosen("--split", "test,train,trivial")["episodes"] == 3


def test_a_model_makes_one_request_for_each_call_and_one_to_finish():
    task = task_set(per_level=1).tasks[0]
    with stand_in(lambda body: following(task, body)) as server:
        done = command("evaluate", "loans", "--task", task.id, "--agent", AGENT, "--api-base", server.url, "--json")
    assert counts(done) == [(AGENT, "E0", 1, 1, 0)]
    assert len(server.requests) == done.json["results"][0]["usage"]["calls"] == len(task.reference_calls) + 1


@pytest.mark.parametrize(
    ("role", "reply"),
    [
        ("agent", refusal(503, f"No capacity for the key {KEY}")),
        ("simulator", "The gauge reads four."),
        ("judge", "Looks fine to me."),
    ],
)
def test_a_fault_leaves_an_episode_unscored_and_the_same_command_retries_just_that(tmp_path, role, reply):
    def broken(body):
        return reply if body["model"] == role and "pump 1" in str(body["messages"]) else sound(body)

    with stand_in(broken) as server:
        arguments = ("evaluate", "pumps", *MODELS, "--api-base", server.url, "--out", "out")
        first, shown = command(*arguments, "--json"), command(*arguments)
        written = [path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()]
        server.answer, server.requests = sound, []
        second = command(*arguments, "--json")
    assert (first.code, counts(first)) == (1, [(AGENT, "E0", 2, 2, 1)])
    assert shown.code == 1 and "Unscored" in shown.out and f"simulated by {SIMULATOR}" in shown.out
    assert (second.code, counts(second)) == (0, [(AGENT, "E0", 3, 3, 0)])
    assert server.requests and all("pump 1" in str(body["messages"]) for body in server.requests)
    assert len(episodes_in(tmp_path / "out")) == 3
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert not any(KEY.encode() in data for data in written)
    assert KEY not in first.out + first.err + shown.out + shown.err


@needs_shared
def test_every_occubench_task_reaches_a_verdict():
    with stand_in(sound, record=False) as server:
        done = command("evaluate", SHARED / "occubench", *MODELS, "--api-base", server.url, "--json")
    assert (done.code, counts(done)) == (0, [(AGENT, "E0", 382, 382, 0)])
    assert done.json["usage"]["simulator"]["calls"] > 350
    assert len(done.json["agents"][0]["by_industry"]) == 10


def test_a_dry_run_prices_what_is_left_and_writes_nothing(tmp_path):
    priced = {"model": AGENT, "input_usd_per_mtok": 0, "output_usd_per_mtok": 1000}
    (tmp_path / "worksample.yaml").write_text(json.dumps({"agents": {"priced": priced}}))
    forecast = command("evaluate", "loans", "--agent", "priced", "--dry-run", "--json").json["forecast"]
    calls = sum(len(task.reference_calls) + 1 for task in task_set(per_level=1))
    assert (forecast["model_calls"], forecast["cost_usd"]) == (calls, pytest.approx(calls * 0.15))
    assert not (tmp_path / "generated").exists()
    command("evaluate", "loans", "--agent", "builtin/noop", "--limit", 2)
    assert "3 episodes, of which 2" in command("evaluate", "loans", "--agent", "builtin/noop", "--dry-run").out


def test_a_batch_round_pauses_with_the_first_request_of_every_episode(tmp_path):
    assert command("evaluate", "pumps", *MODELS, "--batch", "--out", "out").code == 3
    assert sum(len(path.read_text().splitlines()) for path in tmp_path.rglob("*.requests.jsonl")) == 3


def test_fidelity_counts_the_replies_that_match_the_code(tmp_path):
    task = task_set(per_level=1).tasks[0]
    with stand_in(lambda body: "Fine.") as server:
        flags = ("--fidelity", "--world-model", SIMULATOR, "--api-base", server.url, "--limit", 1, "--out", "out")
        unreadable = command("evaluate", "loans", *flags)
        server.answer = lambda body: json.dumps({"result": next(iter(task.initial_state["members"].values()))})
        done = command("evaluate", "loans", *flags, "--json")
    assert unreadable.code == 1 and "Fidelity of" not in unreadable.out
    member = next(iter(task.initial_state["members"].values()))
    reads = [call.arguments["member_id"] for call in task.reference_calls if call.tool == "get_member"]
    equal = sum(task.initial_state["members"][id] == member for id in reads)
    assert (done.code, done.json["fidelity"]) == (0, equal / len(task.reference_calls))
    assert (done.json["equal_states"], done.json["equal_verdicts"]) == (0, 0)
    assert json.loads((tmp_path / "out/fidelity.json").read_text()) == done.json


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("loans", "--faults", "E4"), 'unknown value "E4"'),
        (("loans", "--world", "real"), 'unknown value "real"'),
        (("loans", "--repeats", 0), "--repeats is at least 1"),
        (("loans", "--limit", -1), "--limit is at least 1"),
        (("loans", "--fault-count", 0), "--fault-count is at least 1"),
        (("loans", "--task", "late-fees-l1-s"), 'try "late-fees-l1-s0"'),
        (("loans", "--split", "train"), "try --split test"),
        (("loans", "--agent", ","), "names no agent"),
        (("loans", "--world", "model"), "--world-model"),
        (("loans", "--fidelity"), "--world-model"),
        (("pumps", "--agent", AGENT), "--world-model"),
        (("pumps", "--agent", AGENT, "--world-model", SIMULATOR), "--judge"),
        (("pumps", *MODELS, "--world", "code"), "has no code"),
        (("pumps", *MODELS, "--judge", AGENT), "is both the agent"),
        (("pumps", *MODELS, "--agent", "builtin/reference"), "has none"),
        (("pumps", "--fidelity", "--world-model", SIMULATOR), "has no code"),
    ],
)
def test_bad_usage_gets_one_line_before_anything_is_written(tmp_path, arguments, message):
    done = command("evaluate", *arguments)
    assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err
    assert not (tmp_path / "generated").exists()
