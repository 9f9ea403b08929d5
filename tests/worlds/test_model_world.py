import json

import pytest

from support.episodes import JUDGE, SIMULATOR, USER, imported, perform, play, reference_calls, ruling, turns
from support.models import FakeModels
from support.paths import DEPOT, SHARED, needs_shared
from support.server import MODEL, tool_call
from support.tasks import bundle
from worksample.errors import InputError, Paused
from worksample.probing.fidelity import measure_fidelity
from worksample.publishing.occubench import read_occubench
from worksample.worlds.changes import apply
from worksample.worlds.code import CodeWorld
from worksample.worlds.model import simulator_prompt

IN_MODEL_WORLD = {"world": "model", "world_model": SIMULATOR}
IMPORTED = {"world_model": SIMULATOR, "judge": JUDGE}


def faithful(task, alter=lambda tool, reply: reply):
    """A simulator that works out the truth from the history and the call in its prompt."""

    def answer(request):
        lines = request.messages[0]["content"].split("# The calls so far")[1].splitlines()
        *history, call = [json.loads(line) for line in lines if line.startswith("{")]
        state = apply(task.task.initial_state, [change for entry in history for change in entry["changes"]])
        step = CodeWorld(task.blueprint, state).call(call["tool"], call["arguments"])
        return json.dumps(alter(call["tool"], step.model_dump(include={"result", "error", "changes"})))

    return answer


def by_role(**answers):
    return FakeModels(lambda request: answers[request.role](request))


@pytest.mark.parametrize("faults", ["E0", "E1", "E2", "E3"])
async def test_code_checks_apply_to_the_changes_that_a_simulator_reports(faults):
    task = bundle(DEPOT, 3)
    episode = await play(task, "builtin/reference", faithful(task), faults=faults, **IN_MODEL_WORLD)
    assert episode.verdict.passed and bool(episode.faults) == (faults != "E0")
    assert episode.final_state == (await play(task, "builtin/reference")).final_state


async def test_the_simulator_never_sees_an_invalid_call():
    models = FakeModels(faithful(bundle()))
    episode = await perform(bundle(), [("get_loan", {}), ("get_lone", {})], models=models, **IN_MODEL_WORLD)
    assert all(step.error for step in episode.steps) and not models.requests


@pytest.mark.parametrize(
    ("tool", "reply"),
    [
        ("list_loans", "Here are the loans."),
        ("list_loans", '{"items": []}'),
        ("list_loans", '{"result": 1, "changes": [{"path": ["now"], "after": "later"}]}'),
        ("close_loan", '{"result": 1, "changes": [{"path": ["fines", "L-1"], "after": 1}]}'),
        ("close_loan", '{"result": 1, "changes": [{"path": ["fees"], "value": {}}]}'),
        ("close_loan", '{"result": 1, "changes": [{"path": ["fees"], "after": "paid"}]}'),
    ],
)
async def test_an_unusable_simulator_leaves_the_episode_unscored(tool, reply):
    arguments = dict(reference_calls(bundle()))[tool]
    models = FakeModels(lambda request: reply)
    episode = await play(bundle(), lambda desk: desk.call(tool, arguments), models, **IN_MODEL_WORLD)
    assert episode.verdict is None and "simulator" in episode.unscored and models.forgotten


async def test_the_model_world_needs_a_simulator():
    with pytest.raises(InputError, match="--world-model"):
        await play(imported(), MODEL, judge=JUDGE)


def test_the_simulator_prompt_is_complete_but_holds_no_rule():
    task = bundle(DEPOT, 3)
    prompt = simulator_prompt(task)
    assert task.blueprint.environment.description in prompt and json.dumps(task.task.initial_state) in prompt
    assert all(f"## {tool['function']['name']}" in prompt for tool in task.task.tools)
    assert '{"items": ["<str>"], "total": "<int>"}' in prompt
    assert task.blueprint.rules[0].statement not in prompt


async def test_an_imported_task_runs_under_its_own_prompt_and_ends_with_a_message():
    models = by_role(
        agent=turns(tool_call("get_pump", pump="P9"), tool_call("get_pump", pump="P1"), "It is 7 bar."),
        simulator=turns('{"error": "No such pump"}', '```json\n[{"bar": 7}, {"bar": 8}]\n```'),
        judge=lambda request: ruling(True),
    )
    episode = await play(imported(), MODEL, models, **IMPORTED)
    assert episode.verdict.passed and episode.verdict.judged_share == 1 and episode.answer == "It is 7 bar."
    assert [step.observation for step in episode.steps] == [{"error": "No such pump"}, [{"bar": 7}, {"bar": 8}]]
    assert models.requests[0].tools == imported().task.tools
    assert models.requests[1].messages[0]["content"].splitlines() == [
        'You are a pump station. On an unknown pump, return {"error": "No such pump"}.',
        '{initial_state}: {"pumps": {"P1": {"bar": 7}}}',
        '{action_set_definitions}: {"get_pump": {"example_output": {"bar": 1}}}',
    ]


async def test_an_imported_simulator_that_gives_no_json_is_asked_again_next_time():
    models = by_role(agent=turns(tool_call("get_pump", pump="P1")), simulator=turns("The pump {hums}."))
    episode = await play(imported(), MODEL, models, **IMPORTED)
    assert episode.verdict is None and "JSON" in episode.unscored and models.forgotten == models.requests[1:]


async def test_implicit_faults_spare_the_writes_of_an_imported_task():
    models = by_role(simulator=turns('{"pump": "P1", "bar": 7}'), judge=lambda request: ruling(False))
    calls = [(tool, {"pump": f"P{number}"}) for number in range(6) for tool in ("stop_pump", "get_pump")]
    episode = await perform(imported(), calls, models=models, faults="E2", **IMPORTED)
    assert {step.tool for step in episode.steps if step.fault} == {"get_pump"}


@needs_shared
def test_every_occubench_prompt_gives_its_initial_state_as_json():
    tasks = read_occubench(SHARED / "occubench")
    for task in tasks:
        appended = simulator_prompt(tasks.bundle(task)).rpartition("\n{initial_state}: ")[2]
        assert json.JSONDecoder().raw_decode(appended)[0] == task.initial_state


async def test_a_faithful_simulator_has_full_fidelity():
    task = bundle(DEPOT, 3)
    fidelity = await measure_fidelity(task, SIMULATOR, FakeModels(faithful(task)))
    assert (fidelity.share, fidelity.state_equal, fidelity.verdict_agrees) == (1, True, True)


async def test_fidelity_tells_wrong_observations_from_lost_changes():
    async def measured(wrong_tool, wrong):
        simulator = faithful(bundle(), lambda tool, reply: reply | wrong if tool == wrong_tool else reply)
        found = await measure_fidelity(bundle(), SIMULATOR, FakeModels(simulator))
        return found.calls, found.equal_observations, found.state_equal, found.verdict_agrees

    assert await measured("get_member", {"result": {}}) == (7, 5, True, True)
    assert await measured("close_loan", {"changes": []}) == (7, 7, False, False)


async def test_fidelity_takes_one_batch_round():
    def pause(request):
        raise Paused("waiting for a batch")

    models = FakeModels(pause)
    with pytest.raises(Paused):
        await measure_fidelity(bundle(), SIMULATOR, models)
    assert len({request.key for request in models.requests}) == len(bundle().task.reference_calls)


async def test_a_model_plays_the_user_and_what_it_tells_is_checked():
    task = bundle(DEPOT, 3)
    facts = task.task.initial_state["user"]["facts"]

    def user(request):
        question = request.messages[0]["content"].split("The question, as a JSON string:")[1]
        [fact] = [fact for fact in facts if fact["id"] in question]
        return json.dumps({"reply": fact["answer"] + " Cheers.", "told": [fact["id"]]})

    episode = await play(task, "builtin/reference", user, user_model=USER)
    replies = [step.result["reply"] for step in episode.steps if step.told]
    assert episode.verdict.passed and len(replies) == len(facts) and all("Cheers" in reply for reply in replies)

    inventing = await play(task, "builtin/reference", turns('{"reply": "Yes", "told": ["x"]}'), user_model=USER)
    assert inventing.verdict is None
