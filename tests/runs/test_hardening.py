from pathlib import Path

import pytest

import worksample
from support.drafters import CODE, Drafters, answer_batch, architecture, fenced
from support.paths import LOANS
from worksample.errors import Paused
from worksample.runs import hardening

RUN = Path("run")
LEVEL = fenced({"why_easy": "Few loans.", "level": "More loans.", "instruction": "Close all at {{ branch }}."})
FAIR = fenced({"evidence": "It skipped the work.", "fair": True})
UNFAIR = fenced({"evidence": "The unit is unstated.", "fair": False})


@pytest.fixture(autouse=True)
def few_episodes(policy, monkeypatch):
    monkeypatch.setattr(hardening, "SEEDS", 2)
    monkeypatch.setattr(hardening, "_EPISODES", 2)


def harden(drafters, **options):
    options = {"until": "blueprints", "per_level": 1} | options
    while True:
        try:
            return worksample.generate(LOANS, out=RUN, model="scripted", batch=True, harden=True, **options)
        except Paused:
            if not answer_batch(RUN, drafters):
                raise


def outcomes(result):
    return [(round.level, round.passed, round.outcome) for round in result.hardening]


def test_levels_are_added_while_the_pool_passes_up_to_the_bound():
    drafters = Drafters(hardener=[LEVEL] * 9)
    result = harden(drafters, pool="builtin/reference", harden_rounds=2, until="dataset")
    assert outcomes(result) == [(3, 2, "always passed"), (4, 2, "always passed"), (5, 2, "always passed")]
    assert "close_loan({" in drafters.prompts["hardener"][0]
    assert not any("def solve" in prompt or "<episode" in prompt for prompt in drafters.prompts["examiner"])
    top = next(task for task in worksample.load(RUN).tasks if task.level == 5)
    assert top.instruction.startswith("Close all at") and "length" in top.features
    assert worksample.load(LOANS, per_level=1).blueprints["late-fees"].levels == 3


def test_a_fair_failure_counts_as_difficulty_and_ends_hardening():
    drafters = Drafters(fairness=[FAIR] * 2)
    result = harden(drafters, pool="builtin/noop")
    assert outcomes(result) == [(3, 0, "hard enough")] and len(result.hardening[0].fair_failures) == 2
    assert drafters.calls == {"fairness": 2}


def test_an_unfair_failure_goes_to_repair():
    drafters = Drafters(
        fairness=[UNFAIR, FAIR, FAIR, FAIR],
        repairer=[fenced({"cause": "Unstated.", "design": "State the unit."})],
        architect=[fenced({"patch": {"instruction": "Close all at {{ branch }}, in cents."}})],
    )
    result = harden(drafters, pool="builtin/noop")
    assert outcomes(result) == [(3, 0, "unfair, and sent to repair"), (3, 0, "hard enough")]
    assert "in cents." in (RUN / "hardened" / "late-fees" / "blueprint.json").read_text()


def test_a_blueprint_that_stays_unfair_is_rejected():
    result = harden(Drafters(fairness=[UNFAIR] * 2), pool="builtin/noop", repair_rounds=0, until="dataset")
    assert result.funnel.rejected == {"strict_checks": 3}


def test_a_new_level_that_cannot_be_certified_is_dropped():
    broken = fenced(code=CODE["cases"].replace("if level > 2:", "if level > 2 and 1 // (4 - level) >= 0:"))
    drafters = Drafters(hardener=[LEVEL], cases=[broken], architect=[architecture()])
    result = harden(drafters, pool="builtin/reference", repair_rounds=0)
    assert "level 4 could not be mended" in result.hardening[-1].outcome
    assert worksample.load(RUN / "hardened", per_level=1).blueprints["late-fees"].levels == 3


def test_recorded_episodes_can_stand_in_for_the_pool(notes):
    drafters = Drafters(hardener=[LEVEL])
    with pytest.raises(Paused, match="named above in played"):
        harden(drafters, played="played", progress=notes)
    assert "Waiting for an episode of late-fees-l3-s0." in notes
    worksample.evaluate(LOANS, agent="builtin/reference", per_level=1, out="played/first")
    with pytest.raises(Paused, match="named above in played"):
        harden(drafters, played="played", progress=notes)
    assert notes[-1] == "Waiting for an episode of late-fees-l4-s0."
