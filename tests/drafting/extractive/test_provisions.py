import pytest

from worksample.documents.reading import parse
from worksample.drafting.extractive import draft
from worksample.drafting.extractive.bands import values_in_bands
from worksample.drafting.extractive.tables import read_entries

LIMITS = "Bids must be opened within 8 days. A bid must not exceed $900. A lot must weigh at least 40 kg."


def statements(document):
    return [rule.statement for blueprint in draft(document)[0] for rule in blueprint.rules if rule.source != "house"]


def test_a_value_that_two_bands_claim_is_never_used():
    values = values_in_bands(["Fewer than 2 years", "2 to 12 years", "12+ years"])
    assert "2 years" in values["2 to 12 years"]
    assert "13 years" in values["12+ years"]
    assert "12 years" not in [value for band in values.values() for value in band]


def test_a_band_is_asked_for_by_values_inside_it(manual):
    table = "| Weight (kg) | Class | Fee |\n|-|-|-|\n| Up to 5 | Light | $4 |\n| Over 5 | Heavy | $9 |"
    light, heavy = read_entries(manual(table))
    assert "Weight (kg): 5; Fee: ____" in light.clauses
    assert heavy.clauses == ["Weight (kg): 6; Fee: ____", "Weight (kg): 8; Fee: ____"]
    assert (heavy.inside, heavy.outside) == ([9], [4])


def test_rows_that_share_a_key_are_left_out():
    document = parse("rates.csv", b"Town,Rate\nAsh,10\nAsh,12\nElm,14\nOak,16\n")
    assert statements(document) == ["Town: Elm; Rate: 14", "Town: Oak; Rate: 16"]


def test_a_long_table_gives_one_small_blueprint_from_end_to_end():
    rows = "".join(f"P{n},{n + 7}\n" for n in range(3000))
    found = statements(parse("parts.csv", f"Part,Price\n{rows}".encode()))
    assert len(found) == 12
    assert int(found[-1].split()[-1]) > 2500


@pytest.mark.parametrize(
    "amendment",
    [
        "## 9 Amendment\n\nThe cap of $900 no longer holds.",
        "## 9 Board decision\n\nFrom 1 May 2026 the cap on bids rises from $900 to $950.",
    ],
)
def test_a_figure_that_an_amendment_names_is_not_audited(manual, amendment):
    found = statements(manual(f"{LIMITS}\n\n{amendment}"))
    assert found == ["Bids must be opened within 8 days.", "A lot must weigh at least 40 kg."]


def test_a_section_that_an_amendment_cites_is_not_audited(manual):
    assert not statements(manual(f"{LIMITS}\n\n## 9 Amendment\n\nThe figures in section 4.1 are doubled."))


def test_days_are_not_audited_where_the_document_counts_them_its_own_way(manual):
    found = statements(manual(f'In this manual, "day" means a working day.\n\n{LIMITS}'))
    assert found == ["A bid must not exceed $900.", "A lot must weigh at least 40 kg."]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Be kind to visitors.", "no sentence sets a firm numeric limit"),
        ("A bid must not exceed $900, except in August.", "1 with an exception"),
        ("访客应当在三日内登记，并且遵守本手册的全部规定。" * 3, "only English"),
        ("| Role | Duty |\n|-|-|\n| Cook | Soup |\n| Porter | Doors |", "no table gives figures"),
    ],
)
def test_abstaining_says_why(manual, text, reason):
    blueprints, given = draft(manual(text))
    assert not blueprints
    assert reason in given
