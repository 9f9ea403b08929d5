import json
from collections import Counter
from functools import cache

import pytest

from support.paths import SAMPLES, SHARED, needs_shared
from worksample.certifying.certificate import make_task
from worksample.documents.reading import find_files, parse, read_document
from worksample.documents.search import Library
from worksample.drafting.extractive import draft

DOCUMENT = parse(
    "ferry.md",
    b"""# Ferry manual

## 1 Reports

A fault must be logged within 7 business days. A claim must be answered within 23 days.
A spill must be reported within 3 hours.

## 2 Loads

A van must not exceed 3,700 kg.

## 3 Fares

| Route | Fare ($) |
|-|-|
| Harbour | 11 |
| Island | 17 |
| Point | 29 |
""",
)
LIMITS, TABLES = draft(DOCUMENT)[0]


@cache
def tasks(level, name="limits"):
    blueprint, seeds = (LIMITS, 4) if name == "limits" else (TABLES, 1)
    return [make_task(blueprint, [DOCUMENT], level, seed) for seed in range(seeds)]


def findings(task):
    return {call.arguments["record_id"]: call.arguments for call in task.reference_calls if "finding" in call.arguments}


@pytest.mark.parametrize("name", ["limits", "tables"])
@pytest.mark.parametrize("level", [1, 2, 3])
def test_every_level_certifies_and_needs_the_document(level, name):
    for task in tasks(level, name):
        assert task.certificate.certified, task.evidence
        assert not task.certificate.independent
        assert any(rule.startswith("provision") for rule in task.decisive_rules)
        assert {"compliant", "breach"} <= {finding["finding"] for finding in findings(task).values()}


def test_every_rule_has_a_mistake_that_fails_some_task():
    decisive = {rule for level in (1, 2, 3) for task in tasks(level) for rule in task.decisive_rules}
    assert decisive == {rule.id for rule in LIMITS.rules}
    assert "entries" in {rule for level in (1, 2, 3) for rule in tasks(level, "tables")[0].decisive_rules}


def test_no_constant_finding_does_well():
    given = Counter(f["finding"] for level in (1, 2, 3) for task in tasks(level) for f in findings(task).values())
    assert set(given) == {"compliant", "breach", "not_yet_due", "escalated"}
    assert max(given.values()) < 0.6 * given.total()


def test_findings_follow_the_documents_figure():
    vans = [
        (record["observation"]["measured"], findings(task)[key])
        for task in tasks(1) + tasks(2)
        for key, record in task.initial_state["records"].items()
        if key in findings(task) and "van" in record["clause"] and record["observation"]
    ]
    assert {weight > 3700 for weight, _ in vans} == {True, False}
    assert all(finding.get("required") == (3700 if weight > 3700 else None) for weight, finding in vans)


def test_a_record_cites_a_readable_section_and_shows_no_figure():
    task = tasks(3)[0]
    for record in task.initial_state["records"].values():
        assert record["clause"].split("____")[0] in Library([DOCUMENT]).read(record["section"])["text"]
        assert not any(map(str.isdigit, record["clause"]))
    assert "3700" not in task.instruction + json.dumps(task.tools)


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("*.md")), ids=lambda path: path.stem)
def test_every_sample_manual_gives_blueprints(path):
    blueprints, reason = draft(read_document(path))
    assert 1 <= len(blueprints) <= 3, reason


@needs_shared
def test_real_documents_give_certified_tasks_or_a_reason():
    certified = 0
    for document in map(read_document, find_files([SHARED / "documents"])):
        blueprints, reason = draft(document)
        assert bool(blueprints) != bool(reason)
        certified += bool(blueprints) and make_task(blueprints[0], [document], 1, 0).certificate.certified
    assert certified >= 9
