import pytest

from support.cli import worksample
from worksample import generate
from worksample.errors import InputError
from worksample.records.settings import Settings
from worksample.runs import reading
from worksample.runs.reading import read, read_files

TEXT = "# Bids\n\nBids must be opened within 8 days. A bid must not exceed $900.\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    return folder


def test_a_folder_is_read_past_its_bad_files(tmp_path):
    outcome = worksample("read", write(tmp_path, {"a.pdf": "not a PDF", "b.md": TEXT}), "--json", cwd=tmp_path)
    bad, good = outcome.json["documents"]
    assert outcome.code == 0
    assert bad["skipped"]
    assert (good["file"], good["skipped"], good["sections"], good["tables"]) == ("b.md", None, 1, 0)
    assert [(r["comparator"], r["quantity"], r["unit"]) for r in good["rules"]] == [
        ("<=", 8, "days"),
        ("<=", 900, "USD"),
    ]


def test_exit_2_when_no_file_can_be_read(tmp_path):
    outcome = worksample("read", write(tmp_path, {"empty.md": ""}), cwd=tmp_path)
    assert outcome.code == 2
    assert outcome.out.startswith("empty.md: skipped: empty")
    assert len(outcome.err.splitlines()) == 1


def test_an_empty_folder_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="no files"):
        read(tmp_path)


def test_copies_are_skipped_and_namesakes_are_both_drafted(tmp_path):
    write(tmp_path, {"a/bids.md": TEXT, "b/bids.md": TEXT.replace("8", "9"), "c/copy.md": TEXT})
    first, second, copy = generate(tmp_path, out=tmp_path / "run", until="blueprints").sources
    assert len({*first.blueprints, *second.blueprints}) == 2
    assert "duplicate" in copy.note


def test_sources_in_the_settings_add_to_what_a_file_says(tmp_path):
    write(tmp_path, {"bids.md": f"---\nindustry: Auctions\n---\n{TEXT}"})
    [document] = read_files([tmp_path], Settings(sources={"bids.md": {"licence": "CC0"}})).values()
    assert (document.licence, document.industry) == ("CC0", "Auctions")


def test_worker_processes_give_the_same_documents(tmp_path, monkeypatch):
    write(tmp_path, {"a.md": TEXT, "b.md": "", "c.md": "Be kind."})
    alone = read_files([tmp_path], Settings())
    monkeypatch.setattr(reading, "_WORTH_WORKERS_BYTES", 0)
    assert read_files([tmp_path], Settings()) == alone
