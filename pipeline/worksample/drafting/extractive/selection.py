"""Of all that was read, the provisions that have one right answer, in groups the size of a blueprint."""

import re
from collections import Counter

from worksample.documents.quotes import find_quote
from worksample.drafting.extractive.provisions import Provision
from worksample.drafting.extractive.quantities import find_quantities
from worksample.drafting.extractive.sentences import is_amendment
from worksample.records.document import Document

FEWEST, MOST = 2, 12
"""Provisions in a blueprint. Each is one more wrong run in every task's certificate."""


def select(provisions: list[Provision], document: Document, blueprints: int) -> list[list[Provision]]:
    """At most so many groups, drawn evenly from the whole document."""
    amendments = " ".join(section.text for section in document.sections if is_amendment(section))
    shown = Counter((provision.section.id, clause) for provision in provisions for clause in provision.clauses)
    sound = [
        provision
        for provision in provisions
        if provision.clauses and provision.inside and provision.outside
        if all(shown[provision.section.id, clause] == 1 for clause in provision.clauses)
        if not (amendments and _is_amended(provision, amendments))
    ]
    chosen = [
        provision
        for provision in _spread(sound, blueprints * MOST)
        if all(find_quote(quote, [document]) for quote in provision.quotes)
    ]
    if len(chosen) < FEWEST:
        return []
    groups = -(-len(chosen) // MOST)
    return [chosen[n * len(chosen) // groups : (n + 1) * len(chosen) // groups] for n in range(groups)]


def _is_amended(provision: Provision, amendments: str) -> bool:
    """Whether an amendment names its figure, its section or its table."""
    if any(quantity in find_quantities(amendments) for _, quantity in provision.bounds):
        return True
    numbers = re.findall(r"^\W*(\d+(?:\.\d+)*)", provision.section.id)
    names = [rf"(?:sections?|clauses?|paragraphs?|§|and) {re.escape(number)}" for number in numbers]
    if provision.kind == "entry":
        names += re.findall(r"^Table \w+", provision.section.text, re.M)
    return any(re.search(rf"{name}(?!\.?\d)", amendments, re.I) for name in names)


def _spread(provisions: list[Provision], most: int) -> list[Provision]:
    count = min(most, len(provisions))
    return [provisions[n * len(provisions) // count] for n in range(count)]
