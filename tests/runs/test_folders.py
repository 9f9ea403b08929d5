"""Output folders: whose they are, what a resume says, and the formats that every later release must open."""

import re
import shutil

import pytest

import worksample
from support.evaluating import command
from support.paths import FIXTURES, LOANS
from worksample.errors import InputError
from worksample.models.batch import Ticket
from worksample.models.ledger import Entry
from worksample.records.drafting import Drafted
from worksample.records.episode import Episode
from worksample.runs.tasks import StoredTask
from worksample.storage.journal import Journal


@pytest.fixture
def formats(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES / "formats", tmp_path / "formats"))
    return tmp_path / "formats"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("out", "said"),
    [("blueprint-1", "did not write"), ("evaluation-1", "another command's"), ("run-1/run.json", "a file")],
)
def test_a_folder_that_is_not_this_command_s_is_left_as_it_is(formats, out, said):
    before = contents(formats)
    outcome = command("run", LOANS, "--out", out, "--per-level", 1)
    assert outcome.code == 2 and said in outcome.err
    assert contents(formats) == before


def test_a_resume_names_what_changed_and_redoes_only_that(formats, notes):
    options = {"out": "run", "progress": notes, "pool": "builtin/reference"}
    worksample.generate("blueprint-1", per_level=1, **options)
    first = {name: (formats / "run" / name).read_text() for name in ("tasks.jsonl", "episodes.jsonl")}
    worksample.generate("blueprint-1", per_level=1, concurrency=3, budget_usd=1, **options)
    assert not [note for note in notes if "Changed" in note]
    assert first == {name: (formats / "run" / name).read_text() for name in first}

    (formats / "prompts").mkdir()
    (formats / "prompts" / "judge.jinja").write_text("Judge well.")
    worksample.generate("blueprint-1", per_level=2, **options)
    assert any(note.startswith("Changed since last time: setting per_level, prompt judge.") for note in notes)
    assert len((formats / "run" / "tasks.jsonl").read_text().splitlines()) == 2


def test_a_run_folder_of_format_1_still_opens(formats):
    journals = {"replies": Entry, "batched": Ticket, "drafts": Drafted, "tasks": StoredTask, "episodes": Episode}
    for name, kind in journals.items():
        assert list(Journal(formats / "run-1" / f"{name}.jsonl", kind))
    assert worksample.certify("run-1").certified == 3
    assert worksample.generate("run-1/blueprints", out="run-1", per_level=1, until="blueprints").blueprints


def test_an_evaluation_folder_of_format_1_still_opens(formats):
    assert worksample.report("evaluation-1").is_file()
    assert command("regrade", "evaluation-1").code == 0


def test_a_blueprint_of_format_1_still_opens(formats):
    assert worksample.certify("blueprint-1", per_level=1).certified == 1


@pytest.mark.parametrize(
    ("file", "open_it"),
    [
        ("run-1/run.json", worksample.load),
        ("run-1/run.json", lambda folder: worksample.generate(LOANS, out=folder)),
        ("evaluation-1/run.json", worksample.report),
        ("evaluation-1/results.json", worksample.report),
        ("blueprint-1/blueprint.json", worksample.load),
    ],
)
def test_a_newer_format_is_refused_and_left_as_it_is(formats, file, open_it):
    path = formats / file
    path.write_text(re.sub(r'"format": 1', '"format": 2, "novelty": true', path.read_text(), count=1))
    before = contents(formats)
    with pytest.raises(InputError, match=r"format 2 is newer .* upgrade worksample"):
        open_it(path.parent)
    assert contents(formats) == before
