import dataclasses
import json

import pytest

from support.models import FakeModels
from worksample.errors import InputError
from worksample.probing.agents import resolve_agent
from worksample.probing.episodes import run_episode
from worksample.publishing.dataset import write_dataset
from worksample.records.episode import Conditions, Episode
from worksample.records.settings import Settings
from worksample.runs.exporting import export
from worksample.storage.journal import Journal


@pytest.fixture
def training(calibrated):
    return calibrated.bundle(next(task for task in calibrated if task.split == "train"))


@pytest.fixture
def exported(calibrated, tmp_path):
    write_dataset(calibrated, tmp_path / "run" / "dataset")

    def rows(**options):
        result = export(tmp_path / "run", format="chat", out=tmp_path / "chat", **options)
        return [json.loads(line) for line in (result.folder / f"{result.split}.jsonl").read_bytes().splitlines()]

    return rows


def reference_calls(task):
    return [*((call.tool, call.arguments) for call in task.reference_calls), ("finish", task.reference_answer)]


def calls_in(row):
    functions = [call["function"] for message in row["messages"] for call in message.get("tool_calls", [])]
    return [(function["name"], json.loads(function["arguments"])) for function in functions]


async def played(bundle, *turns):
    """The episode of a model that makes these calls, a list to a turn, and what it was sent."""
    remaining = iter(turns)

    def reply(_):
        functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in next(remaining)]
        calls = [{"id": "same", "type": "function", "function": function} for function in functions]
        return {"role": "assistant", "content": None, "tool_calls": calls, "thinking_blocks": ["signed"]}

    models = FakeModels(reply)
    return await run_episode(bundle, resolve_agent("some/model", Settings()), Conditions(), models), models.requests


def store(folder, *episodes):
    journal = Journal(folder / "episodes.jsonl", Episode)
    for number, episode in enumerate(episodes):
        journal.put(episode.replace(id=str(number)))


async def test_a_reference_row_holds_what_an_agent_would_have_seen(training, exported):
    [row] = exported()
    episode, requests = await played(training, *([call] for call in calls_in(row)))
    assert episode.verdict.passed
    assert calls_in(row) == reference_calls(training.task)
    assert row["tools"] == requests[0].tools
    assert [(m["role"], m["content"]) for m in row["messages"][:-1]] == [
        (m["role"], m["content"] or "") for m in requests[-1].messages
    ]


async def test_rows_have_the_form_that_fine_tuning_takes(training, exported, tmp_path, load):
    *work, finish = reference_calls(training.task)
    store(tmp_path / "run", (await played(training, work, [finish]))[0])
    rows = exported()
    assert len(rows) == load(tmp_path / "chat")["train"].num_rows == 2
    for row in rows:
        messages = row["messages"]
        ids = [call["id"] for message in messages for call in message.get("tool_calls", [])]
        assert set(row) == {"messages", "tools"}
        assert {key for message in messages for key in message} == {"role", "content", "tool_calls", "tool_call_id"}
        assert [message["tool_call_id"] for message in messages if message["role"] == "tool"] == ids[:-1]
        assert len(set(ids)) == len(ids)
        assert messages[-1]["role"] == "assistant"


async def test_only_unaided_passes_of_real_agents_on_this_very_task_are_exported(training, exported, tmp_path):
    calls = reference_calls(training.task)
    good, _ = await played(training, calls)
    failed, _ = await played(training, calls[-1:])
    store(
        tmp_path / "run",
        failed,
        good.replace(simulated=True),
        good.replace(conditions=Conditions(aid="plan")),
        good.replace(verdict=None, unscored="an outage"),
        good.replace(versions={"task": "before an edit"}),
    )
    assert len(exported()) == 1
    store(tmp_path / "evaluation", good, good)
    assert len(exported(episodes=tmp_path / "evaluation")) == 2


async def test_a_python_agents_steps_become_a_conversation(training, exported, tmp_path):
    calls = [("search_reference", {"query": "fee"}), *reference_calls(training.task)]

    def agent(desk):
        for call in calls:
            desk.call(*call)

    store(tmp_path / "run", await run_episode(training, resolve_agent(agent, Settings()), Conditions(), None))
    reference, own = exported()
    assert calls_in(own) == calls
    assert own["messages"][:2] == reference["messages"][:2]


def test_other_splits_are_exported_only_when_named(calibrated, exported, tmp_path):
    assert [len(exported(split=split)) for split in (None, "test", "frontier", "all")] == [1, 2, 1, 4]
    with pytest.raises(InputError, match=r"no train split.*train_share.*--split test"):
        export(dataclasses.replace(calibrated, tasks=calibrated.tasks[:2]), format="chat", out=tmp_path / "chat")
    assert (tmp_path / "chat" / "all.jsonl").exists()


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"format": "csv"}, "unknown --format"),
        ({"split": "../dev"}, "unknown --split"),
        ({"episodes": "nowhere"}, "holds no episodes.jsonl"),
        ({"episodes": "nowhere", "format": "occubench"}, "goes with --format chat"),
        ({"out": "."}, "is the working folder"),
    ],
)
def test_bad_options_are_refused(calibrated, tmp_path, monkeypatch, options, said):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=said):
        export(calibrated, **{"format": "chat"} | options)
    assert list(tmp_path.iterdir()) == []
