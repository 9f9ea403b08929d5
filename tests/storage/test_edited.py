import pytest

from worksample.errors import InputError
from worksample.records.base import Record
from worksample.storage.edited import read_record


class Shelf(Record):
    max_weight: int


class Kiln(Record):
    name: str
    shelves: list[Shelf] = []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("name", "text"), [("k.yaml", "name: Café\r\n"), ("k.JSON", '{"name":\r\n\t"Café"}')])
def test_an_edited_file_reads_the_same_in_any_usual_encoding(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert read_record(tmp_path / name, Kiln) == Kiln(name="Café")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("k.yaml", "nmae: a", 'unknown key "nmae"; try "name"'),
        ("k.yaml", "name: a\nshelves: [{max_wieght: 1}]", 'unknown key "max_wieght" in shelves.0; try "max_weight"'),
        ("k.yaml", "", 'missing key "name"'),
        ("k.yaml", "- a", "expected keys and values"),
        ("k.yaml", "name: a\nname: b", ':2: not valid YAML: "name" is given twice'),
        ("k.yaml", "name: !!python/name:os.getcwd", ":1: not valid YAML"),
        ("k.yaml", "format: 99", "upgrade worksample"),
        ("k.json", '{\n"name": }', ":2: not valid JSON"),
        ("k.yaml", "name:\xa0a\nshelves: []", "line 1 has a no-break space"),
        ("k.yaml", "shelves:\n\t- max_weight: 1", "indent line 2 with spaces"),
        ("k.yaml", "```yaml\nname: a\n```", "delete the ``` on line 1"),
        ("k.json", '{\n"name": "a",\n}', "delete the comma that ends line 2"),
        ("k.json", '{\n// A kiln\n"name": "a"}', "delete the comment on line 2"),
        ("k.json", "\n", "the file is empty"),
        ("k.json", "[" * 100_000, "cannot be parsed"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_gets_one_line_that_names_the_file(tmp_path, name, text, message):
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(InputError) as caught:
        read_record(tmp_path / name, Kiln)
    (line,) = str(caught.value).splitlines()
    assert line.startswith(str(tmp_path / name))
    assert message in line
