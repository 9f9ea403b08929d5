"""The report as a reader meets it, in headless Chromium."""

import shutil
from dataclasses import replace

import pytest

from support.paths import DEPOT
from support.tasks import bundle, task_set
from worksample.branches import wait_for
from worksample.publishing.report import evaluation as evaluation_report
from worksample.publishing.report import write_evaluation_report, write_run_report
from worksample.records.dataset import Ability, DatasetInfo, Probe, TaskSet
from worksample.records.episode import Step
from worksample.records.evaluation import Evaluation
from worksample.records.model import Usage
from worksample.records.task import Certificate
from worksample.runs.evaluating import evaluate
from worksample.runs.results import read_results

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")

FLAGS = ["gpu", "quic", "background-networking", "component-update", "sync"]
MARKUP = "</script><!--<script><img src=x onerror=\"document.title='run'\"><u>$style</u>"


@pytest.fixture(scope="module")
def tab():
    with playwright.sync_playwright() as driver:
        arguments = ["--no-first-run", *(f"--disable-{flag}" for flag in FLAGS)]
        browser = driver.chromium.launch(executable_path=CHROMIUM, args=arguments)
        expect.set_options(timeout=30_000)
        yield browser.new_page(offline=True)
        browser.close()


@pytest.fixture
def visit(tab):
    """Opens a report. No test may see an error, or a request for anything but the file itself."""
    problems = []
    listeners = {
        "pageerror": lambda error: problems.append(error),
        "console": lambda message: problems.append(message.text),
        "request": lambda request: request.is_navigation_request() or problems.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_report(path, view=""):
        tab.goto("about:blank")
        tab.goto(f"{path.as_uri()}#{view}")
        tab.wait_for_selector("main > :not(noscript)")
        return tab

    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert problems == []


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    tasks, depot = task_set(), bundle(DEPOT)
    weak = Certificate(reason="weak_checks", evidence="the checks pass doing nothing")
    rejected = [bundle().task.replace(id=f"weak-{n}", verdict="weak_checks", certificate=weak) for n in range(30)]
    probe = Probe(task="", agent="novice", agent_version="", aid="unaided", phase="fresh", repeat=0, passed=1, score=1)
    probes = [probe.replace(task=bundle().task.id, passed=n == 0) for n in range(4)]
    usage = {"examiner": Usage(calls=3, cost_usd=1.25), "agent": Usage(calls=2, unpriced_calls=2)}
    everything = TaskSet(
        [*tasks.tasks, depot.task, *rejected],
        {**tasks.blueprints, depot.blueprint.id: depot.blueprint},
        {**tasks.documents, depot.documents[0].sha256: depot.documents[0]},
        [*probes, probe.replace(task=bundle().task.id, aid="plan")],
        DatasetInfo(agents=[Ability(agent="novice", simulated=True)], usage=usage),
    )
    path = tmp_path_factory.mktemp("run") / "report.html"
    write_run_report(everything, path)
    return path


@pytest.fixture(scope="module")
def evaluation(tmp_path_factory):
    def no_grace(desk):
        state, total = bundle().task.initial_state, 0
        for key, loan in state["loans"].items():
            if loan["branch"] == bundle().task.brief["branch"]:
                desk.call("close_loan", {"loan_id": key, "fee_cents": 50 * loan["days_late"]})
                total += 50 * loan["days_late"]
        return {"total_cents": total}

    folder = tmp_path_factory.mktemp("evaluation")
    tasks = replace(task_set(), tasks=[bundle().task])
    wait_for(evaluate(tasks, agent=["builtin/reference", no_grace], faults="E0,E1", out=folder))
    return folder


def card(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def rows(page):
    return page.locator("tbody tr")


def test_a_run_shows_its_funnel_difficulty_cost_and_labels(visit, run):
    page = visit(run)
    expect(rows(card(page, "Funnel"))).to_have_text(
        ["drafted37", "keptPassed some of the time7", "weak checksA wrong run passed30"]
    )
    expect(rows(card(page, "Difficulty by level and agent"))).to_have_text(["novicesimulated25%1 of 4"])
    expect(rows(card(page, "Cost by role"))).to_contain_text(["examiner$1.25", "agentunknown"])
    expect(page.locator(".notice b")).to_have_text(["Simulated agents.", "Model-written sources."])


def test_tasks_are_paged_searched_and_filtered(visit, run):
    page = visit(run, "tasks")
    expect(rows(page)).to_have_count(25)
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("status")).to_have_text("26–37 of 37")
    page.get_by_label("Search").fill("DEPOT orders")
    expect(rows(page)).to_contain_text(["depot-dispatch-l1-s0"])
    page.get_by_label("Search").fill("hardship plan")
    expect(rows(page)).to_contain_text(["late-fees-l3-s0", "late-fees-l3-s1"])
    page.get_by_label("Search").fill("")
    page.get_by_label("verdict").select_option("kept")
    page.get_by_label("level").select_option("3")
    expect(rows(page)).to_have_count(2)
    page.get_by_label("Search").fill("nowhere")
    expect(page.get_by_text("No tasks match.")).to_be_visible()


def test_a_task_opens_with_rules_beside_quotes_and_back_keeps_the_filter(visit, run):
    page, task = visit(run, "tasks"), bundle(level=2).task
    page.get_by_label("level").select_option("2")
    rows(page).first.get_by_role("link").click()
    expect(card(page, "Instruction")).to_contain_text(task.instruction)
    rule = page.locator(".rule", has_text="A fee is at most 600 cents.")
    expect(rule.locator("blockquote")).to_contain_text("must not exceed 600 cents.policy.md")
    expect(rule).to_contain_text("model-written")
    expect(card(page, "Tools")).to_contain_text("close_loan(loan_id, fee_cents, note)")
    expect(card(page, "Certificate")).to_contain_text(f"{task.certificate.wrong_runs} fail")
    page.go_back()
    expect(rows(page)).to_have_count(2)


def test_a_reason_in_the_funnel_leads_to_its_tasks_and_their_evidence(visit, run):
    page = visit(run)
    page.get_by_role("link", name="weak checks").click()
    expect(page.get_by_role("status")).to_have_text("1–25 of 30")
    rows(page).last.get_by_role("link").click()
    expect(card(page, "Certificate")).to_contain_text("the checks pass doing nothing")


def test_a_document_shows_what_the_kept_tasks_exercise(visit, run):
    page = visit(run, "documents")
    expect(rows(page).first).to_contain_text("1 of 4")
    page.get_by_role("link", name="Tool library lending policy").click()
    expect(page.locator(".rule a")).to_have_text([f"decides {count} kept tasks" for count in (6, 4, 2)])
    page.get_by_role("link", name="decides 2 kept tasks").click()
    expect(rows(page)).to_contain_text(["late-fees-l3-s0", "late-fees-l3-s1"])


def test_an_evaluation_shows_its_leaderboard_robustness_and_failures(visit, evaluation):
    page = visit(evaluation / "report.html")
    expect(rows(card(page, "Leaderboard"))).to_contain_text(["builtin/referencesimulated100%", "0 of 2"])
    expect(card(page, "Robustness by fault mode").locator("th")).to_contain_text(["E0", "E1"])
    expect(rows(card(page, "Profiles by industry"))).to_have_text(["Education & Culture100%2 of 20%0 of 2"])
    page.get_by_role("link", name="Failures").click()
    expect(card(page, "Failure classes")).to_contain_text("wrong state")
    expect(card(page, "Most-missed rules")).to_contain_text("a loan no more than 2 days late is charged nothing")
    page.get_by_role("link", name="grace", exact=True).click()
    rows(page).get_by_role("link").first.click()
    expect(card(page, "Verdict")).to_contain_text("Overlookedgrace")


def test_an_episode_is_stepped_through_with_faults_and_changes_marked(visit, evaluation):
    page = visit(evaluation / "report.html", "episodes")
    page.get_by_label("agent").select_option("builtin/reference")
    page.get_by_label("faults").select_option("E1")
    rows(page).get_by_role("link").click()
    step = page.locator(".step")
    expect(step).to_contain_text("Step 1 of")
    expect(page.get_by_role("button", name="Previous")).to_be_disabled()
    page.get_by_role("button", name="Next").click()
    page.keyboard.press("ArrowRight")
    expect(step).to_contain_text("Step 3 of")
    page.keyboard.press("ArrowLeft")
    expect(step).to_contain_text("Step 2 of")
    page.locator(".steps button", has_text="fault").first.click()
    expect(step).to_contain_text("Injected fault")
    page.locator(".steps button", has_text="changes state").first.click()
    expect(step.locator("ins")).to_contain_text("fee_cents")


def test_markup_from_a_document_stays_text(visit, tmp_path):
    sample = bundle()
    document = sample.documents[0]
    document = document.replace(title=MARKUP, sections=[document.sections[0].replace(id=MARKUP, text=MARKUP)])
    rule = sample.blueprint.rules[0].replace(statement=MARKUP, quotes=[MARKUP])
    task = sample.task.replace(id=MARKUP, scenario=MARKUP, industry=MARKUP, instruction=MARKUP)
    blueprints, info = {task.blueprint: sample.blueprint.replace(rules=[rule])}, DatasetInfo(name=MARKUP)
    write_run_report(TaskSet([task], blueprints, {document.sha256: document}, info=info), tmp_path / "report.html")
    for view in ("documents", "tasks"):
        page = visit(tmp_path / "report.html", view)
        rows(page).get_by_role("link").click()
        expect(page.locator("blockquote")).to_contain_text(MARKUP)
        expect(page.locator("h1")).to_have_text(MARKUP)
        expect(page.locator("img, u")).to_have_count(0)
        assert page.title().startswith(MARKUP)


def test_whatever_an_agent_sent_is_shown_as_text(visit, evaluation, tmp_path):
    results, episodes, _ = read_results(evaluation)
    steps = [Step(tool=MARKUP, arguments={"n": float("nan"), "half": "\ud83d", "onclick": 1}, error=MARKUP)]
    episode = next(iter(episodes)).replace(steps=steps, verdict=None, unscored="the judge timed out")
    write_evaluation_report(results, [episode], None, tmp_path / "report.html")
    page = visit(tmp_path / "report.html", f"episode?id={episode.id}")
    expect(page.locator(".step pre")).to_contain_text(['"n": "NaN"', MARKUP])
    expect(card(page, "Verdict")).to_contain_text("unscoredthe judge timed out")
    expect(page.locator("img, u")).to_have_count(0)


def test_the_page_says_when_episodes_are_capped(visit, evaluation, tmp_path, monkeypatch):
    monkeypatch.setattr(evaluation_report, "MAX_EPISODES", 3)
    write_evaluation_report(*read_results(evaluation), tmp_path / "report.html")
    page = visit(tmp_path / "report.html", "episodes")
    expect(page.locator(".notice")).to_contain_text("This page holds 3 of 4 episodes")
    expect(rows(page)).to_have_count(3)


def test_reports_on_nothing_still_open(visit, tmp_path):
    write_run_report(TaskSet([]), tmp_path / "run.html")
    expect(card(visit(tmp_path / "run.html"), "Funnel")).to_contain_text("No task was drafted.")
    expect(visit(tmp_path / "run.html", "task?id=gone").locator("main")).to_contain_text("holds no such task")
    write_evaluation_report(Evaluation(), [], None, tmp_path / "evaluation.html")
    expect(card(visit(tmp_path / "evaluation.html"), "Leaderboard")).to_be_visible()
