import shutil
from collections import Counter
from dataclasses import replace

import pytest

from support.cli import worksample
from support.tasks import task_set
from worksample.branches import wait_for
from worksample.cli.funnel import print_funnel
from worksample.errors import InputError, Paused
from worksample.publishing.dataset import read_dataset
from worksample.records.dataset import Ability, DatasetInfo, Funnel
from worksample.records.episode import Episode
from worksample.records.settings import Settings
from worksample.runs.calibrating import calibrate, pool_of
from worksample.runs.progress import Progress
from worksample.storage.journal import Journal

POOL = "builtin/novice,builtin/senior"


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return wait_for(calibrate(task_set(), out=tmp_path_factory.mktemp("first"), pool=POOL))


def rows(result):
    return sorted(read_dataset(result.folder / "dataset").tasks, key=lambda task: task.id)


def episodes_by_agent(folder):
    return Counter(episode.agent for episode in Journal(folder / "episodes.jsonl", Episode))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_kept_tasks_are_passed_and_failed_and_carry_their_measures(first):
    dataset = read_dataset(first.folder / "dataset")
    kept = [task for task in dataset if task.verdict == "kept"]
    assert kept and len(list(dataset.probes)) == first.episodes
    for task in kept:
        assert {probe.passed for probe in dataset.probes if probe.task == task.id} == {True, False}
        assert 0 < task.pass_rate_low < task.pass_rate < task.pass_rate_high < 1
        assert task.difficulty_low < task.difficulty < task.difficulty_high
        assert task.pool == POOL


async def test_the_rows_do_not_depend_on_concurrency_or_order(first, tmp_path):
    backwards = replace(task_set(), tasks=task_set().tasks[::-1])
    assert rows(await calibrate(backwards, out=tmp_path, pool=POOL, concurrency=1)) == rows(first)


async def test_adding_an_agent_probes_only_that_agent_and_leaves_the_old_run_whole(first, tmp_path):
    before = contents(first.folder)
    await calibrate(first.folder, out=tmp_path, pool=f"{POOL},builtin/junior")
    assert set(episodes_by_agent(tmp_path)) == {"builtin/junior"}
    assert contents(first.folder) == before
    assert (tmp_path / "report.html").is_file()


async def test_a_folders_own_episodes_are_reused_for_a_larger_pool(first, tmp_path):
    shutil.copytree(first.folder, tmp_path / "run")
    await calibrate(task_set(), out=tmp_path / "run", pool=f"{POOL},builtin/junior")
    assert set(episodes_by_agent(tmp_path / "run") - episodes_by_agent(first.folder)) == {"builtin/junior"}


async def test_another_policy_needs_no_episode_and_can_be_undone(first, tmp_path):
    narrow = await calibrate(first.folder, out=tmp_path / "narrow", filter="occubench")
    back = await calibrate(narrow.folder, out=tmp_path / "back")
    assert narrow.episodes == back.episodes == 0
    assert len({task.level for task in read_dataset(narrow.folder / "dataset")}) == 1
    assert rows(back) == rows(first)


async def test_stored_probes_are_refiltered_without_their_agent_which_is_never_run_unasked(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "idler.py").write_text("def work(desk): return {'total_cents': 0}")
    measured = await calibrate(task_set(), out=tmp_path / "measured", pool="builtin/reference,idler:work")
    assert (await calibrate(measured.folder, out=tmp_path / "again", filter="discriminating")).episodes == 0
    with pytest.raises(InputError, match=r"idler:work .* name it in --pool"):
        await calibrate(measured.folder, out=tmp_path / "more", without_documents=True)


async def test_trivial_tasks_are_measured_for_a_weaker_pool(tmp_path):
    strong = await calibrate(task_set(), out=tmp_path / "strong", pool="builtin/reference")
    assert (strong.info.funnel.rejected, strong.episodes) == ({"trivial": 6}, 8)
    assert strong.info.agents[0].ability is None
    mixed = await calibrate(
        strong.folder, out=tmp_path / "mixed", pool="builtin/reference,builtin/noop", without_documents=True
    )
    assert mixed.info.funnel == Funnel(drafted=6, kept=6)
    assert {task.pass_rate_without_documents for task in rows(mixed)} == {0.5}


async def test_an_outage_leaves_tasks_unscored_and_the_same_command_retries_them(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "flaky.py").write_text("import os\ndef work(desk): os.environ['SERVICE_IS_UP']")
    options = {"out": tmp_path / "out", "pool": "builtin/reference,flaky:work"}
    down = await calibrate(task_set(), **options)
    assert down.info.funnel == Funnel(drafted=6, failed=6)
    assert all(probe.passed for probe in read_dataset(down.folder / "dataset").probes)
    monkeypatch.setenv("SERVICE_IS_UP", "1")
    up = await calibrate(task_set(), **options)
    assert (up.info.funnel, up.episodes) == (Funnel(drafted=6, kept=6), 6)


@pytest.mark.parametrize("inner", ["", "dataset", "dataset/new"])
async def test_the_source_is_never_the_output(first, inner):
    with pytest.raises(InputError, match="choose another --out"):
        await calibrate(first.folder, out=first.folder / inner)


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({}, ["builtin/novice", "builtin/junior", "builtin/senior"]),
        ({"model": "openai/a"}, ["openai/a"]),
        ({"model": "openai/a", "batch": True}, ["builtin/novice", "builtin/junior", "builtin/senior"]),
        ({"model": "openai/a", "pool": "openai/b, openai/b"}, ["openai/b"]),
    ],
)
def test_the_pool_defaults_to_the_model_or_else_to_simulated_agents(settings, names):
    assert [agent.name for agent in pool_of(Settings(**settings))] == names


async def test_a_model_pool_under_batch_warns_and_pauses(tmp_path):
    notes, progress = [], Progress()
    progress.note = notes.append
    with pytest.raises(Paused):
        await calibrate(task_set(), out=tmp_path, pool="openai/stand-in", batch=True, progress=progress)
    assert any("each turn of an agent is a round" in note for note in notes)


def test_the_command_prints_json_and_exits_1_if_nothing_is_kept(first, tmp_path):
    done = worksample("calibrate", first.folder, "--pool", "builtin/reference", "--out", tmp_path, "--json")
    assert (done.code, done.json["kept"], done.json["episodes"]) == (1, 0, 8)
    assert [(agent["agent"], agent["ability"]) for agent in done.json["agents"]] == [("builtin/reference", None)]


@pytest.mark.parametrize(
    ("funnel", "said"),
    [
        (Funnel(drafted=3, kept=3), "The pool was simulated"),
        (Funnel(drafted=3, rejected={"trivial": 3}), "try a weaker --pool, or `worksample run --harden`"),
        (Funnel(drafted=3, rejected={"too_hard": 3}), "try --filter default"),
        (Funnel(drafted=3, rejected={"weak_checks": 3}), "3 of 3 tasks are weak_checks: read `evidence`"),
        (Funnel(drafted=3, failed=3), "give the same command again"),
        (Funnel(), "No task was drafted"),
    ],
)
def test_the_funnel_says_what_happened_and_what_to_try(capsys, funnel, said):
    print_funnel(DatasetInfo(funnel=funnel, agents=[Ability(agent="builtin/novice", simulated=True, episodes=4)]))
    assert said in capsys.readouterr().out
