import dataclasses

import pytest

from support.cli import worksample
from support.hub import TOKEN, Repo, stand_in_hub
from worksample.errors import Fault, InputError
from worksample.publishing.dataset import write_dataset
from worksample.records.dataset import Source, TaskSet
from worksample.records.document import Document
from worksample.records.settings import Settings
from worksample.runs.publishing import publish
from worksample.runs.sources import open_tasks

REPO = "acme/loan_desk"


@pytest.fixture
def hub(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    with stand_in_hub(monkeypatch, tmp_path / "hf") as hub:
        yield hub


def download(source=REPO):
    return open_tasks(source, Settings())


def test_a_publish_is_one_private_commit_that_reads_back_equal(hub, calibrated):
    result = publish(calibrated, repo=REPO, include="trivial,rejected")
    assert (hub.repos[REPO].private, hub.repos[REPO].commits, result.url) == (True, 1, f"{hub.url}/datasets/{REPO}")
    read = download()
    assert (list(read.tasks), list(read.probes)) == (calibrated.tasks, calibrated.probes)
    assert read.documents == calibrated.documents


def test_a_second_publish_leaves_nothing_of_the_tasks_left_out(hub, calibrated):
    publish(calibrated, repo=REPO, include=["trivial", "rejected"])
    download()
    result = publish(calibrated, repo=REPO)
    files, read = hub.repos[REPO].files, download()
    assert set(files) == {".gitattributes", *result.files}
    assert list(read.tasks) == list(calibrated)
    assert [probe.task for probe in read.probes] == [task.id for task in calibrated]
    card = files["README.md"].decode()
    assert f"worksample evaluate {REPO} " in card
    assert "config_name: trivial" not in card
    assert all(name in card for name in files if name.startswith("data/"))


def test_a_document_that_gave_no_task_stays_home(hub, calibrated):
    payroll = Document(file="payroll.xlsx", sha256="0" * 64, title="Payroll", sections=[])
    info = calibrated.info.replace(sources=[*calibrated.info.sources, Source(file=payroll.file, note="no rules")])
    documents = {**calibrated.documents, payroll.sha256: payroll}
    publish(dataclasses.replace(calibrated, documents=documents, info=info), repo=REPO)
    assert download().documents == calibrated.documents
    assert not any(b"payroll" in data for data in hub.repos[REPO].files.values())


def test_a_licence_given_after_the_run_reaches_the_card(hub, calibrated):
    [document] = calibrated.documents.values()
    publish(calibrated, repo=REPO, sources={document.file: {"licence": "CC-BY-4.0"}})
    assert b"CC-BY-4.0" in hub.repos[REPO].files["README.md"]


def test_a_dry_run_lists_the_upload_and_calls_no_one(hub, calibrated):
    planned = publish(calibrated, repo=REPO, dry_run=True)
    assert (hub.requests, planned.url) == ([], None)
    publish(calibrated, repo=REPO)
    assert {name: len(hub.repos[REPO].files[name]) for name in planned.files} == planned.files


def test_a_public_repository_takes_an_upload_only_with_public(hub, calibrated):
    hub.repos[REPO] = Repo(private=False)
    with pytest.raises(InputError, match="is public; add --public"):
        publish(calibrated, repo=REPO)
    assert hub.repos[REPO].commits == 0
    publish(calibrated, repo=REPO, public=True)
    assert hub.repos[REPO].commits == 1


def test_public_opens_a_new_or_a_private_repository(hub, calibrated):
    publish(calibrated, repo=REPO)
    for repo in (REPO, "acme/new"):
        publish(calibrated, repo=repo, public=True)
        assert not hub.repos[repo].private


def test_another_dataset_is_neither_overwritten_nor_read(hub, calibrated):
    hub.repos[REPO] = Repo(private=True, files={"data/train.csv": b"mine"})
    with pytest.raises(InputError, match="holds other files"):
        publish(calibrated, repo=REPO)
    assert hub.repos[REPO].files == {"data/train.csv": b"mine"}
    with pytest.raises(InputError, match="not worksample's"):
        download()


def test_a_refused_token_is_named_but_not_shown(hub, calibrated, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    with pytest.raises(InputError, match="refused the token") as refused:
        publish(calibrated, repo=REPO)
    assert "hf_expired" not in str(refused.value)
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    assert publish(calibrated, repo=REPO).url


@pytest.mark.parametrize("failure", [500, "drop"])
def test_a_broken_upload_can_be_repeated(hub, calibrated, failure):
    hub.next_commit = failure
    with pytest.raises(Fault, match=r"upload failed \(.+\); the same command"):
        publish(calibrated, repo=REPO)
    publish(calibrated, repo=REPO)
    assert list(download()) == list(calibrated)


def test_what_cannot_be_published_is_refused_before_any_request(hub, calibrated):
    first = calibrated.tasks[0]
    refused = first.certificate.replace(reason="weak_checks")
    for tasks, options, said in [
        (TaskSet([first.replace(certificate=None)]), {}, "is not certified"),
        (TaskSet([first.replace(certificate=refused)]), {}, "is not certified"),
        (TaskSet([first.replace(verdict="trivial")]), {}, "no task was kept"),
        (calibrated, {"repo": "loans"}, "name its owner"),
        (calibrated, {"repo": "a/b/c d"}, "not a Hub id"),
        (calibrated, {"include": "trival"}, 'unknown config "trival"'),
    ]:
        with pytest.raises(InputError, match=said):
            publish(tasks, **{"repo": REPO} | options)
    assert hub.requests == []


def test_a_mistyped_path_is_not_looked_up_on_the_hub(hub, tmp_path):
    (tmp_path / "runs" / "samples").mkdir(parents=True)
    for path in ("runs/smaples", "smaples", "./org/name", "generated/runs/samples", str(tmp_path / "none")):
        with pytest.raises(InputError, match="no such folder"):
            download(path)
    assert hub.requests == []
    with pytest.raises(InputError, match="no such folder here, and the Hub has no such dataset"):
        download("rnus/samples")


def test_a_hub_id_can_be_told_from_a_folder_of_the_same_name(hub, calibrated, tmp_path):
    publish(calibrated, repo=REPO)
    (tmp_path / "acme").mkdir()
    with pytest.raises(InputError, match=f"write hf://datasets/{REPO}"):
        download()
    assert list(download(f"hf://datasets/{REPO}@{hub.repos[REPO].sha}")) == list(calibrated)


def test_the_command_says_that_the_documents_are_included(hub, calibrated, tmp_path):
    write_dataset(calibrated, tmp_path / "run" / "dataset")
    done = worksample("publish", "run", "--repo", REPO)
    assert done.code == 0
    assert "The full text of these documents is included" in done.out
    assert f"Published (private): {hub.url}/datasets/{REPO}" in done.out
