"""Comparisons in a sentence, read with their negations: "shall not exceed 9 inches" is at most 9 inches."""

import re
from dataclasses import dataclass, replace

from worksample.drafting.extractive.quantities import NUMBER, QUANTITY, Quantity, parse, plain
from worksample.drafting.extractive.sentences import Sentence, read_sentences
from worksample.records.document import Document
from worksample.records.reading import Comparator, NumericRule

_MORE = "(?:more|greater|higher|longer|later|older|warmer|wider|heavier|larger|faster|deeper) than"
_LESS = "(?:less|fewer|lower|shorter|earlier|sooner|colder|narrower|smaller) than"
_BEFORE: dict[Comparator, str] = {
    "<=": rf"(?:no|not|nor) {_MORE}|not (?:to )?exceed(?:ing)?|at most|up to|within|at or below"
    r"|limited to|capped at|(?:a )?maximum (?:\w+ )?of|less than or equal to",
    ">=": rf"(?:no|not|nor) {_LESS}|at least|at or above|(?:a )?minimum (?:\w+ )?of|equals? or exceeds?"
    r"|(?:greater|more) than or equal to",
    ">": rf"{_MORE}|exceed(?:s|ing)?|in excess of|above|over|beyond",
    "<": rf"{_LESS}|below|under",
}
_AFTER: dict[Comparator, str] = {
    ">=": r"or (?:more|greater|higher|longer|older|above|over)(?! than| often| frequently)",
    "<=": r"or (?:less|fewer|lower|shorter|below|under)(?! than| often| frequently)",
}
_OPPOSITE: dict[Comparator, Comparator] = {">": "<=", "<": ">=", ">=": "<", "<=": ">"}
_COMPARISON = re.compile(
    rf"\bbetween (?P<low>{QUANTITY}|{NUMBER}) and (?P<high>{QUANTITY})"
    rf"|\b(?P<before>{'|'.join(_BEFORE.values())}) (?P<figure>{QUANTITY})(?! (?:to |or |and )?[\d$]| or {NUMBER})"
    rf"|(?P<early>{QUANTITY}) (?P<after>{'|'.join(_AFTER.values())})\b",
    re.I,
)
_NEGATION = re.compile(r"\b(not|cannot|never|nor|neither)\b(?! (?:\w+ than|to exceed))|\bno\b(?! \w+ than)", re.I)
_PROHIBITION = re.compile(
    r"\b(?:(?:shall|must|may|will|can|do|does) ?(?:not|never)|^never|^no .*\b(?:shall|may|must))\b", re.I
)
CONDITION = re.compile(r"\b(if|when|whenever|where|unless|until|while|that|which|who|whose|because|but)\b", re.I)
_UNSAFE = re.compile(
    r"\b(ordinarily|normally|generally|typically|usually|ideally|approximately|reasonable efforts?|for example"
    r"|whichever|(?:lesser|greater) of|unless|substitut\w+|formerly|previously read|Pub\. L)\b",
    re.I,
)


@dataclass(frozen=True)
class Limit:
    comparator: Comparator
    quantity: Quantity
    words: str
    """The comparator as written, in lower case."""
    start: int
    """Where the comparison begins in the text."""
    figure: tuple[int, int]
    """The span of the quantity, with its metric twin."""
    prohibited: bool = False
    """Whether the text forbids the opposite, as in "must not run for more than"."""


def read_rules(document: Document) -> list[NumericRule]:
    """Every limit and trigger that the patterns read safely."""
    return [
        NumericRule(
            section=sentence.section.id,
            quote=sentence.text,
            quantity=plain(limit.quantity.value),
            unit=limit.quantity.unit,
            comparator=limit.comparator,
        )
        for sentence in read_sentences(document)
        if not sentence.alternative
        for limit in read_limits(sentence)
    ]


def in_context(sentence: Sentence) -> str:
    return f"{sentence.lead_in} {sentence.text}".lstrip()


def read_limits(sentence: Sentence) -> list[Limit]:
    """The sentence's own limits, with positions in `in_context(sentence)`."""
    text = in_context(sentence)
    if _UNSAFE.search(text):
        return []
    found = [limit for match in _COMPARISON.finditer(text, len(sentence.lead_in)) for limit in _as_written(match)]
    # In a PDF, a line or footnote number before a noun looks just like a count.
    real = [limit for limit in found if not (limit.quantity.counted and sentence.section.page)]
    return [meant for limit in real if (meant := _as_meant(limit, text))]


def _as_written(match: re.Match[str]) -> list[Limit]:
    if match["low"]:
        low, high = parse(match["low"]), parse(match["high"])
        if not low or not high or low.unit not in ("", high.unit) or low.value >= high.value:
            return []
        return [
            Limit(">=", replace(low, unit=high.unit), "between", match.start(), match.span("low")),
            Limit("<=", high, "between", match.start(), match.span("high")),
        ]
    group, words, table = ("figure", match["before"], _BEFORE) if match["before"] else ("early", match["after"], _AFTER)
    comparator = next(sign for sign, pattern in table.items() if re.fullmatch(pattern, words, re.I))
    quantity = parse(match[group])
    return [Limit(comparator, quantity, words.lower(), match.start(), match.span(group))] if quantity else []


def _as_meant(limit: Limit, text: str) -> Limit | None:
    """The limit with its context applied, or None where the context leaves it in doubt."""
    before, after = text[: limit.start], text[limit.figure[1] :]
    if re.search("later|earlier|sooner|within", limit.words) and re.match(r" (before|prior|ahead|in advance)", after):
        return None  # Counted backwards, "no later than" is a minimum.
    if limit.words == "not exceed":
        return None if before.endswith("need ") else replace(limit, prohibited=before.endswith("may "))
    clause = re.split(r"; |, (?=(?:the|an?|it|they|you) )", before)[-1]
    negations = _NEGATION.findall(clause)
    if not negations:
        doubtful = limit.comparator in "<>" and re.search(rf"\bnot? \w+ than {QUANTITY}.*\bor $", clause, re.I)
        return None if doubtful else limit
    if limit.words.startswith("nor "):
        return limit
    ban = _PROHIBITION.search(clause)
    if ban and len(negations) == 1 and limit.comparator in ("<", ">") and not CONDITION.search(clause, ban.end()):
        return replace(limit, comparator=_OPPOSITE[limit.comparator], prohibited=True)
    return None
