"""Of all that was read, the provisions that have one right answer, in groups the size of a blueprint."""

import re
from collections import Counter
from functools import lru_cache

from worksample.documents.quotes import find_quote
from worksample.drafting.extractive.provisions import Provision, spread
from worksample.drafting.extractive.quantities import Quantity, find_quantities
from worksample.drafting.extractive.sentences import is_amendment
from worksample.records.document import Document

FEWEST, MOST = 2, 12
"""Provisions in a blueprint. Each is one more wrong run in every task's certificate."""

_DATED = re.compile(r"\b(effect(ive)?|on or after|from|as of|beginning|starting)\b.{0,40}\b(19|20)\d\d\b", re.I)
_CHANGED = re.compile(
    r"\b((is|are) (raised|reduced|increased|lowered|shortened|extended|changed|replaced|amended)"
    r"|rises|falls|becomes|instead of|in place of|rather than)\b",
    re.I,
)
_OWN_DAYS = re.compile(
    r"(\b(a|all) |[\"“])days?\W{1,3}(means?|is|are) (an? )?(business|working) day"
    r"|(business|working) days?\W{1,3}(means?|is|are|includes?) (Monday (to|through) Saturday|Saturday|Sunday|Tuesday)",
    re.I,
)


def select(provisions: list[Provision], document: Document, blueprints: int) -> list[list[Provision]]:
    """At most so many groups, drawn evenly from the whole document."""
    amendments = _amendments(document)
    # The audit's calendar would contradict a document that counts days in its own way.
    own_days = any(_OWN_DAYS.search(section.text) for section in document.sections)
    shown = Counter((provision.section.id, clause) for provision in provisions for clause in provision.clauses)
    sound = [
        provision
        for provision in provisions
        if provision.clauses and provision.inside and provision.outside
        if all(shown[provision.section.id, clause] == 1 for clause in provision.clauses)
        if not (own_days and provision.kind == "deadline" and provision.unit.endswith("days"))
        if not (amendments and _is_amended(provision, amendments))
    ]
    chosen = [
        provision
        for provision in spread(sound, blueprints * MOST)
        if all(find_quote(quote, [document]) for quote in provision.quotes)
    ]
    if len(chosen) < FEWEST:
        return []
    groups = -(-len(chosen) // MOST)
    return [chosen[n * len(chosen) // groups : (n + 1) * len(chosen) // groups] for n in range(groups)]


def _amendments(document: Document) -> str:
    """The sections headed as amendments, and any paragraph that changes something from a date."""
    return " ".join(
        line
        for section in document.sections
        for whole in [is_amendment(section)]
        for line in section.text.splitlines()
        if whole or (_CHANGED.search(line) and _DATED.search(line))
    )


@lru_cache(maxsize=1)
def _figures(amendments: str) -> set[Quantity | None]:
    return set(find_quantities(amendments))


@lru_cache(maxsize=1)
def _sections(amendments: str) -> set[str]:
    return set(re.findall(r"(?:sections?|clauses?|paragraphs?|§|and) (\d+(?:\.\d+)*)", amendments, re.I))


@lru_cache(maxsize=16)
def _names_table(amendments: str, table: str) -> bool:
    return re.search(rf"{table}(?!\.?\d)", amendments, re.I) is not None


def _is_amended(provision: Provision, amendments: str) -> bool:
    """Whether an amendment names its figure, its section or its table."""
    if any(quantity in _figures(amendments) for _, quantity in provision.bounds):
        return True
    if _sections(amendments).intersection(re.findall(r"^\W*(\d+(?:\.\d+)*)", provision.section.id)):
        return True
    tables = re.findall(r"^Table \w+", provision.section.text, re.M) if provision.kind == "entry" else []
    return any(_names_table(amendments, table) for table in tables)
