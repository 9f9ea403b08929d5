from dataclasses import replace

import pytest

from support.paths import SAMPLES
from support.tasks import bundle, task_set
from worksample.documents.reading import find_files, read_document
from worksample.drafting.extractive import draft
from worksample.filtering.balance import Balance
from worksample.filtering.duplicates import near_duplicates
from worksample.filtering.leaks import find_leak
from worksample.filtering.policy import load_policy
from worksample.filtering.screening import screen
from worksample.records.blueprint import Tool
from worksample.records.task import Call, Certificate

DEFAULT = load_policy("default")


def deciding(*decisions):
    """A task whose reference rules on loans, and its blueprint."""
    choices = {"ruling": {"enum": ["waive", "charge"]}, "currency": {"enum": ["EUR", "GBP"]}}
    tool = Tool(name="rule", kind="write", description="", parameters={"type": "object", "properties": choices})
    arguments = [{"loan": f"L-{n}", "ruling": ruling, "currency": "EUR"} for n, ruling in enumerate(decisions)]
    task = bundle().task.replace(reference_calls=[Call(tool="rule", arguments=given) for given in arguments])
    return task, bundle().blueprint.replace(tools=[tool])


def adding(task, text):
    return task.replace(instruction=f"{task.instruction} {text}")


@pytest.mark.parametrize("text", ["It comes to 1250 cents.", "Expect 1,250.", "total=1250.00"])
def test_a_computed_value_in_the_instruction_is_a_leak(text):
    task = bundle().task.replace(reference_answer={"total_cents": 1250})
    assert "finish.total_cents" in find_leak(adding(task, text), bundle().blueprint)


@pytest.mark.parametrize(("total", "extra"), [(1250, {"hint": "about 1250"}), (3, {"total_cents": 3})])
def test_a_computed_value_in_the_brief_is_a_leak(total, extra):
    task = bundle().task.replace(reference_answer={"total_cents": total}, brief=bundle().task.brief | extra)
    assert find_leak(task, bundle().blueprint)


def test_a_decision_is_a_leak_but_a_list_of_the_options_is_not():
    task, blueprint = deciding("waive")
    assert "rule.ruling" in find_leak(adding(task, "You should waive it."), blueprint)
    assert find_leak(adding(task, "Waive or charge it."), blueprint) is None


@pytest.mark.parametrize(("total", "text"), [(1250, "See ticket T-1250."), (1250, "Ring 12500."), (3, "Use desk 3.")])
def test_a_chance_likeness_is_not_a_leak(total, text):
    task = bundle().task.replace(reference_answer={"total_cents": total})
    assert find_leak(adding(task, text), bundle().blueprint) is None


def test_targets_inputs_and_the_fixed_text_are_not_leaks():
    task, blueprint = bundle().task.replace(reference_answer={"total_cents": 1250}), bundle().blueprint
    targets = list(task.initial_state["loans"])
    assert find_leak(adding(task, " ".join(targets)).replace(brief={"targets": targets}), blueprint) is None
    assert find_leak(adding(task, "1250").replace(brief={"branch": 1250}), blueprint) is None
    with_limit = blueprint.replace(instruction=f"{blueprint.instruction} Never charge over 1250.")
    assert find_leak(adding(task, "Never charge over 1250."), with_limit) is None


def test_of_equal_cases_the_same_one_stays_in_any_order():
    original = bundle().task
    tasks = [original.replace(id="z-copy"), original]
    for order in (tasks, tasks[::-1]):
        screening = screen(replace(task_set(), tasks=order), DEFAULT)
        assert list(screening.sheets) == [original.id]
        assert screening.rejected["z-copy"].verdict == "duplicate"


def test_a_refused_or_missing_certificate_and_a_reviewers_rejection_stand():
    changes = [{"certificate": Certificate(reason="weak_checks")}, {"certificate": None}, {"verdict": "ungrounded"}]
    tasks = [task.replace(**change) for task, change in zip(task_set().tasks, changes, strict=False)]
    screening = screen(replace(task_set(), tasks=tasks), DEFAULT)
    assert [ruling.verdict for ruling in screening.rejected.values()] == ["weak_checks", "uncertified", "ungrounded"]


def test_a_blueprint_with_the_same_words_loses_its_tasks():
    copy = bundle().blueprint.replace(id="more-fees", tools=bundle().blueprint.tools[2:])
    task = bundle(seed=1).task.replace(id="copy", blueprint=copy.id)
    tasks = replace(task_set(), tasks=[bundle().task, task], blueprints={**task_set().blueprints, copy.id: copy})
    assert "worded like those of late-fees" in screen(tasks, DEFAULT).rejected["copy"].evidence
    assert not screen(tasks, DEFAULT.replace(max_wording_similarity=None)).rejected


def test_a_reworded_blueprint_is_caught_by_its_structure():
    original = bundle().blueprint
    reworded = original.replace(
        id="reworded",
        instruction="Settle what the borrowers owe.",
        rules=[rule.replace(statement=f"Heed {rule.id}.") for rule in original.rules],
        tools=[tool.replace(name=f"tool_{n}", description="") for n, tool in enumerate(original.tools)],
    )
    assert "same passages" in dict(near_duplicates([original, reworded], DEFAULT))["reworded"]
    assert not list(near_duplicates([original, reworded.replace(tools=reworded.tools[3:])], DEFAULT))


def test_one_template_with_different_rules_gives_no_duplicates():
    blueprints = [blueprint for path in find_files([SAMPLES]) for blueprint in draft(read_document(path))[0]]
    assert len(blueprints) > 5
    assert list(near_duplicates(blueprints, DEFAULT)) == []


def test_rules_that_differ_only_in_a_limit_are_not_duplicates():
    def limited_to(limit):
        text = f"{bundle().blueprint.environment.description} {bundle().blueprint.scenario} The limit is {limit}"
        rule = bundle().blueprint.rules[0].replace(statement=text, quotes=[text])
        return bundle().blueprint.replace(id=f"limit-{limit}", rules=[rule])

    assert not list(near_duplicates([limited_to(600), limited_to(900)], DEFAULT))


@pytest.mark.parametrize(
    ("decisions", "flag"),
    [
        (lambda n: ["waive", "charge"], "6 of 6 tasks have the same writes and answer"),
        (lambda n: ["charge"] + ["waive"] * (n + 4), 'rule.ruling is "waive" in 39 of 45'),
        (lambda n: ["waive", "charge"] * (n + 1), None),
    ],
)
def test_a_blueprint_is_flagged_where_a_constant_answer_does_well(decisions, flag):
    balance = Balance()
    for n in range(6):
        balance.count(*deciding(*decisions(n)))
    found = balance.flag(DEFAULT.max_constant_share)
    assert flag in found if flag else found is None
