import os
from functools import cache

import pytest

from support.drafters import (
    CODE,
    DESIGN,
    SCENARIO,
    WRONG_SOLUTION,
    Drafters,
    architecture,
    exam,
    fenced,
    review,
)
from support.models import FakeModels
from support.paths import FIXTURES, LOANS
from worksample.certifying.certificate import make_task
from worksample.documents.reading import read_document
from worksample.drafting import sampling
from worksample.drafting.analyst import analyse
from worksample.drafting.draft import Draft
from worksample.drafting.excerpts import Text
from worksample.drafting.graph import complete
from worksample.drafting.scenarios import Scenario
from worksample.drafting.team import Team
from worksample.errors import ModelError, Paused
from worksample.records.settings import Settings

BLAME_SOLUTION = fenced({"cause": "A boundary.", "solution": "Two days late is still free."})
BLAME_CHECKS = fenced({"cause": "marker of the repairer", "checks": True, "clauses": ["grace"]})


@pytest.fixture(autouse=True)
def few_samples(monkeypatch):
    monkeypatch.setattr(sampling, "SEEDS", 2)


@cache
def text():
    return Text([read_document(LOANS / "policy.md")], 60_000)


def team_of(drafters, **settings):
    async def make(*arguments):
        return make_task(*arguments)

    models = FakeModels(lambda request: drafters({"messages": request.messages}))
    return Team(models, Settings(model="scripted", **settings), make)


async def drafted(drafters, **settings):
    return await complete(team_of(drafters, **settings), Draft.of_scenario(Scenario(**SCENARIO), text(), "scripted"))


async def test_a_first_pass_costs_one_call_for_each_role():
    drafters = Drafters()
    draft = await drafted(drafters)
    assert draft.accepted and draft.repairs == ()
    assert drafters.calls == dict.fromkeys(["architect", "cases", "toolsmith", "solver", "examiner", "reviewer"], 1)
    assert "all 3 rules fit" in draft.result.review


async def test_a_wrong_solution_is_repaired_and_nothing_else_is_rewritten():
    drafters = Drafters(solver=[fenced(code=WRONG_SOLUTION)], repairer=[BLAME_SOLUTION])
    draft = await drafted(drafters)
    assert draft.accepted and draft.solution == CODE["solution"]
    assert {role for role, count in drafters.calls.items() if count > 1} == {"solver"}
    assert "is charged 0" in drafters.prompts["repairer"][0]
    assert "Two days late is still free." in drafters.prompts["solver"][1]


async def test_the_examiner_never_sees_the_solution_the_cases_or_the_repairers_words():
    lax = CODE["checks"].replace('["fee_cents"] == fee', '["fee_cents"] >= fee')
    solution = CODE["solution"] + "# marker of the solution\n"
    drafters = Drafters(solver=[fenced(code=solution)], examiner=[exam(lax)], repairer=[BLAME_CHECKS])
    assert (await drafted(drafters)).accepted
    assert 'close_loan({"loan_id"' in drafters.prompts["repairer"][0]
    for prompt in drafters.prompts["examiner"] + drafters.prompts["reviewer"]:
        assert not any(secret in prompt for secret in ("marker of", "def make_case", "def solve", 'close_loan({"'))
    second = drafters.prompts["examiner"][1]
    assert "fee_cents (too high) altered" in second and '"days_late": 2' in second and "- grace:" in second


async def test_a_repair_cannot_pass_by_dropping_a_criterion():
    fewer = exam(criteria=DESIGN["criteria"][1:])
    drafters = Drafters(
        solver=[fenced(code=WRONG_SOLUTION)], repairer=[BLAME_CHECKS, BLAME_SOLUTION], examiner=[exam(), fewer]
    )
    draft = await drafted(drafters)
    assert "keep the criterion right_fees" in drafters.prompts["examiner"][2]
    assert [criterion.id for criterion in draft.design.criteria] == [c["id"] for c in DESIGN["criteria"]]


async def test_a_repair_cannot_pass_by_opening_the_outcome():
    drafters = Drafters(
        solver=[fenced(code=WRONG_SOLUTION)],
        repairer=[fenced({"cause": "", "design": "Loosen it.", "solution": "Mend it."})],
        architect=[architecture(), fenced({"patch": {"outcome": "open"}}), fenced({"patch": {}})],
    )
    assert (await drafted(drafters)).design.outcome == "unique"


async def test_repairs_are_bounded():
    drafters = Drafters(solver=[fenced(code=WRONG_SOLUTION)] * 9, repairer=[BLAME_SOLUTION] * 9)
    draft = await drafted(drafters, repair_rounds=2)
    assert not draft.accepted and drafters.calls["repairer"] == 2 and "reviewer" not in drafters.calls


async def test_an_unstated_convention_is_sent_to_the_architect_and_reviewed_again():
    house_rule = {"id": "cents", "statement": "Fees are in cents.", "source": "house"}
    drafters = Drafters(
        reviewer=[lambda prompt: review(prompt, conventions=[{"convention": "cents", "found_in": None}])],
        repairer=[fenced({"cause": "Unstated.", "design": "State the unit."})],
        architect=[architecture(), fenced({"rules": [house_rule]})],
    )
    draft = await drafted(drafters)
    assert draft.accepted and drafters.calls["reviewer"] == 2
    assert draft.samples[0].instruction.endswith("- Fees are in cents.")


async def test_an_objection_that_stands_rejects_every_task():
    drafters = Drafters(reviewer=[lambda prompt: review(prompt, leaks=["the total"])])
    blueprint = (await drafted(drafters, repair_rounds=0)).result
    task = make_task(blueprint, text().documents, 1, 0)
    assert task.verdict == "leak" and "the total" in task.evidence


async def test_a_review_must_cover_every_rule():
    drafters = Drafters(reviewer=[lambda prompt: review(prompt, rules=[])] * 3)
    with pytest.raises(ModelError, match="no verdict on the rule grace"):
        await drafted(drafters)


async def test_code_outside_the_dialect_is_sent_back_before_it_runs():
    drafters = Drafters(cases=[fenced(code="import uuid\n" + CODE["cases"])])
    assert (await drafted(drafters)).repairs == ()
    assert "cases.py:1: the sandbox has no module uuid" in drafters.prompts["cases"][1]


async def test_a_feature_that_decides_nothing_is_a_setback():
    feature = {"kind": "scattered-facts", "level": 3, "description": "None really.", "mistake": "None."}
    draft = await drafted(Drafters(architect=[architecture(features=[feature])]), repair_rounds=0)
    assert "scattered-facts decides no task" in draft.setback.evidence


@pytest.mark.parametrize(("levels", "accepted"), [("level == 1 and rng.random() < 0.5", True), ("level == 1", False)])
async def test_a_few_cases_that_no_rule_decides_are_dropped_and_many_are_a_setback(monkeypatch, levels, accepted):
    monkeypatch.setattr(sampling, "SEEDS", 4)
    plain = CODE["cases"].replace(
        "    if level > 1:", f"    if {levels}:\n        loans = loans[1:]\n    if level > 1:"
    )
    draft = await drafted(Drafters(cases=[fenced(code=plain)]), repair_rounds=0)
    assert draft.accepted == accepted and "ungrounded" in {task.verdict for task in draft.samples}


async def test_a_pending_request_holds_up_only_what_depends_on_it():
    def pending(prompt):
        raise Paused("waiting")

    drafters = Drafters(cases=[pending])
    with pytest.raises(Paused):
        await drafted(drafters)
    assert drafters.calls.keys() == {"architect", "cases", "toolsmith", "solver", "examiner"}


async def test_each_role_may_have_its_own_model():
    team = team_of(Drafters(), roles={"examiner": "second"})
    await complete(team, Draft.of_scenario(Scenario(**SCENARIO), text(), "scripted"))
    assert {request.role for request in team.models.requests if request.model.name == "second"} == {"examiner"}


async def test_the_analyst_is_asked_again_for_an_invented_quote_or_a_repeated_scenario():
    invented = SCENARIO | {"rules": [SCENARIO["rules"][1] | {"quotes": ["must not exceed 900 cents"]}]}
    twice = [SCENARIO, SCENARIO | {"id": "fees-again"}]
    drafters = Drafters(analyst=[fenced({"scenarios": [invented]}), fenced({"scenarios": twice})])
    assert [scenario.id for scenario in (await analyse(team_of(drafters), text())).scenarios] == ["late-fees"]
    assert "not in the text" in drafters.prompts["analyst"][1] and "same passages" in drafters.prompts["analyst"][2]


async def test_the_prompts_read_as_they_did_when_last_reviewed():
    """Set UPDATE_SNAPSHOTS=1 to accept a change, and read the diff."""
    drafters = Drafters(solver=[fenced(code=WRONG_SOLUTION)], repairer=[BLAME_SOLUTION])
    await analyse(team_of(drafters), text())
    await drafted(drafters)
    own_words = [prompts[-1][prompts[-1].index("You are the **") :] for _, prompts in sorted(drafters.prompts.items())]
    rendered, snapshot = "\n\n=====\n\n".join(own_words) + "\n", FIXTURES / "drafting-prompts.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(rendered)
    assert rendered == snapshot.read_text()
