import json
from contextlib import suppress

import pytest

from support.gateway import DOLLAR_A_CALL, echo, gateway, question, spec
from support.server import completion, stand_in
from worksample.branches import together
from worksample.errors import InputError, Paused
from worksample.records.model import ModelSpec

MODEL = ModelSpec(name="Big One", model="openrouter/maker/big", parameters={"temperature": 0}, **DOLLAR_A_CALL)
A, B, C = (question(MODEL, text, role) for text, role in [("a", "analyst"), ("b", "solver"), ("c", "solver")])


async def batch_round(folder, *requests, warnings=None, forget=False):
    """The texts of the replies that there are, and the gateway."""
    texts = []
    async with gateway(folder, warnings, batch=True) as models:
        for request in requests:
            with suppress(Paused):
                texts.append((await models.complete(request)).text)
                if forget:
                    await models.forget(request)
    return texts, models


def answered(request, text, **fields):
    response = {"status_code": 200, "body": completion(text, **fields)}
    return json.dumps({"custom_id": request.key, "response": response, "error": None})


def put(folder, *lines, name="output.jsonl", encoding="utf-8"):
    file = folder / "batch" / name
    file.parent.mkdir(exist_ok=True)
    file.write_text("\n".join(lines), encoding=encoding)
    return file


def pending(folder):
    files = sorted((folder / "batch").glob("*.requests.jsonl"))
    return {file.name: [json.loads(line) for line in file.read_text().splitlines()] for file in files}


def pending_ids(folder):
    return {line["custom_id"] for lines in pending(folder).values() for line in lines}


async def test_pending_requests_are_written_one_file_a_model_and_no_provider_is_called(tmp_path):
    with stand_in(echo) as server, pytest.raises(Paused, match=str(tmp_path / "batch")):
        name = "a frontier model, through batch files"
        other = question(spec(server, name=name, model=name))
        async with gateway(tmp_path, batch=True) as models:
            await together(*map(models.complete, [A, A, other]))
    files = pending(tmp_path)
    body = {"model": "maker/big", "messages": A.messages, "temperature": 0}
    assert files.pop("big-one.requests.jsonl") == [
        {"custom_id": A.key, "method": "POST", "url": "/v1/chat/completions", "body": body}
    ]
    assert files["a-frontier-model-through-batch-files.requests.jsonl"][0]["body"]["model"] == name
    assert json.loads((tmp_path / "batch" / "index.json").read_text()) == {A.key: "analyst", other.key: "agent"}
    assert not server.requests


async def test_models_whose_names_look_alike_get_a_file_each(tmp_path):
    await batch_round(tmp_path, A, question(ModelSpec(name="big/one", model="other")))
    assert [len(lines) for lines in pending(tmp_path).values()] == [1, 1]


async def test_output_in_any_order_is_booked_once_at_half_price_under_its_role(tmp_path):
    await batch_round(tmp_path, A, B, C)
    output = put(tmp_path, answered(C, "C"), answered(A, "A"), answered(A, "A again"))
    written = output.read_bytes()
    _, first = await batch_round(tmp_path, B)
    texts, second = await batch_round(tmp_path, A, B, C)
    assert (texts, pending_ids(tmp_path)) == (["A", "C"], {B.key})
    assert {role: usage.cost_usd for role, usage in second.usage.items()} == {"analyst": 0.5, "solver": 0.5}
    assert (first.new_usage.calls, second.new_usage.calls) == (2, 0)
    assert output.read_bytes() == written


async def test_a_finished_run_leaves_only_the_output_and_needs_it_no_more(tmp_path):
    await batch_round(tmp_path, A)
    output = put(tmp_path, answered(A, "A"))
    await batch_round(tmp_path, A)
    assert list(output.parent.iterdir()) == [output]
    output.unlink()
    assert (await batch_round(tmp_path, A))[0] == ["A"]


async def test_a_command_stopped_by_bad_input_leaves_the_request_files(tmp_path):
    await batch_round(tmp_path, A)
    with pytest.raises(InputError):
        async with gateway(tmp_path, batch=True):
            raise InputError("no such document")
    assert pending_ids(tmp_path) == {A.key}


@pytest.mark.parametrize(
    "failure",
    [
        {"response": None, "error": {"code": "batch_expired", "message": "Too late"}},
        {"response": {"status_code": 429, "body": {"error": {"message": "Too many"}}}},
        {"response": {"status_code": 200, "body": completion("", choices=[])}},
        {"response": {"status_code": 200, "body": completion("Half", "error")}},
    ],
)
async def test_a_failed_line_stays_pending_with_a_warning_until_it_is_answered(tmp_path, failure):
    await batch_round(tmp_path, A)
    put(tmp_path, json.dumps({"custom_id": A.key} | failure), name="errors.jsonl")
    warnings = []
    await batch_round(tmp_path, A, warnings=warnings)
    assert pending_ids(tmp_path) == {A.key}
    put(tmp_path, answered(A, "A"))
    assert (await batch_round(tmp_path, A, warnings=warnings))[0] == ["A"]
    assert len(warnings) == 1
    assert "errors.jsonl:1" in warnings[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_damaged_lines_are_named_and_the_rest_is_kept(tmp_path, encoding):
    await batch_round(tmp_path, A, B, C)
    put(tmp_path, answered(A, "A"), "[1]", "", answered(B, "B"), answered(C, "C")[:50], encoding=encoding)
    warnings = []
    assert (await batch_round(tmp_path, A, B, C, warnings=warnings))[0] == ["A", "B"]
    assert "output.jsonl:2, 5: skipped" in warnings[0]


async def test_missing_usage_is_estimated_and_truncation_is_reported(tmp_path):
    await batch_round(tmp_path, A)
    put(tmp_path, answered(A, "x" * 400, usage=None, finish_reason="length"))
    async with gateway(tmp_path, batch=True) as models:
        reply = await models.complete(A)
    assert (reply.truncated, reply.usage.output_tokens, reply.usage.estimated_calls) == (True, 100, 1)
    assert reply.usage.input_tokens > 0


async def test_a_forgotten_reply_waits_for_a_new_line(tmp_path):
    await batch_round(tmp_path, A)
    put(tmp_path, answered(A, "Useless"), name="1.jsonl")
    await batch_round(tmp_path, A, forget=True)
    assert (await batch_round(tmp_path, A))[0] == []
    assert pending_ids(tmp_path) == {A.key}
    put(tmp_path, answered(A, "Better"), name="2.jsonl")
    texts, models = await batch_round(tmp_path, A)
    assert (texts, models.usage["analyst"].cost_usd) == (["Better"], 1)


async def test_output_copied_into_a_new_folder_replays_the_run(tmp_path):
    put(tmp_path, answered(A, "Useless"), name="1.jsonl")
    put(tmp_path, answered(A, "Better"), name="2.jsonl")
    assert (await batch_round(tmp_path, A, forget=True))[0] == ["Useless"]
    assert (await batch_round(tmp_path, A))[0] == ["Better"]
