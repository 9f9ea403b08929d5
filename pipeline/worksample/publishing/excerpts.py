"""The documents, cut down to fit an instruction, for formats that have no reference tools."""

from worksample.documents.quotes import find_quote
from worksample.records.document import Document
from worksample.records.task import Bundle

BUDGET_CHARS = 60_000


def excerpts(bundle: Bundle) -> list[Document]:
    """Whole if they fit. Otherwise every section that a rule cites, then the nearest others while there is room."""
    cited = _cited(bundle)
    ranked = sorted(
        (distance, number, index)
        for number, document in enumerate(bundle.documents)
        for index, distance in enumerate(_distances(document, cited))
    )
    chosen, chars = set(), 0
    for distance, number, index in ranked:
        chars += len(bundle.documents[number].sections[index].text)
        # A quote is cited where it starts and may run on, so direct neighbours go in whatever they cost.
        if distance > 1 and chars > BUDGET_CHARS:
            break
        chosen.add((number, index))
    return [
        document.replace(sections=[s for index, s in enumerate(document.sections) if (number, index) in chosen])
        for number, document in enumerate(bundle.documents)
    ]


def _cited(bundle: Bundle) -> set[tuple[str, str]]:
    rules = bundle.blueprint.rules if bundle.blueprint else []
    found = (find_quote(quote, bundle.documents) for rule in rules for quote in rule.quotes)
    return {(citation.file, citation.section) for citation in (*bundle.task.citations, *found) if citation}


def _distances(document: Document, cited: set[tuple[str, str]]) -> list[int]:
    anchors = [index for index, section in enumerate(document.sections) if (document.file, section.id) in cited]
    count = len(document.sections)
    return [min((abs(index - anchor) for anchor in anchors), default=index + 2) for index in range(count)]
