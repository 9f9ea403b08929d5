import json

import pytest

from support.episodes import perform, play, reference_calls, turns, with_code
from support.models import FakeModels
from support.paths import DEPOT
from support.server import MODEL, stand_in, tool_call
from support.tasks import bundle
from worksample.errors import ContextOverflow, ModelError, Paused
from worksample.models.gateway import Gateway
from worksample.probing.agents import resolve_agent
from worksample.probing.episodes import run_episode
from worksample.probing.limits import MAX_REPLY_CHARS
from worksample.probing.sitting import Sitting
from worksample.records.episode import Conditions
from worksample.records.model import Reply
from worksample.records.settings import Settings


def solved(task):
    calls = [tool_call(call.tool, **call.arguments) for call in task.reference_calls]
    return [*calls, tool_call("finish", **task.reference_answer)]


def raising(error):
    def answer(request):
        raise error

    return answer


def names(request):
    return [tool["function"]["name"] for tool in request.tools]


async def test_a_model_passes_over_http_at_one_request_a_call_and_no_key_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-kept-secret")
    with stand_in(turns(*solved(bundle().task))) as server:
        settings = Settings(api_base=server.url)
        async with Gateway(tmp_path, settings, warn=lambda warning: None) as models:
            episode = await run_episode(bundle(), resolve_agent(MODEL, settings), Conditions(), models)
    assert episode.verdict.passed
    assert len(server.requests) == episode.usage.calls == len(bundle().task.reference_calls) + 1
    assert {"task", "blueprint", "agent", "model", "prompt agent", "worksample"} <= episode.versions.keys()
    assert "sk-kept-secret" not in episode.model_dump_json()


async def test_parallel_calls_run_in_order_and_each_gets_its_reply():
    calls = [message["tool_calls"][0] for message in solved(bundle().task)]
    episode = await play(bundle(), MODEL, turns({"role": "assistant", "tool_calls": calls}))
    assert episode.verdict.passed and episode.usage.calls == 1
    assert [m["tool_call_id"] for m in episode.messages if m["role"] == "tool"] == [call["id"] for call in calls]


async def test_each_request_extends_the_last_with_the_whole_assistant_message():
    thinking = tool_call("list_loans") | {"thinking_blocks": [{"signature": "abc"}]}
    models = FakeModels(turns(thinking, tool_call("finish", total_cents=0)))
    await play(bundle(), MODEL, models)
    first, second = models.requests
    assert second.messages[:3] == [*first.messages, thinking] and second.tools == first.tools


async def test_the_system_prompt_is_the_same_for_all_tasks_and_holds_no_date():
    models = FakeModels(turns(tool_call("finish")))
    for level in (1, 2):
        await play(bundle(level=level), MODEL, models)
    [system] = {request.messages[0]["content"] for request in models.requests}
    assert not any(character.isdigit() for character in system)


async def test_an_agent_from_the_settings_brings_its_own_system_prompt():
    settings = Settings(agents={"terse": {"model": MODEL, "system_prompt": "Be terse."}})
    episode = await run_episode(bundle(), resolve_agent("terse", settings), Conditions(), FakeModels(turns("No.")))
    assert episode.agent == "terse" and episode.messages[0]["content"].startswith("Be terse.")


@pytest.mark.parametrize(
    ("tool", "arguments", "kind"),
    [
        ("get_loan", '{"loan_id": ', "format"),
        ("get_loan", "[1]", "format"),
        ("list_loans", '{"page": NaN}', "format"),
        ("finish", '{"total_cents": "ten"}', "format"),
        ("get_lone", "{}", "unknown_tool"),
        ("get_loan", '{"id": "L-1"}', "arguments"),
        ("get_loan", '{"loan_id": "L-0"}', "refused"),
        ("read_reference", '{"section": "zzzz qqqq"}', "refused"),
    ],
)
async def test_an_error_goes_back_to_the_agent_which_can_still_pass(tool, arguments, kind):
    bad = {"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": tool, "arguments": arguments}}]}
    episode = await play(bundle(), MODEL, turns(bad, *solved(bundle().task)))
    assert episode.steps[0].error_kind == kind and "error" in json.loads(episode.messages[3]["content"])
    assert episode.verdict.passed


async def test_empty_arguments_stand_for_none():
    episode = await perform(bundle(), [("list_loans", ""), ("list_loans", None)])
    assert [step.error for step in episode.steps] == [None, None]


async def test_a_model_that_stops_with_text_costs_one_call_more_than_its_tool_calls():
    *work, _ = solved(bundle().task)
    episode = await play(bundle(), MODEL, turns(*work, "All done."))
    assert (episode.ending, episode.verdict.passed, episode.usage.calls) == ("stopped", False, len(work) + 1)


async def test_repeats_and_conditions_do_not_share_cached_replies():
    models = FakeModels(turns(tool_call("finish", total_cents=0)))
    varied = [{}, {"repeat": 1}, {"faults": "E1"}, {"faults": "E2"}, {"faults": "E2", "fault_count": 3}]
    for conditions in varied:
        await play(bundle(), MODEL, models, **conditions)
    assert len({request.key for request in models.requests}) == len(varied)


async def test_aids_add_the_plan_or_take_away_the_documents():
    models = FakeModels(turns(tool_call("finish", total_cents=0)))
    for aid in ("unaided", "plan", "no_documents"):
        await play(bundle(), MODEL, models, aid=aid)
    assert [bundle().task.plan in request.messages[1]["content"] for request in models.requests] == [False, True, False]
    assert ["search_reference" in names(request) for request in models.requests] == [True, True, False]
    assert "search_reference" not in models.requests[2].messages[0]["content"]


async def test_the_documents_can_be_searched_only_where_they_are_offered():
    search = [("search_reference", {"query": "hardship plan"})]
    assert "pay no late fees" in json.dumps((await perform(bundle(), search)).steps[0].result)
    assert (await perform(bundle(), search, aid="no_documents")).steps[0].error_kind == "unknown_tool"


async def test_an_outage_is_unscored_and_a_pause_is_raised():
    episode = await play(bundle(), MODEL, raising(ModelError("the provider is down")))
    assert (episode.verdict, episode.unscored) == (None, "the provider is down")
    with pytest.raises(Paused):
        await play(bundle(), MODEL, raising(Paused("waiting for a batch")))


async def test_a_truncated_reply_is_unscored_and_asked_again_next_time():
    models = FakeModels(turns(Reply(message={"role": "assistant", "content": "I wi"}, truncated=True)))
    episode = await play(bundle(), MODEL, models)
    assert episode.verdict is None and "max_tokens" in episode.unscored and models.forgotten == models.requests


async def test_outgrowing_its_own_context_is_the_agents_failure():
    episode = await play(bundle(), MODEL, raising(ContextOverflow("too long")))
    assert episode.diagnosis.failure == "context_limit"


@pytest.mark.parametrize("file", ["tools", "checks"])
async def test_crashing_code_is_unscored(file):
    crashes = "\ndef list_loans(state, page=1):\n    return 1 / 0\ndef right_total(run):\n    return 1 / 0\n"
    broken = with_code(bundle(), **{file: getattr(bundle().blueprint.code, file) + crashes})
    episode = await play(broken, "builtin/reference")
    assert episode.verdict is None and episode.unscored.startswith(f"{file}.py:")


async def test_a_long_task_leaves_room_for_hundreds_of_calls():
    long = bundle(DEPOT, 4)
    reading = [("search_reference", {"query": f"freight {number}"}) for number in range(200)]
    episode = await perform(long, reading + reference_calls(long), long.task.reference_answer)
    assert len(episode.steps) > 300 and episode.verdict.passed


async def test_retrying_under_faults_is_no_loop():
    episode = await play(bundle(), "builtin/reference", faults="E1", fault_duration=40)
    assert len(episode.faults) == 80 and episode.verdict.passed


async def test_polling_a_changing_world_is_no_loop():
    ticking = "\ndef list_bulletins(state):\n    state['sim']['turn'] = state['sim'].get('turn', 0) + 1\n    return []"
    polls = [("list_bulletins", {})] * 30
    assert (await perform(bundle(DEPOT), polls)).ending == "loop"
    changing = with_code(bundle(DEPOT), tools=bundle(DEPOT).blueprint.code.tools + ticking)
    assert (await perform(changing, polls)).ending == "stopped"


async def test_a_huge_result_is_cut_and_says_so():
    wordy = with_code(bundle(), tools="def list_loans(state):\n    return 'x' * 200000")
    shown = json.loads(await Sitting(wordy, "person", Conditions(), None).call("list_loans", {}))
    assert len(shown["beginning"]) == MAX_REPLY_CHARS and "200002" in shown["truncated"]


async def test_nothing_happens_after_finish():
    episode = await perform(bundle(), [("finish", {"total_cents": 0}), *reference_calls(bundle())])
    assert len(episode.steps) == 1 and episode.final_state == bundle().task.initial_state
