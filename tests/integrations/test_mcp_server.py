import json
import signal
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from support.cli import COMMAND
from support.evaluating import command, episodes_in, loans_dataset, reference_moves
from support.tasks import task_set


@pytest.fixture
def serve(tmp_path):
    return [*COMMAND, "serve", str(loans_dataset(tmp_path / "loans")), "--out", str(tmp_path / "out")]


def verdicts(folder):
    episodes = sorted(episodes_in(folder), key=lambda episode: (not episode["steps"], episode["agent"]))
    return [episode["verdict"] for episode in episodes]


async def test_the_official_client_gets_the_verdicts_of_evaluate_and_sees_none(serve, tmp_path):
    task, server = task_set(per_level=1).tasks[0], StdioServerParameters(command=serve[0], args=serve[1:])
    async with Client(server) as client:
        prompt = await client.get_prompt("task")
        assert task.instruction in client.instructions and prompt.messages[0].content.text == client.instructions
        assert client.server_capabilities.resources is None
        tools = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        assert tools["finish"] == task.answer_schema and "get_loan" in tools
        assert (await client.call_tool("get_loan", {"loan_id": 7})).is_error
        results = [await client.call_tool(*move) for move in reference_moves(task)]
        assert not any(result.is_error for result in results)
        assert results[-1].content[0].text == '{"finished": true}'
        assert (await client.call_tool("list_loans", {})).is_error
    async with Client(server, mode="legacy") as client:
        assert task.instruction in client.instructions

    agents = "builtin/reference,builtin/noop"
    command("evaluate", tmp_path / "loans", "--agent", agents, "--limit", 1, "--out", tmp_path / "evaluated")
    assert [verdict["passed"] for verdict in verdicts(tmp_path / "out")] == [True, False]
    assert verdicts(tmp_path / "out") == verdicts(tmp_path / "evaluated")


def test_a_client_that_leaves_by_a_signal_has_its_episode_recorded(serve, tmp_path):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "list_loans"}},
    ]
    with subprocess.Popen(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0"} | message), file=server.stdin, flush=True)
            assert "id" not in message or "result" in json.loads(server.stdout.readline())
        server.terminate()
        assert server.wait(60) == -signal.SIGTERM
    (episode,) = episodes_in(tmp_path / "out")
    assert (len(episode["steps"]), episode["verdict"]["passed"]) == (1, False)
    assert (tmp_path / "out" / "results.json").is_file()
