import pytest

from worksample.drafting.extractive import read_rules
from worksample.drafting.extractive.duties import read_duties
from worksample.records.document import Document, Section

DUTIES = {
    "Racks shall be not less than 7 inches apart, nor more than 16 inches.": [(">=", 7), ("<=", 16)],
    "Racks shall not be less than 7 inches nor more than 16 inches apart.": [(">=", 7), ("<=", 16)],
    "No baker shall run the mixer:\n\n(1) More than 4 hours in a day.": [("<=", 4)],
    "A kiln must not be left alone for more than 25 minutes.": [("<=", 25)],
    "Do not load more than 12 crates.": [("<=", 12)],
    "Report the spill within 3 hours.": [("<=", 3)],
    "The owner must reply within thirty-five (35) days.": [("<=", 35)],
    "The owner must reply within one hundred and twenty days.": [("<=", 120)],
    "Within 6 days of a spill, the owner shall file a report.": [("<=", 6)],
    "A grant must not exceed $250K.": [("<=", 250_000)],
    "A grant must not exceed $1.5 million.": [("<=", 1_500_000)],
    "Moisture must not exceed 12.5 per centum.": [("<=", 12.5)],
    "Fish must be kept below −18 °C.": [("<", -18)],
    "Humidity must stay between 35 and 55 percent.": [(">=", 35), ("<=", 55)],
    "A member may borrow up to 8 books.": [("<=", 8)],
}
TRIGGERS = {
    "A ramp is required at a step of 14 inches or more.": (">=", 14, "inches"),
    "A shoring plan is needed when the cut equals or exceeds 6 feet.": (">=", 6, "feet"),
    "If a refund is over $400, a manager must sign.": (">", 400, "USD"),
    "A manager must sign refunds of at least $400.": (">=", 400, "USD"),
    "The desk must honour a cancellation made at least 2 days ahead.": (">=", 2, "days"),
    "The desk must flag a parcel that weighs at least 30 kg.": (">=", 30, "kg"),
    "The warden must inspect wells within 50 feet of a tank.": ("<=", 50, "feet"),
}
NO_RULE = [
    "Milk must be discarded unless it is:\n\n(i) used within 36 hours.",
    "The fine must be at least 15% or 40 dollars, whichever is greater.",
    "The desk will ordinarily reply within 12 days.",
    "The desk must reply within 4 to 6 days.",
    "The desk must reply within 4-6 days.",
    "A climber must keep at least one foot-strap fastened.",
    "A climber must keep at least one hand on the rail.",
    "A gap must not be over -inch wide.",
    "A gap must not exceed 1 1/2 inches.",
    "A gap must not exceed 6 inches (16.5 cm).",
    "The owner must reply within thirty (40) days.",
    "Fuel must not be stored within 20 feet of a door.",
    "A code need not exceed 6 digits.",
    "Filters must be changed every 2 months or more often.",
    "A serial must not exceed 123456789012345678901234567890123 units.",
    "Notice must be given no later than 9 days before the sale.",
    "The owner must either:\n\n(a) pay within 9 days; or\n\n(b) return the goods.",
    "## Revision history\n\nThe owner must reply within 15 days.",
    "## Amendments\n\nThe earlier text said that the owner must reply within 15 days.",
    "## Model forms\n\nYou must tell the bank within 15 days.",
]
NO_DUTY = [
    "A shelf must be at least 9 inches deep and hold 40 pounds.",
    "The owner must reply within 15 days. However, the board may allow longer.",
    "The owner must reply within 15 days, except in August.",
    "It must be filed within 15 days.",
    "After the hearing, it must be filed within 15 days.",
    "A tenant may appeal within 15 days.",
    "The insurer must pay up to $900.",
    "## The 15-day rule\n\nThe owner must reply within 15 days.",
]


def duties(document):
    return read_duties(document)[0]


@pytest.mark.parametrize("text", DUTIES)
def test_a_plain_duty_is_read_with_its_compliant_side(manual, text):
    [duty] = duties(manual(text))
    assert [(sign, float(quantity.value)) for sign, quantity in duty.bounds] == DUTIES[text]
    assert [(rule.comparator, rule.quantity) for rule in read_rules(manual(text))] == DUTIES[text]


@pytest.mark.parametrize("text", TRIGGERS)
def test_a_trigger_is_listed_but_never_audited(manual, text):
    assert [(rule.comparator, rule.quantity, rule.unit) for rule in read_rules(manual(text))] == [TRIGGERS[text]]
    assert not duties(manual(text))


@pytest.mark.parametrize("text", NO_RULE)
def test_soft_damaged_and_dead_text_gives_no_rule(manual, text):
    assert not read_rules(manual(text))
    assert not duties(manual(text))


@pytest.mark.parametrize("text", NO_DUTY)
def test_a_limit_that_needs_its_context_is_left_with_a_reason(manual, text):
    found, left = read_duties(manual(text))
    assert not found
    assert left.total() == 1


def test_a_line_number_in_a_pdf_is_not_a_count():
    page = Section(id="Page 3", page=3, text="A nurse may visit up to 418 patients at home.")
    assert not read_rules(Document(file="guide.pdf", sha256="0", title="Guide", sections=[page]))


def test_kinds_of_day_are_different_deadlines(manual):
    found = duties(manual("Bids must be opened within 8 business days. Awards must be made within 8 calendar days."))
    assert [(duty.kind, duty.unit) for duty in found] == [("deadline", "business days"), ("deadline", "days")]


def test_the_clause_hides_the_figure_its_unit_and_its_metric_twin(manual):
    [duty] = duties(manual("An aisle shall be at least 44 inches (112 cm) wide."))
    assert duty.clauses == ["An aisle shall be at least ____ wide."]
    assert (duty.inside[0], duty.outside[0]) == (44, 43)


def test_the_ends_of_a_between_range_are_never_observed(manual):
    [duty] = duties(manual("Humidity must stay between 35 and 55 percent."))
    assert not {35, 55} & {*duty.inside, *duty.outside}


def test_a_period_from_the_end_of_a_month_is_observed_in_days_not_dates(manual):
    [duty] = duties(manual("Rent must be paid within 9 days after the end of each month."))
    assert (duty.kind, duty.unit) == ("measure", "days")
