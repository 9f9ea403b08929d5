import shutil

import pytest

from support.paths import LOANS
from worksample.errors import InputError
from worksample.publishing.dataset import write_dataset
from worksample.records.settings import Settings
from worksample.runs.folder import claim
from worksample.runs.sources import open_tasks, task_seeds


def test_a_run_and_its_dataset_folder_give_the_same_tasks(calibrated, tmp_path):
    with claim(tmp_path, "run"):
        write_dataset(calibrated, tmp_path / "dataset")
    for source in (tmp_path, str(tmp_path / "dataset"), calibrated):
        assert list(open_tasks(source, Settings())) == list(calibrated)


def test_a_blueprint_gives_tasks_at_each_level_from_the_seed():
    tasks = open_tasks(LOANS, Settings(seed=3, per_level=2))
    [blueprint] = tasks.blueprints.values()
    expected = [(level, seed) for level in range(1, blueprint.levels + 1) for seed in (300_000, 300_001)]
    assert [(task.level, task.seed) for task in tasks] == expected


def test_only_the_tasks_that_are_needed_are_drawn():
    *_, last = open_tasks(LOANS, Settings(per_level=1))
    assert list(open_tasks(LOANS, Settings(), needed=last.id).tasks) == [last]
    with pytest.raises(InputError, match=f'there is no task .*try "{last.id}"'):
        open_tasks(LOANS, Settings(per_level=1), needed=f"{last.id}0")


def test_two_blueprints_with_one_id_are_refused(tmp_path):
    for name in ("a", "b"):
        shutil.copytree(LOANS, tmp_path / name)
    with pytest.raises(InputError, match="another blueprint has the id"):
        open_tasks(tmp_path, Settings(per_level=1))


@pytest.mark.parametrize("settings", [{"per_level": 100_001}, {"seed": 10**15}])
def test_seeds_that_would_collide_or_overflow_are_refused(settings):
    with pytest.raises(InputError, match="is at most"):
        task_seeds(Settings(**settings))


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("emtpy", 'no such folder; try "empty"'),
        ("empty", "holds no tasks"),
        ("notes.txt", "is a file"),
        ("run", "no dataset yet"),
        ("evaluation", "holds an evaluation, not tasks"),
    ],
)
def test_what_holds_no_tasks_says_what_it_is(tmp_path, name, said):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").touch()
    with claim(tmp_path / "run", "run"), claim(tmp_path / "evaluation", "evaluation"):
        pass
    with pytest.raises(InputError, match=said):
        open_tasks(str(tmp_path / name), Settings())
