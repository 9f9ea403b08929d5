import pytest

from support.paths import SHARED, needs_shared
from worksample.documents.reading import parse
from worksample.drafting.excerpts import Text
from worksample.drafting.occupations import read_occupations
from worksample.errors import InputError

RULE = "A claim is paid within 10 days, at the rate in section 77."


def manual(filler="Nothing of note happens here."):
    special = {
        1: ("Definitions", "A day is a working day."),
        40: ("Claims", RULE),
        77: ("Rates", "The rate is 4 percent."),
        150: ("Disputes", "Section 40 does not apply to a disputed claim."),
    }
    sections = [special.get(n, ("Other", f"{filler} " * 30)) for n in range(1, 201)]
    text = "".join(f"## {n} {title}\n\n{body}\n\n" for n, (title, body) in enumerate(sections, 1))
    return Text([parse("manual.md", text.encode())], limit=8_000)


def size(pieces):
    return sum(len(piece.text) for piece in pieces)


def test_a_long_manual_is_covered_once_and_no_request_exceeds_the_context():
    text = manual()
    assert [piece.position for part in text.parts() for piece in part] == list(range(200))
    assert all(set(part) <= set(text.with_context(part)) for part in text.parts())
    assert max(size(text.with_context(part)) for part in text.parts()) <= 8_000


def test_a_rule_keeps_its_definitions_references_and_exceptions():
    sections = {piece.section for piece in manual().around([RULE])}
    assert {"1 Definitions", "40 Claims", "77 Rates", "150 Disputes"} <= sections
    assert "100 Other" not in sections


def test_what_is_cited_does_not_change_with_other_sections():
    assert manual().cited_version([RULE]) == manual("Something else.").cited_version([RULE])
    assert manual().cited_version([RULE]) != manual().cited_version(["The rate is 4 percent."])


def test_a_changed_quote_still_leads_to_its_section():
    assert "40 Claims" in {piece.section for piece in manual().nearest([RULE.replace("10", "15")])}


def test_one_huge_section_is_split():
    text = Text([parse("rows.txt", b"word " * 20_000)], limit=8_000)
    assert max(map(size, text.parts())) <= 8_000


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("jobs.txt", "# wanted\r\nCargo surveyor\r\n\r\nPâtissier\r\ncargo surveyor\r\n".encode("utf-16")),
        ("jobs.CSV", "Our list;\n\nIndustry;Occupation\nShipping;Cargo surveyor\nFood;Pâtissier\n".encode("cp1252")),
        ("jobs.csv", "Cargo surveyor\nPâtissier\n".encode("utf-8-sig")),
        ("jobs.jsonl", '{"name": "Cargo surveyor"}\n\n{"occupation": "Pâtissier"}\n'.encode()),
    ],
)
def test_occupations_are_read_however_they_were_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert [job.name.lower() for job in read_occupations(tmp_path / name)] == ["cargo surveyor", "pâtissier"]


@pytest.mark.parametrize(
    ("content", "message"), [("", "no occupation"), ('{"name": "a"}\n{"x": 1}', r"jobs:2: no occ")]
)
def test_a_bad_list_of_occupations_names_the_line(tmp_path, content, message):
    (tmp_path / "jobs").write_text(content)
    with pytest.raises(InputError, match=message):
        read_occupations(tmp_path / "jobs")


@needs_shared
def test_occubenchs_scenario_pool_is_a_list_of_occupations():
    occupations = read_occupations(SHARED / "occubench" / "task_scenario_all_pool.jsonl")
    assert len(occupations) == 100 and len({occupation.industry for occupation in occupations}) == 10
