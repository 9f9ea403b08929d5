import asyncio
import subprocess
import sys

import pytest

from support.gateway import DOLLAR_A_CALL, echo, gateway, in_turn, question, spec
from support.server import FAULTS, Raw, completion, refusal, stand_in
from worksample.branches import together
from worksample.errors import InputError, ModelError, Paused
from worksample.models.prices import estimate_usd
from worksample.records.model import ModelSpec

KEY = "team-secret-0123456789"


async def test_a_reply_is_on_disk_before_it_is_returned(tmp_path):
    with stand_in(echo) as server:
        request = question(spec(server, **DOLLAR_A_CALL), "A long transcript")
        async with gateway(tmp_path) as first:
            reply = await first.complete(request)
            async with gateway(tmp_path) as resumed:
                assert await resumed.complete(request) == reply
    assert len(server.requests) == 1
    assert (first.new_usage.calls, resumed.new_usage.calls, resumed.usage["agent"].cost_usd) == (1, 0, 1)


async def test_the_cache_holds_no_transcripts(tmp_path):
    with stand_in(lambda body: "Fine") as server:
        async with gateway(tmp_path) as models:
            await models.complete(question(spec(server), "transcript " * 1000))
    assert 0 < sum(file.stat().st_size for file in tmp_path.iterdir()) < 1000


async def test_identical_requests_are_paid_once_and_separate_attempts_each(tmp_path):
    with stand_in(echo) as server:
        async with gateway(tmp_path) as models:
            await together(*(models.complete(question(spec(server), attempt=attempt)) for attempt in "aaaab"))
    assert len(server.requests) == models.new_usage.calls == 2


async def test_a_caller_that_gives_up_does_not_take_the_reply_from_others(tmp_path):
    with stand_in(echo) as server:
        async with gateway(tmp_path) as models:
            quitter, stayer = (asyncio.create_task(models.complete(question(spec(server)))) for _ in range(2))
            await asyncio.sleep(0)
            quitter.cancel()
            assert (await stayer).text == "You said Hello"


async def test_a_forgotten_reply_stays_paid_and_is_asked_again_by_the_next_run(tmp_path):
    texts = []
    with stand_in(in_turn("Useless", "Better")) as server:
        request = question(spec(server, **DOLLAR_A_CALL))
        async with gateway(tmp_path) as models:
            await models.complete(request)
            await models.forget(request)
            texts.append((await models.complete(request)).text)
        for _ in range(2):
            async with gateway(tmp_path) as models:
                texts.append((await models.complete(request)).text)
    assert texts == ["Useless", "Better", "Better"]
    assert models.usage["agent"].cost_usd == 2


async def test_a_failure_is_not_cached_but_what_it_cost_is_booked(tmp_path):
    with stand_in(in_turn(FAULTS["truncation"], FAULTS["server error"], "Fine")) as server:
        request = question(spec(server, retries=1, **DOLLAR_A_CALL))
        async with gateway(tmp_path) as models:
            with pytest.raises(ModelError):
                await models.complete(request)
            assert (await models.complete(request)).text == "Fine"
    assert gateway(tmp_path).usage["agent"].cost_usd == 2


async def test_tokens_and_cost_go_to_their_role_and_a_configured_price_wins(tmp_path):
    usage = {"prompt_tokens": 1000, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 800}}
    with stand_in(lambda body: Raw(200, completion("Fine", usage=usage, model="gpt-4o"))) as server:
        listed = spec(server, model="openai/gpt-4o")
        async with gateway(tmp_path) as models:
            await models.complete(question(listed, role="judge"))
            await models.complete(question(listed.replace(**DOLLAR_A_CALL), role="solver"))
    assert models.usage["judge"].cached_tokens == 800
    assert models.usage["judge"].cost_usd == pytest.approx((200 * 2.5 + 800 * 1.25 + 10 * 10) / 1e6)
    assert models.usage["solver"].cost_usd == 1


async def test_tokens_that_a_server_does_not_count_are_estimated(tmp_path):
    with stand_in(lambda body: Raw(200, completion("x" * 40, usage=None))) as server:
        async with gateway(tmp_path) as models:
            await models.complete(question(spec(server, **DOLLAR_A_CALL)))
    assert (models.new_usage.estimated_calls, models.new_usage.cost_usd) == (1, 1)


async def test_an_unknown_price_warns_once_and_is_not_taken_for_free(tmp_path):
    warnings = []
    with stand_in(echo) as server:
        async with gateway(tmp_path, warnings) as models:
            await together(*(models.complete(question(spec(server), text)) for text in "abc"))
    assert models.new_usage.unpriced_calls == 3
    assert len(warnings) == 1
    assert "budget cannot see it" in warnings[0]


@pytest.mark.parametrize(
    ("model", "usd"),
    [("gpt-4o", 12.5), ("openai/gpt-4o", 12.5), ("hosted_vllm/gpt-4o", None), ("any text at all", None)],
)
def test_estimates_use_the_listed_price_of_that_provider(model, usd):
    assert estimate_usd(ModelSpec(name=model, model=model), 10**6, 10**6) == pytest.approx(usd)


async def test_the_budget_pauses_near_its_limit_and_a_higher_one_goes_on(tmp_path):
    with stand_in(echo, latency_s=0.02) as server:
        requests = [question(spec(server, **DOLLAR_A_CALL), str(number)) for number in range(20)]
        for budget_usd, calls in [(5.5, 6), (5.5, 6), (9, 9)]:
            with pytest.raises(Paused, match="higher --budget-usd"):
                async with gateway(tmp_path, budget_usd=budget_usd, concurrency=64) as models:
                    await asyncio.gather(*map(models.complete, requests))
            assert len(server.requests) == gateway(tmp_path).usage["agent"].calls == calls


async def test_a_spent_budget_still_serves_cached_replies_and_free_models(tmp_path):
    with stand_in(echo) as server:
        paid, free = spec(server, **DOLLAR_A_CALL), spec(server, name="free", input_usd_per_mtok=0)
        async with gateway(tmp_path, budget_usd=1) as models:
            for request in (question(paid), question(paid), question(free, "More")):
                await models.complete(request)
            with pytest.raises(Paused):
                await models.complete(question(paid, "Yet more"))
    assert len(server.requests) == 2


@pytest.mark.parametrize("variable", ["TEAM_TOKEN", None])
async def test_a_key_that_the_server_echoes_reaches_no_file_or_message(tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable or "OPENAI_API_KEY", KEY)
    with stand_in(in_turn(f"Your key is {KEY}", refusal(500, f"Bad {KEY}"), refusal(401, f"Bad {KEY}"))) as server:
        model = spec(server, api_key_env=variable, retries=0)
        async with gateway(tmp_path) as models:
            reply = await models.complete(question(model))
            with pytest.raises(ModelError) as failed:
                await models.complete(question(model, "Again"))
            with pytest.raises(InputError) as refused:
                await models.complete(question(model, "Again"))
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    said = [reply.text, str(failed.value), str(refused.value), *(file.read_text() for file in tmp_path.iterdir())]
    assert not any(KEY in text for text in said)


SCRIPT = """
import asyncio, pathlib, sys
from worksample.errors import Paused
from worksample.models.gateway import Gateway
from worksample.records.model import Request
from worksample.records.settings import Settings

async def main(text, batch):
    settings = Settings(api_base=sys.argv[1], batch=batch)
    spec = settings.spec("openai/stand-in").replace(backoff_s=0)
    async with Gateway(pathlib.Path("."), settings, warn=lambda text: None) as models:
        try:
            await models.complete(Request(model=spec, role="agent", messages=[{"role": "user", "content": text}]))
        except Paused:
            pass

for text in sys.argv[3:]:
    asyncio.run(main(text, batch=text == "batched"))
assert str("litellm" in sys.modules) == sys.argv[2]
"""


def test_litellm_prints_nothing_and_is_imported_only_for_a_call(tmp_path):
    with stand_in(in_turn(FAULTS["server error"], FAULTS["broken JSON"], "Fine")) as server:
        for arguments in (["True", "one", "two"], ["False", "one", "batched"]):
            command = [sys.executable, "-c", SCRIPT, server.url, *arguments]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
            assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert len(server.requests) == 4
