import pytest

from support.files import read
from worksample.documents.search import Library
from worksample.records.base import to_json

KILN = read(
    "kiln.md",
    """# Kiln manual
## 3 Firing
### 3.2 Cooling, and venting
Kilns are cooled for 12 hours.

3.2.1 Doors stay shut.
### 3.20 Glazes
A glaze is refused if:

- it is older than a year
- it contains lead
## § 250.5 Fees.
The fee for a kiln is $1,200.
## Scope
Kilns.
""",
)
CHINESE = read("窑.md", "# Scope\n范围。\n\n第一条 窑炉应当冷却两小时。\n\n第二条 釉料不得含铅，违者罚款。")
RATES = read("rates.csv", "Town,Rate\n" + "".join(f"Town{n} by the sea,{n + 7000}\n" for n in range(2000)))
LIBRARY = Library([KILN, CHINESE, RATES])


@pytest.mark.parametrize(
    ("query", "section"),
    [("how long to cool a kiln", "3.2 Cooling, and venting"), ("1200", "§ 250.5 Fees."), ("含铅罚款多少", "第二条")],
)
def test_the_best_section_comes_first(query, section):
    assert LIBRARY.search(query)["hits"][0]["section"] == section


def test_a_list_item_comes_with_its_lead_in():
    assert LIBRARY.search("lead")["hits"][0]["passage"] == "A glaze is refused if:\n- it contains lead"


def test_a_hit_in_a_big_table_shows_the_header_and_the_row_and_where_to_read_on():
    hit = LIBRARY.search("rate of Town1900")["hits"][0]
    assert hit["passage"] == "| Town | Rate |\n| Town1900 by the sea | 8900 |"
    assert "Town1900 " in LIBRARY.read(hit["read"])["text"]


def test_a_query_that_matches_everything_gets_a_short_reply_that_says_so():
    reply = LIBRARY.search("sea")
    assert len(to_json(reply)) < 2500
    assert reply["hits"][0]["more_matches"] > 1900


@pytest.mark.parametrize("query", ["", "zebra"])
def test_no_match_lists_the_files(query):
    assert LIBRARY.search(query)["files"] == ["kiln.md", "窑.md", "rates.csv"]


@pytest.mark.parametrize(
    "name",
    [
        *["3.2 Cooling, and venting", "3.2 cooling and VENTING", "3.2", "Section 3.2", "§ 3.2(b)", "3.2.1"],
        *["kiln.md: 3.2", "kiln#3.2", "3.2 in kiln.md", "Cooling"],
    ],
)
def test_a_section_is_found_by_a_loose_name(name):
    assert LIBRARY.read(name)["section"] == "3.2 Cooling, and venting"


def test_a_heading_or_a_file_lists_what_is_under_it():
    assert Library([KILN]).read("3")["subsections"] == ["3.2 Cooling, and venting", "3.20 Glazes"]
    assert LIBRARY.read("kiln.md")["subsections"] == ["kiln.md: Kiln manual"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Scope", 'several sections. Try "kiln.md: Scope"; "窑.md: Scope"'),
        ("3.20 Glasses", 'not a section. Try "kiln.md: 3.20 Glazes"'),
        ("", 'not a section. Try "kiln.md"'),
        ("250.5 (part 2)", "its last is part 1"),
    ],
)
def test_an_unknown_section_gets_suggestions(name, message):
    with pytest.raises(ValueError, match=message):
        LIBRARY.read(name)


def test_a_long_table_comes_whole_in_short_parts_that_each_have_the_header():
    reply, rows = {"next": "rates.csv: rates"}, []
    while "next" in reply:
        reply = LIBRARY.read(reply["next"])
        header, *lines = reply["text"].split("\n")
        assert header == "| Town | Rate |"
        assert len(reply["text"]) < 9000
        rows += lines
    assert rows == RATES.sections[0].text.split("\n")[1:]


def test_a_table_file_is_read_by_its_bare_name():
    assert LIBRARY.read("rates")["text"].startswith("| Town | Rate |")


def test_one_endless_paragraph_also_comes_in_parts():
    reply = Library([read("k.md", "窑" * 20_000)]).read("k")
    assert reply["part"] == "1 of 3"
