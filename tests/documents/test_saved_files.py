"""Files as people save them read the same as clean ones, or the reason names the cause."""

import pytest

from support.files import grid, pdf, read, saved, texts, workbook
from support.paths import SAMPLES
from worksample.documents.reading import find_files, parse, read_document
from worksample.errors import InputError

RATES = [["Town", "Grade", "Rate"], ["Zürich", "A", "12.5"], ["Málaga", "B", "1200.75"]]
CLEAN = "Town,Grade,Rate\nZürich,A,12.5\nMálaga,B,1200.75\n"
LOCKED = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<00><00>]"


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        "Town;Grade;Rate\nZürich;A;12,5\nMálaga;B;1.200,75\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Rates, by town\n\n" + CLEAN + ",,\nRates are per night.\n",
        CLEAN.replace("\n", ",,\n,,\n"),
        "```csv\n" + CLEAN + "```\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert grid(read("rates.CSV", content)) == RATES


def test_a_sheet_with_a_title_empty_rows_and_merged_cells():
    rows = [["Nightly rates"], [], ["Town", "Grade", "Rate"], ["Oslo", "A", 1], [None, "B", 2], [], ["Rome", "A", 3]]
    document = read("rates.xlsx", saved(workbook(rows, merged=["A1:C1", "A4:A5"])))
    assert grid(document) == [["Town", "Grade", "Rate"], ["Oslo", "A", "1"], ["Oslo", "B", "2"], ["Rome", "A", "3"]]
    assert document.sections[0].tables[0].caption == "Nightly rates"


@pytest.mark.parametrize("above", ["Place,Rate,Rate\nTown,Low,High", "Place Town,Rate,Rate \n,Low,High"])
def test_a_header_of_two_rows_is_one_header(above):
    assert grid(read("rates.csv", f"{above}\nOslo,1,2"))[0] == ["Place Town", "Rate Low", "Rate High"]


def test_a_first_row_of_words_is_not_taken_into_a_merged_header():
    rows = [["Role", "Role", "Duty"], ["Studio", "Potter", "Fires"], ["Shop", "Clerk", "Sells"]]
    assert grid(read("roles.xlsx", saved(workbook(rows, merged=["A1:B1"])))) == rows


def test_thousands_commas_are_not_taken_for_decimals():
    assert grid(read("rates.csv", 'Town,Cap\nOslo,"1,200"'))[1] == ["Oslo", "1,200"]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["k.xml", "k.html"])
def test_markup_is_read_whatever_encoding_it_declares(name, encoding):
    source = '<?xml version="1.0" encoding="UTF-8"?><p>Crème keeps 2 days.</p>'
    assert texts(read(name, source.encode(encoding))) == {"k": "Crème keeps 2 days."}


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.pdf", pdf([[], []]), "scanned"),
        ("a.pdf", pdf([["Vent the kiln."]], LOCKED), "encrypted"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "encrypted"),
        ("a.md", b"", "empty"),
        ("a.html", b" <!-- nothing --> ", "empty"),
        ("a.pdf", b"%PDF-1.4 and no more", "corrupt"),
        ("a.xlsx", b"PK\x03\x04", "corrupt"),
        ("a.xml", b"<a><b></a>", "corrupt: not well-formed XML"),
        ("a.md", b"---\ntitle: a: b\n---\nText", "corrupt: the front matter"),
        ("a.csv", b'a,b\n"c,d\ne,f', "corrupt: row 2 opens a quote"),
        ("a.csv", b"Town;Rate\nOslo;1,200", 'ambiguous: row 2: "1,200"'),
        ("a.xlsx", saved(workbook([["a", "b"], [1, "=A2*2"]])), "incomplete: the formula in Sheet!B2"),
        ("a.pptx", b"slides", "unknown type"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_skipped_file_has_its_reason(name, data, reason):
    assert parse(name, data).reason.startswith(reason)


def test_a_folder_gives_each_file_once_without_hidden_and_lock_files(tmp_path):
    for name in ("b.md", "Règles de sécurité/A B.MD", "~$b.docx", ".~lock.b.csv#", ".git/c.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Vent it.")
    files = find_files([tmp_path, tmp_path / "b.md"])
    assert [read_document(file).file for file in files] == ["A B.MD", "b.md"]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(InputError, match="gone: no such file"):
        find_files([tmp_path / "gone"])


def test_every_sample_is_read_and_marked_as_model_written():
    documents = [read_document(file) for file in find_files([SAMPLES])]
    assert documents
    assert all(document.model_written for document in documents)
