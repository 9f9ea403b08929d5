import pytest

from worksample.storage.files import replacing, write_text


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    write_text(tmp_path / "a", "old")
    with pytest.raises(OSError, match="full"), replacing(tmp_path / "a") as draft:
        draft.write_text("half")
        raise OSError("disk full")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old"}


def test_a_folder_is_replaced_whole_despite_what_a_crash_left(tmp_path):
    for name in ("set/stale", ".set.new/half", ".set.old/older"):
        write_text(tmp_path / name, "")
    with replacing(tmp_path / "set") as draft:
        draft.mkdir()
        (draft / "fresh").touch()
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["fresh", "set"]
