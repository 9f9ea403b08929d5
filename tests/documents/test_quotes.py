import json

import pytest

from support.files import read
from support.paths import SHARED, needs_shared
from worksample.documents.quotes import find_quote
from worksample.documents.reading import find_files, read_document

MANUAL = read(
    "kiln.md",
    """# Cooling
The potter’s ofﬁce signs **within 30 days** – unless unable to. Glaze keeps 1.5 years at -5 degrees.

Fines reach $2,500 or $3 million after forty-five days. Shelves sit 1½ inches or 4-6 cm apart (.9 m, $750K).
# Venting
Vent the long-term store.

| Clay | Hours |
|---|---|
| Red | 8 |
# 冷却
窑炉应当在三十五日内检查，罚款20万元。
""",
)


@pytest.mark.parametrize(
    ("quote", "section"),
    [
        ("the potter's office signs\n  within 30 days - unless", "Cooling"),
        ("signs **within 30 days**", "Cooling"),
        ("sit 1 1/2 inches", "Cooling"),
        ("$750K). Vent the long- term", "Cooling"),
        ("$750K). Venting Vent the", "Cooling"),
        ("Vent the long-term store", "Venting"),
        ("| Red | 8 |", "Venting"),
        ("在三十五日内检查,罚款", "冷却"),
    ],
)
def test_a_quote_is_found_where_it_starts_whatever_its_typography(quote, section):
    citation = find_quote(quote, [read("other.md", "Nothing."), MANUAL])
    assert (citation.file, citation.section, citation.quote) == ("kiln.md", section, quote)


@pytest.mark.parametrize(
    "quote", ["", " \n", ".", "**", "within 31 days", "signs after 30 days", "signs 30 days", "Glaze keeps 15 years"]
)
def test_an_empty_or_altered_quote_is_not_found(quote):
    assert find_quote(quote, [MANUAL]) is None


@pytest.mark.parametrize(
    "quote",
    [
        *["within 3", "0 days", "keeps 1", "5 years", "5 degrees", "reach $2", "500 or", "or $3", "after forty"],
        *["five days", "sit 1", "inches or 4", "9 m", "$750", "able to", "五日内", "应当在三十", "罚款20"],
    ],
)
def test_a_quote_may_not_cut_a_number_or_a_word(quote):
    assert find_quote(quote, [MANUAL]) is None


def test_a_changed_document_is_not_answered_from_the_cache():
    assert find_quote("Vent the long-term store", [MANUAL])
    assert not find_quote("Vent the long-term store", [MANUAL.replace(sections=MANUAL.sections[:1])])


@needs_shared
def test_every_real_document_is_read_and_holds_its_labelled_quotes():
    documents = {file.name: read_document(file) for file in find_files([SHARED / "documents"])}
    rules = [json.loads(line) for line in (SHARED / "document-rules.jsonl").read_text("utf-8").splitlines()]
    blueprint = json.loads((SHARED / "example-blueprint" / "blueprint.json").read_text("utf-8"))
    quotes = [quote for rule in blueprint["rules"] for quote in rule.get("quotes", [])]
    assert rules and quotes
    assert [rule for rule in rules if not find_quote(rule["quote"], [documents[rule["file"]]])] == []
    assert [quote for quote in quotes if not find_quote(quote, list(documents.values()))] == []
