from support.episodes import JUDGE, SIMULATOR, USER, imported, play, with_code
from support.tasks import bundle
from worksample.probing.agents import resolve_agent
from worksample.probing.episodes import episode_id, grade_episode
from worksample.records.episode import Conditions, Episode
from worksample.records.settings import Settings


def identify(task=None, agent="mine", spec=None, **conditions):
    settings = Settings(agents={"mine": {"model": "openai/one", **(spec or {})}})
    return episode_id(task or bundle(), resolve_agent(agent, settings), Conditions(**conditions))


def edited(**changes):
    return bundle().replace(task=bundle().task.replace(**changes))


def test_the_id_changes_with_the_task_the_code_the_agent_and_the_conditions():
    ids = [
        identify(),
        identify(edited(instruction="Do something else.")),
        identify(with_code(bundle(), checks="")),
        identify(spec={"parameters": {"reasoning_effort": "high"}}),
        identify(agent="builtin/noop"),
        identify(repeat=1),
        identify(aid="plan"),
        identify(edited(plan="Another plan."), aid="plan"),
        identify(faults="E1"),
        identify(faults="E1", fault_duration=3),
        identify(world="model", world_model=SIMULATOR),
        identify(world="model", world_model=USER),
        identify(imported(), world_model=SIMULATOR, judge=JUDGE),
        identify(imported(), world_model=SIMULATOR, judge=USER),
    ]
    assert len(set(ids)) == len(ids)


def test_the_id_changes_with_nothing_else():
    assert {identify()} == {
        identify(edited(pass_rate=0.5, verdict="trivial", plan="Unused.")),
        identify(bundle().replace(blueprint=bundle().blueprint.replace(review="Fine."))),
        identify(spec={"concurrency": 2, "input_usd_per_mtok": 1}),
        identify(fault_count=9),
        identify(world_model=SIMULATOR, judge=JUDGE, user_model=USER),
    }


def test_a_changed_prompt_changes_only_the_episodes_that_use_it(tmp_path, monkeypatch):
    def ids():
        judged = identify(imported(), "builtin/noop", world_model=SIMULATOR, judge=JUDGE)
        return [identify(), identify(agent="builtin/noop"), judged]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "prompts").mkdir()
    for prompt, expected in [("agent", [True, False, False]), ("judge", [False, False, True]), ("user", [False] * 3)]:
        before = ids()
        (tmp_path / "prompts" / f"{prompt}.jinja").write_text("My own.")
        assert [old != new for old, new in zip(before, ids(), strict=True)] == expected


async def test_a_stored_episode_is_regraded_under_new_checks_without_its_agent():
    played = await play(bundle(), "builtin/reference", faults="E3")
    stored = Episode.model_validate_json(played.model_dump_json())
    assert stored.id == identify(agent="builtin/reference", faults="E3")
    assert await grade_episode(bundle(), stored, None, None) == played

    harsher = bundle().blueprint.code.checks + "\ndef right_total(run):\n    return {'total': False}"
    regraded = await grade_episode(with_code(bundle(), checks=harsher), stored, None, None)
    assert not regraded.verdict.passed and regraded.diagnosis
    assert regraded.id == stored.id and regraded.versions["blueprint"] != stored.versions["blueprint"]
