from collections import Counter

import pytest

from worksample.errors import InputError
from worksample.filtering.flags import level_flags, task_flags
from worksample.filtering.policy import load_policy
from worksample.filtering.verdicts import apply_policy
from worksample.probing.estimates import Interval
from worksample.probing.sheets import Mark, Sheet

DEFAULT = load_policy("default")


def sheet(blueprint, level, seed, **results):
    marks = [Mark("unaided", agent, 0, "screen", passed, 0) for agent, passed in results.items()]
    return Sheet(f"{blueprint}-{level}-{seed}", blueprint, level, marks)


def rulings(policy, rates=(0.8, 0.5, 0.2), blueprints="a"):
    sheets = [sheet(b, level, seed, x=True, y=False) for b in blueprints for level in (1, 2, 3) for seed in (0, 1)]
    return apply_policy(sheets, {s.task: Interval(rates[s.level - 1], 0, 1) for s in sheets}, policy)


def kept(rulings):
    return sorted(task for task, ruling in rulings.items() if ruling.verdict == "kept")


def test_a_policy_file_gives_only_what_differs(tmp_path):
    (tmp_path / "mine.yaml").write_text("max_per_blueprint: 4")
    assert load_policy(tmp_path / "mine.yaml") == DEFAULT.replace(max_per_blueprint=4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_pas_rate: 0.5", 'mine.yaml: unknown key "max_pas_rate"; try "max_pass_rate"'),
        ("max_pass_rate: 70", "max_pass_rate: Input should be less than or equal to 1"),
        ("{min_pass_rate: 0.8, max_pass_rate: 0.2}", "min_pass_rate is above max_pass_rate"),
        ("- attempts", "expected keys and values"),
    ],
)
def test_a_bad_policy_file_says_what_is_wrong(tmp_path, text, message):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_policy(tmp_path / "mine.yaml")


@pytest.mark.parametrize(("name", "hint"), [("discriminate", 'try "discriminating"'), ("zz", "one of default, ")])
def test_an_unknown_policy_gets_a_suggestion(name, hint):
    with pytest.raises(InputError, match=hint):
        load_policy(name)


def test_discriminating_keeps_the_middle_band():
    verdicts = {task: ruling.verdict for task, ruling in rulings(load_policy("discriminating")).items()}
    assert [verdicts[f"a-{level}-0"] for level in (1, 2, 3)] == ["too_easy", "kept", "too_hard"]


def test_occubench_keeps_the_level_that_is_passed_least():
    assert kept(rulings(load_policy("occubench"), rates=(0.8, 0.1, 0.3))) == ["a-2-0", "a-2-1"]


def test_a_cap_spans_the_levels():
    assert kept(rulings(DEFAULT.replace(max_per_blueprint=4))) == ["a-1-0", "a-2-0", "a-3-0", "a-3-1"]


@pytest.mark.parametrize(("share", "blueprints"), [(0, 0), (0.01, 1), (0.6, 3), (0.99, 4), (1, 5)])
def test_train_takes_whole_blueprints(share, blueprints):
    ruled = rulings(DEFAULT.replace(train_share=share), blueprints="abcde")
    train = Counter(task[0] for task, ruling in ruled.items() if ruling.split == "train")
    assert list(train.values()) == [6] * blueprints


@pytest.mark.parametrize(("passes", "flagged"), [((5, 3, 1), False), ((3, 3, 3), True), ((5, 0, 3), True)])
def test_levels_that_do_not_get_harder_are_flagged(passes, flagged):
    sheets = [sheet("a", level, seed, x=seed < n) for level, n in enumerate(passes, 1) for seed in range(5)]
    assert ("a" in level_flags(sheets, DEFAULT)) == flagged


@pytest.mark.parametrize(("winner", "gap", "flagged"), [("weak", 3, True), ("weak", 0.5, False), ("strong", 3, False)])
def test_an_unlikely_win_by_the_weak_agent_is_flagged(winner, gap, flagged):
    abilities = {"weak": Interval(0, -0.1, 0.1), "strong": Interval(gap, gap - 0.1, gap + 0.1)}
    flags = list(task_flags(sheet("a", 1, 0, weak=winner == "weak", strong=winner == "strong"), abilities, DEFAULT))
    assert flags == ["weak beats strong: weak passed 1 of 1, strong 0 of 1"] * flagged
