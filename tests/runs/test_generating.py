import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import worksample
from support.cli import worksample as command
from support.drafters import CODE, POLICY, SCENARIO, WRONG_SOLUTION, Drafters, answer_batch, fenced
from support.paths import LOANS, SAMPLES
from support.server import MODEL, refusal, stand_in
from support.tasks import task_set
from worksample.errors import InputError, Paused
from worksample.publishing.dataset import write_dataset

RUN = Path("run")
SIMULATED = "builtin/novice,builtin/senior"


def batched(drafters, *sources, function=worksample.generate, **options):
    """The result, and how many requests each round held."""
    rounds = []
    while len(rounds) < 20:
        try:
            return function(*sources, out=RUN, model="scripted", batch=True, per_level=1, **options), rounds
        except Paused:
            rounds.append(answer_batch(RUN, drafters))
    raise AssertionError("the run does not end")


def edit_rules(change):
    content = yaml.safe_load((RUN / "rules.yaml").read_text())
    change(content["scenarios"][0])
    (RUN / "rules.yaml").write_text(yaml.safe_dump(content))


def test_a_model_drafts_and_repairs_over_http_and_a_rerun_pays_nothing(policy):
    repair = fenced({"cause": "A boundary.", "solution": "Two days late is free."})
    with stand_in(Drafters(solver=[fenced(code=WRONG_SOLUTION)], repairer=[repair])) as server:
        options = {"out": RUN, "model": MODEL, "api_base": server.url, "pool": SIMULATED, "per_level": 2}
        first = worksample.generate(policy, **options)
        rows = list(worksample.load(RUN).tasks)
        again = worksample.generate(policy, **options)
    assert (first.usage.calls, again.usage.calls, len(server.requests)) == (9, 0, 9)
    assert first.funnel.drafted == 6 and first.funnel.kept > 0
    assert first.info.usage["solver"].calls == 2
    assert list(worksample.load(RUN).tasks) == rows and {row.drafter for row in rows} == {MODEL}
    assert worksample.certify(RUN / "blueprints", per_level=1).certified == 3


def test_an_outage_fails_the_scenario_without_a_verdict_and_is_retried(policy):
    agents = {"m": {"model": MODEL, "retries": 0}}
    with stand_in(Drafters(examiner=[refusal(500, "down")])) as server:
        options = {"out": RUN, "model": "m", "agents": agents, "api_base": server.url, "until": "blueprints"}
        first, second = worksample.generate(policy, **options), worksample.generate(policy, **options)
    assert list(first.failures) == ["late-fees"] and first.funnel.failed == 1
    assert second.blueprints == ["late-fees"] and second.usage.calls == 2


def test_each_batch_round_holds_all_that_is_ready(policy):
    result, rounds = batched(Drafters(), policy)
    assert rounds == [1, 1, 2, 2, 1]
    assert all(agent.simulated for agent in result.info.agents) and (RUN / "report.html").is_file()


def test_edits_and_rejections_in_the_rules_file_reach_the_drafters_and_stay(policy):
    drafters = Drafters()
    batched(drafters, policy, until="rules")
    assert drafters.calls == {"analyst": 1}

    def change(scenario):
        scenario["rules"][0]["statement"] = "As a person put it."
        scenario["rules"].append({"id": "unwanted", "statement": "Never shown.", "rejected": True})

    edit_rules(change)
    edited = (RUN / "rules.yaml").read_text()
    batched(drafters, policy, until="blueprints")
    assert "As a person put it." in drafters.prompts["architect"][0]
    assert "Never shown." not in drafters.prompts["architect"][0]
    assert (RUN / "rules.yaml").read_text() == edited

    edit_rules(lambda scenario: scenario.update(rejected=True))
    result, rounds = batched(drafters, policy, until="blueprints")
    assert (result.blueprints, rounds) == ([], []) and "rejected in rules.yaml" in result.sources[0].note


def test_a_quote_edited_out_of_the_document_is_refused_before_anything_is_paid(policy):
    batched(Drafters(), policy, until="rules")
    edit_rules(lambda scenario: scenario["rules"][0].update(quotes=["nowhere to be found"]))
    with pytest.raises(InputError, match=r"rules\.yaml: late-fees has a quote"):
        batched(Drafters(), policy)


def test_an_edited_blueprint_survives_and_is_certified_again(policy, notes):
    batched(Drafters(), policy, until="blueprints")
    solution = RUN / "blueprints" / "late-fees" / "solution.py"
    solution.write_text(WRONG_SOLUTION)
    result, rounds = batched(Drafters(), policy, progress=notes)
    assert rounds == [] and solution.read_text() == WRONG_SOLUTION
    assert result.funnel.rejected == {"unsolvable": 3} and any("has been edited" in note for note in notes)


def test_only_a_change_to_cited_text_causes_a_redraft(policy, notes):
    batched(Drafters(), policy, until="blueprints")
    policy.write_text(POLICY + "\n## 4 Hours\n\nWe open at nine.\n")
    assert batched(Drafters(), policy, until="blueprints", progress=notes)[1] == []
    assert "policy.md has changed. No scenario cites the changed text." in notes

    policy.write_text(POLICY.replace("one loan must", "any loan must"))
    revised = json.loads(json.dumps(SCENARIO).replace("one loan must", "any loan must"))
    result, rounds = batched(Drafters(analyst=[fenced({"scenarios": [revised]})]), policy, progress=notes)
    assert rounds and any(note.endswith("cites the changed text: late-fees.") for note in notes)
    assert "ungrounded" not in result.funnel.rejected


def test_a_changed_prompt_is_named_and_redoes_only_its_role(policy, notes):
    batched(Drafters(), policy, until="blueprints")
    Path("prompts").mkdir()
    Path("prompts/solver.jinja").write_text("You are the **solver**. Be brief.")
    drafters = Drafters()
    batched(drafters, policy, until="blueprints", progress=notes)
    assert drafters.calls == {"solver": 1} and "prompt solver" in notes[0]


def test_two_documents_that_suggest_one_name_both_get_a_blueprint(policy):
    Path("annex.md").write_text(POLICY + "\nSee also the annex.\n")
    result, _ = batched(Drafters(), policy, "annex.md", until="blueprints")
    assert result.blueprints == ["late-fees", "late-fees-2"]
    assert batched(Drafters(), policy, "annex.md", until="blueprints")[1] == []


def test_each_document_is_copied_under_its_own_name_in_whatever_order_they_are_given(policy):
    Path("annex.md").write_text("# Annex\n\nNothing more.\n")
    worksample.generate(policy, "annex.md", Path("annex.md").resolve(), out=RUN, until="rules")
    result = worksample.generate("policy.md", "annex.md", out=RUN, until="rules")
    assert {source.file: "1 plain" in source.note for source in result.sources} == {
        "annex.md": False,
        "policy.md": True,
    }
    assert (RUN / "documents" / "policy.md").read_text() == POLICY


def test_a_scenario_may_draw_on_several_documents(policy):
    first, _, second = POLICY.partition("## 3")
    policy.write_text(first)
    Path("members.md").write_text("## 3" + second)
    batched(Drafters(), policy, "members.md", together=True)
    cited = {citation.file for task in worksample.load(RUN).tasks for citation in task.citations}
    assert cited == {"policy.md", "members.md"}


def test_a_domain_from_a_name_alone_marks_its_manual_as_model_written(policy):
    drafters = Drafters()
    batched(drafters, "library assistant", function=worksample.new)
    assert "library assistant" in drafters.prompts["analyst"][0]
    assert "Model-written (scripted)" in (RUN / "manuals" / "library-assistant.md").read_text()
    citations = [citation for task in worksample.load(RUN).tasks for citation in task.citations]
    assert citations and all(citation.model_written for citation in citations)


def test_a_domain_with_documents_needs_no_author(policy):
    drafters = Drafters()
    batched(drafters, "library assistant", policy, function=worksample.new, until="rules")
    assert drafters.calls == {"analyst": 1}


def test_a_rule_that_patterns_read_can_be_rejected(policy):
    manual = SAMPLES / "building-permits.md"
    worksample.generate(manual, out=RUN, until="rules")
    edit_rules(lambda scenario: scenario["rules"][0].update(rejected=True))
    id = worksample.generate(manual, out=RUN, until="blueprints").blueprints[0]
    rules = [rule["id"] for rule in json.loads((RUN / "blueprints" / id / "blueprint.json").read_text())["rules"]]
    assert "provision-1" not in rules and "provision-2" in rules


def test_a_dry_run_estimates_and_writes_nothing(policy):
    agents = {"m": {"model": MODEL, "input_usd_per_mtok": 1, "output_usd_per_mtok": 5}}
    estimate = worksample.generate(policy, out=RUN, model="m", agents=agents, dry_run=True).estimate
    assert (estimate.blueprints, estimate.tasks) == (3, 45) and estimate.probing_usd > estimate.drafting_usd > 0
    assert not RUN.exists()


def test_the_command_prints_the_funnel_as_json(policy):
    done = command("run", LOANS, "--out", RUN, "--per-level", 1, "--json")
    assert done.code == 0 and done.json["kept"] + sum(done.json["rejected"].values()) == done.json["drafted"] == 3
    assert (done.json["failed"], done.json["model_calls"], done.json["cost_usd"]) == (0, 0, 0)


def test_a_stop_names_only_what_is_there_to_edit(policy):
    drafted = command("run", SAMPLES / "building-permits.md", "--out", RUN, "--until", "rules")
    assert f"Read and edit {RUN / 'rules.yaml'}" in drafted.out
    given = command("run", LOANS, "--out", "given", "--until", "blueprints")
    assert given.out == "For the dataset, run the same command without --until.\n"


def test_a_run_that_keeps_nothing_says_why(policy):
    Path("memo.txt").write_text("Please be kind to one another.")
    done = command("run", "memo.txt", "--out", RUN)
    assert done.code == 1 and "memo.txt: no sentence sets" in done.out and "try --model" in done.out


def test_certify_trusts_nothing_that_a_dataset_says_of_itself(policy):
    tasks = task_set()
    honest, other = list(tasks)[:2]
    forged = other.replace(reference_answer={"total_cents": 1})
    write_dataset(replace(tasks, tasks=[honest, forged]), Path("forged"))
    result = worksample.certify("forged")
    assert (result.certified, list(result.refused)) == (1, [forged.id])


def test_certify_exits_1_with_the_reason_and_the_line(policy):
    shutil.copytree(LOANS, "copy")
    Path("copy/solution.py").write_text(CODE["solution"].replace("total = 0", "total = 1 // 0"))
    done = command("certify", "copy", "--per-level", 1, "--json")
    assert (done.code, done.json["certified"], done.json["rejected"]) == (1, 0, {"broken_code": 3})
    assert done.json["failures"][0]["evidence"].startswith("solution.py:8: ZeroDivisionError")


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        (["missing.md"], {}, "missing.md"),
        (["policy.md"], {"filter": "defualt"}, "default"),
        (["policy.md"], {"pool": "builtin/novise"}, "builtin/novice"),
        (["policy.md"], {"per_level": 0}, "per_level"),
        (["policy.md"], {"until": "tasks"}, "--until is one of"),
        (["policy.md"], {"harden": True}, "give --model"),
        (["policy.md"], {"modle": "x"}, 'try "model"'),
    ],
)
def test_bad_input_is_refused_before_a_folder_is_made(policy, sources, options, message):
    with pytest.raises(InputError, match=message):
        worksample.generate(*sources, out=RUN, **options)
    assert not RUN.exists()
