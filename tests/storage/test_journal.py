import pytest

from worksample.errors import InputError
from worksample.records.base import Record
from worksample.storage.journal import Journal


class Note(Record):
    id: str
    text: str = ""


def written(path, *notes):
    journal = Journal(path, Note)
    for note in notes:
        journal.put(note)
    return journal


def test_the_last_record_wins_before_and_after_compacting(tmp_path):
    journal = written(tmp_path / "j", Note(id="b"), Note(id="a"), Note(id="b", text="窑\u2028\n"))
    expected = [Note(id="a"), Note(id="b", text="窑\u2028\n")]
    assert list(Journal(journal.path, Note)) == expected
    journal.compact()
    assert list(journal) == expected
    assert journal.path.read_bytes().count(b"\n") == 2


def test_a_line_torn_at_any_byte_loses_only_itself(tmp_path):
    whole = written(tmp_path / "j", Note(id="a"), Note(id="b", text="窑")).path.read_bytes()
    for end in range(whole.index(b"\n") + 1, len(whole)):
        (tmp_path / "j").write_bytes(whole[:end])
        written(tmp_path / "j", Note(id="c"))
        assert list(Journal(tmp_path / "j", Note)) == [Note(id="a"), Note(id="c")]


def test_a_damaged_line_is_named_and_the_file_left_alone(tmp_path):
    content = '{"id": "a"}\n{"id": \n{"id": "c"}\n'
    (tmp_path / "j").write_text(content)
    with pytest.raises(InputError, match="j:2: damaged line"):
        Journal(tmp_path / "j", Note)
    assert (tmp_path / "j").read_text() == content


def test_half_a_surrogate_pair_is_kept(tmp_path):
    assert written(tmp_path / "j", Note(id="a", text="x\ud83d"))["a"].text == "x\ud83d"
