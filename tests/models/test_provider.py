import asyncio
import json
import pickle
import socket
import time
from itertools import pairwise
from types import SimpleNamespace

import pytest

from support.gateway import echo, in_turn, question, spec
from support.server import FAULTS, Raw, completion, flaky, refusal, stand_in, tool_call
from worksample.errors import ContextOverflow, InputError, ModelError
from worksample.models.failures import Unanswered, classify
from worksample.models.provider import Provider
from worksample.records.model import ModelSpec, Usage

KEY = "sk-test-0123456789abcdef"
PING = {"type": "function", "function": {"name": "ping", "parameters": {"type": "object", "properties": {}}}}
CLAUDE = {
    "id": "msg_1",
    "type": "message",
    "role": "assistant",
    "model": "claude-sonnet-4-5",
    "stop_reason": "tool_use",
    "content": [
        {"type": "thinking", "thinking": "Ping it.", "signature": "signed-by-the-provider"},
        {"type": "tool_use", "id": "toolu_1", "name": "ping", "input": {}},
    ],
    "usage": {"input_tokens": 10, "cache_read_input_tokens": 900, "output_tokens": 5},
}


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_API_BASE", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.delenv(name, raising=False)


async def ask_many(model, count, concurrency=16):
    provider = Provider(concurrency)
    asked = (provider.complete(question(model, str(number))) for number in range(count))
    return await asyncio.gather(*asked, return_exceptions=True)


async def ask(model, **fields):
    return await Provider(1).complete(question(model, **fields))


async def test_a_keyless_server_gets_the_request_and_nothing_else():
    with stand_in(echo) as server:
        reply = await ask(spec(server, parameters={"temperature": 0.5}, system_prompt="Not ours."), tools=[PING])
    assert reply.message == {"role": "assistant", "content": "You said Hello"}
    messages = [{"role": "user", "content": "Hello"}]
    assert server.requests == [{"model": "stand-in", "messages": messages, "temperature": 0.5, "tools": [PING]}]


async def test_a_users_own_server_gets_parameters_that_litellm_cannot_vouch_for():
    parameters = {"reasoning_effort": "high", "top_k": 20, "max_tokens": 50}
    with stand_in(echo) as server:
        await ask(spec(server, parameters=parameters))
    assert parameters.items() <= server.requests[0].items()


async def test_a_parameter_that_the_provider_refuses_is_bad_input():
    with stand_in(echo) as server, pytest.raises(InputError, match="seed"):
        await ask(spec(server, model="anthropic/claude-sonnet-4-5", parameters={"seed": 1}))


async def test_connections_are_reused():
    with stand_in(echo) as server:
        await ask_many(spec(server), 8, concurrency=2)
    assert server.connections <= 2


MORE_FAULTS = {
    "error finish": Raw(200, completion("Half a", "error")),
    "gateway page": Raw(502, "<html>Bad gateway</html>", {"content-type": "text/html"}),
    "error with status 200": Raw(200, {"error": {"message": "Upstream failed", "code": 502}}),
    "dropped connection": Raw(None),
    "empty body": Raw(200, ""),
}


@pytest.mark.parametrize("fault", FAULTS | MORE_FAULTS)
async def test_a_fault_is_retried_once_and_not_by_litellm_too(fault):
    response = (FAULTS | MORE_FAULTS)[fault]
    with stand_in(in_turn(response, "Fine")) as server:
        reply = await ask(spec(server))
    assert (reply.text, reply.truncated, len(server.requests)) == ("Fine", False, 2)


async def test_a_server_that_never_answers_is_timed_out():
    with stand_in(lambda body: Raw(200, completion("Late"), delay_s=600)) as server, pytest.raises(ModelError):
        await ask(spec(server, timeout_s=0.2, retries=1))
    assert len(server.requests) <= 2


@pytest.mark.parametrize("response", [FAULTS["server error"], FAULTS["rate limit"], Raw(None)])
async def test_retries_are_bounded(response):
    with stand_in(lambda body: response) as server, pytest.raises(ModelError, match="no reply in 3 attempt"):
        await ask(spec(server, retries=2))
    assert len(server.requests) == 3


async def test_a_hostile_server_changes_no_reply():
    answer = flaky(echo, seed=1)
    with stand_in(answer) as server:
        replies = await ask_many(spec(server), 100, concurrency=32)
    assert [(reply.text, reply.truncated) for reply in replies] == [(f"You said {n}", False) for n in range(100)]
    assert answer.faults.keys() == FAULTS.keys()
    assert len(server.requests) == 100 + answer.faults.total()


@pytest.mark.parametrize(("retries", "tries"), [(7, 3), (0, 1)])
async def test_a_reply_that_stays_truncated_says_so_and_bills_every_try(retries, tries):
    with stand_in(lambda body: FAULTS["truncation"]) as server:
        reply = await ask(spec(server, retries=retries))
    assert reply.truncated
    assert (len(server.requests), reply.usage.output_tokens) == (tries, 10 * tries)


@pytest.mark.parametrize(
    ("response", "advice"),
    [
        (refusal(401, "Incorrect API key provided", "invalid_api_key"), "key is missing or was refused"),
        (refusal(429, "You exceeded your current quota", "insufficient_quota"), "quota is used up"),
        (refusal(404, "The model does not exist", "model_not_found"), "unknown model"),
        (refusal(403, "Not allowed\nin this region"), "access was denied"),
    ],
)
async def test_what_no_retry_can_mend_stops_every_request_with_one_line(response, advice):
    with stand_in(lambda body: response) as server:
        errors = await ask_many(spec(server), 20, concurrency=1)
    assert all(isinstance(error, InputError) and advice in str(error) for error in errors), errors[0]
    assert "\n" not in str(errors[0])
    assert len(server.requests) == 1


async def test_a_context_overflow_fails_that_request_alone():
    too_long = refusal(400, "This model's maximum context length is 8192 tokens", "context_length_exceeded")
    with stand_in(in_turn(too_long, "Fine")) as server:
        first, second = await ask_many(spec(server), 2, concurrency=1)
    assert isinstance(first, ContextOverflow)
    assert (second.text, len(server.requests)) == ("Fine", 2)


async def test_a_model_without_a_provider_gets_a_suggestion():
    with stand_in(echo) as server, pytest.raises(InputError, match="openai/my-own"):
        await ask(spec(server, model="my-own"))


async def test_a_missing_key_names_its_variable(monkeypatch):
    with stand_in(echo) as server:
        with pytest.raises(InputError, match="TEAM_KEY is not set"):
            await ask(spec(server, api_key_env="TEAM_KEY"))
        with pytest.raises(InputError, match="not the key itself") as pasted:
            await ask(spec(server, api_key_env=KEY))
    assert KEY not in str(pasted.value)
    assert not server.requests


async def test_a_hosted_model_without_its_key_is_refused_before_any_request():
    from worksample.models.client import Client

    with pytest.raises(InputError, match="set OPENAI_API_KEY"):
        await Client.open(ModelSpec(name="hosted", model="openai/gpt-4o"))


async def test_a_server_that_is_down_fails_the_queue_without_each_backing_off():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        nobody = SimpleNamespace(url=f"http://127.0.0.1:{unheard.getsockname()[1]}/v1")
        errors = await ask_many(spec(nobody, retries=1000), 200, concurrency=2)
    assert all(isinstance(error, ModelError) and "server is up" in str(error) for error in errors), errors[0]


async def test_a_server_that_only_fails_is_spared_the_rest_of_the_queue():
    with stand_in(lambda body: FAULTS["server error"]) as server:
        errors = await ask_many(spec(server, retries=1), 50, concurrency=1)
    assert all(isinstance(error, ModelError) for error in errors)
    assert len(server.requests) == 3 * 2


async def test_one_request_that_always_fails_does_not_fail_the_others():
    def answer(body):
        return FAULTS["server error"] if body["messages"][0]["content"] == "0" else "Fine"

    with stand_in(answer) as server:
        first, *rest = await ask_many(spec(server, retries=1), 4, concurrency=1)
    assert isinstance(first, ModelError)
    assert [reply.text for reply in rest] == ["Fine"] * 3


async def test_retry_after_holds_back_even_requests_that_were_not_refused():
    arrivals = []
    slow_down = refusal(429, "Slow down", headers={"Retry-After": "1.5"})
    replies = in_turn(slow_down, Raw(200, completion("Fine"), delay_s=1), "Fine")

    def answer(body):
        arrivals.append(time.monotonic())
        return replies(body)

    with stand_in(answer) as server:
        await ask_many(
            spec(
                server,
            ),
            3,
            concurrency=2,
        )
    assert len(arrivals) == 4
    assert arrivals[2] - arrivals[0] >= 1.5


async def test_a_wait_of_hours_is_reported_not_sat_through():
    tomorrow = refusal(429, "Daily limit", headers={"Retry-After": "86400"})
    with stand_in(lambda body: tomorrow) as server, pytest.raises(ModelError, match="Daily limit"):
        await ask(spec(server))
    assert len(server.requests) == 1


async def test_a_model_keeps_to_its_own_concurrency():
    with stand_in(echo, latency_s=0.05) as server:
        await ask_many(spec(server, concurrency=3), 12, concurrency=64)
    assert server.most_at_once <= 3


async def test_a_model_keeps_to_its_request_rate():
    with stand_in(echo) as server:
        await ask(spec(server))
        started = time.monotonic()
        await ask_many(spec(server, requests_per_minute=600), 5)
    assert time.monotonic() - started >= 0.4


async def test_anthropic_gets_cache_marks_and_its_thinking_back():
    with stand_in(lambda body: Raw(200, CLAUDE)) as server:
        request = question(spec(server, model="anthropic/claude-sonnet-4-5"), tools=[PING])
        key, provider = request.key, Provider(1)
        reply = await provider.complete(request)
        result = {"role": "tool", "tool_call_id": "toolu_1", "content": "pong"}
        await provider.complete(request.replace(messages=[*request.messages, reply.message, result]))
        await provider.complete(request.replace(tools=[]))
    first, second, single = server.requests
    assert first["tools"][0]["input_schema"] == {"type": "object", "properties": {}}
    assert "cache_control" in json.dumps(second["messages"][-1])
    assert "signed-by-the-provider" in json.dumps(second["messages"][1])
    assert "cache_control" not in json.dumps(single)
    assert (reply.usage.input_tokens, reply.usage.cached_tokens) == (910, 900)
    assert reply.usage.cost_usd == pytest.approx((10 * 3 + 900 * 0.3 + 5 * 15) / 1e6)
    assert request.key == key


async def test_gemini_gets_no_empty_properties():
    said = {"candidates": [{"content": {"role": "model", "parts": [{"text": "Hi"}]}, "finishReason": "STOP"}]}
    counted = {"usageMetadata": {"promptTokenCount": 5, "candidatesTokenCount": 1, "totalTokenCount": 6}}
    with stand_in(lambda body: Raw(200, said | counted)) as server:
        reply = await ask(spec(server, model="gemini/gemini-2.5-flash"), tools=[PING])
    assert reply.text == "Hi"
    assert "ping" in json.dumps(server.requests[0]["tools"])
    assert "properties" not in json.dumps(server.requests[0]["tools"])


async def test_schemas_get_what_openai_insists_on():
    listing = {"type": "object", "properties": {"ids": {"type": "array"}}}
    tools = [
        {"type": "function", "function": function} for function in ({"name": "a"}, {"name": "b", "parameters": listing})
    ]
    with stand_in(echo) as server:
        await ask(spec(server), tools=tools)
    bare, listed = (tool["function"]["parameters"] for tool in server.requests[0]["tools"])
    assert bare == {"type": "object", "properties": {}}
    assert listed["properties"]["ids"] == {"type": "array", "items": {}}


async def test_each_turn_starts_with_the_turn_before():
    with stand_in(lambda body: tool_call("ping")) as server:
        request, provider = question(spec(server), tools=[PING]), Provider(1)
        for _ in range(3):
            message = (await provider.complete(request)).message
            result = {"role": "tool", "tool_call_id": message["tool_calls"][0]["id"], "content": "pong"}
            request = request.replace(messages=[*request.messages, message, result])
    for before, after in pairwise(server.requests):
        assert after | {"messages": after["messages"][:-2]} == before


async def test_malformed_tool_arguments_reach_the_caller_as_they_are():
    message = tool_call("ping")
    message["tool_calls"][0]["function"]["arguments"] = '{"a": '
    with stand_in(lambda body: message) as server:
        reply = await ask(spec(server), tools=[PING])
    assert reply.message["tool_calls"][0]["function"]["arguments"] == '{"a": '


async def test_half_a_surrogate_pair_goes_both_ways():
    with stand_in(lambda body: "Cut \ud83d") as server:
        reply = await ask(spec(server), text="Cut \ud83d")
    assert reply.text.startswith("Cut ")
    assert len(server.requests) == 1


def test_geminis_limit_per_minute_is_not_taken_for_an_exhausted_quota():
    text = "You exceeded your current quota. Please retry in 21s."
    assert not isinstance(classify(ModelSpec(name="m", model="m"), 429, text, {}), InputError)


def test_what_an_unanswered_request_cost_survives_the_trip_from_a_worker():
    error = pickle.loads(pickle.dumps(Unanswered("no reply", Usage(calls=2))))
    assert (str(error), error.paid.calls) == ("no reply", 2)
