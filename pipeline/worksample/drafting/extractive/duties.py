"""Which limits are plain duties, so that an observation alone decides whether they were met."""

import operator
import re
from collections import Counter
from decimal import Decimal

from worksample.drafting.extractive.limits import CONDITION, Limit, in_context, read_limits
from worksample.drafting.extractive.provisions import BLANK, Provision
from worksample.drafting.extractive.quantities import Quantity, find_quantities, last_place
from worksample.drafting.extractive.sentences import Sentence, read_sentences
from worksample.records.document import Document

_LONGEST_CLAUSE = 450
_HOLDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CLOCKS = re.compile(r"(?:calendar |consecutive |elapsed )?(minutes|hours|days|weeks)|(?:business|working) days")
_ORDERS = (
    "acknowledge|allow|complete|file|hold|keep|leave|log|maintain|notify|pay|record|report|respond|retain"
    "|return|review|send|store|submit|wait"
)
# An order's verb is told from a noun ("Report forms") by the small word that follows it.
_DUTY = re.compile(
    rf"\b(?:shall|must|will|(?:is|are) required to|ha(?:s|ve) to)\b"
    rf"|^(?:do not|never|(?:{_ORDERS})(?= (?:the|an?|all|any|each|every|your|to|at|within) ))\b",
    re.I,
)
_PERMISSION = re.compile(r"\b(may|can|cannot)\b", re.I)
_CAP = re.compile(r"up to|at most|not? more than|not to exceed|a maximum of")
_EXCEPTION = re.compile(
    r"\b(except\w*|exempt\w*|however|provided(?:,| that)|alternative\w*|waive\w*|instead|in lieu|extension of time"
    r"|be extended|may extend|not apply|notwithstanding|otherwise)\b|[;,] or\b",
    re.I,
)
_DANGLING = re.compile(
    r"^(it|its|they|their|this|these|those|such|that|he|she)\b|^(?!if|when|where)[^,]*, (it|they)\b|\b(we|us|do so)\b",
    re.I,
)
# Just before a comparison, these make it say which things are meant: "refunds of at least", "an order made within".
_SCOPE = re.compile(
    r"(\b\w+[^s\W]s of|\b(with|having|on|in|every)"
    r"|\b(?!(be|been|and|not|remain|stay|\w+ly) )\w+ (\w+[^e]ed|made|sent|given|taken|held|kept|paid|drawn|found)"
    r"|[^s\W]s \w+ing) $",
    re.I,
)
_STATE = re.compile(r"\b(?:be|remain|stay|kept|held|stored|maintained)\s$", re.I)


def read_duties(document: Document) -> tuple[list[Provision], Counter[str]]:
    """The duties, and how many sentences with a limit were left for each reason."""
    duties, left = [], Counter[str]()
    for sentence in read_sentences(document):
        if limits := read_limits(sentence):
            if doubt := _doubt_about_sentence(sentence, limits) or _doubt_about_duty(in_context(sentence), limits[0]):
                left[doubt] += 1
            else:
                duties.append(_provision(sentence, limits))
    return [duty for duty in duties if duty.inside and duty.outside], left


def _doubt_about_sentence(sentence: Sentence, limits: list[Limit]) -> str | None:
    text = in_context(sentence)
    if sentence.alternative:
        return "in a list of alternatives or conditions"
    if _EXCEPTION.search(text) or _EXCEPTION.search(sentence.following):
        return "with an exception"
    if not _is_one_range(limits) or find_quantities(_blanked(text, limits)):
        return "with several quantities"
    if any(re.search(rf"(?<![\w.]){limit.quantity.value}[- ]?[a-z%°]", sentence.section.id) for limit in limits):
        return "with the figure in the heading"
    whole = re.match(r"[A-Z].*(\.|;|[;,] and)$", text) and len(text) <= _LONGEST_CLAUSE
    if not whole or _DANGLING.search(text):
        return "not clear out of context"
    return None


def _doubt_about_duty(text: str, limit: Limit) -> str | None:
    before = text[: limit.start]
    if not re.search(r"\w", before):
        return None if _opens_a_duty(text, limit) else "stating a trigger or a fact"
    may_cap = _CAP.fullmatch(limit.words) or limit.prohibited
    # After "must", "up to" bounds what is owed, and more is no breach.
    duties = [] if limit.words == "up to" else _DUTY.finditer(text)
    modals = [
        modal for modal in (*duties, *(_PERMISSION.finditer(text) if may_cap else [])) if modal.start() < limit.start
    ]
    if not modals:
        stated = limit.words in ("limited to", "capped at") and not CONDITION.search(before)
        return None if stated else "stating a trigger or a fact"
    last = max(modals, key=re.Match.end)
    between = before[last.end() :]
    if CONDITION.search(between) or _SCOPE.search(between) or (not may_cap and _PERMISSION.search(between)):
        return "with the number in a condition"
    if CONDITION.search(before.rpartition(",")[2] if "," in before[: last.start()] else ""):
        return "with the number in a condition"
    open_ended = limit.comparator in ("<", ">") or limit.words.startswith("or ")
    placed = limit.words == "within" and not limit.quantity.unit.endswith(("utes", "hours", "days", "weeks", "months"))
    if (open_ended or placed) and not _STATE.search(between):
        return "stating a trigger or a fact"
    return None


def _opens_a_duty(text: str, limit: Limit) -> bool:
    """As in "Within 5 days of a spill, the owner shall" and "No more than 3 pallets may"."""
    return bool(_DUTY.search(text) or (limit.words == "no more than" and _PERMISSION.search(text))) and bool(
        re.match("within|at least|not? ", limit.words)
    )


def _is_one_range(limits: list[Limit]) -> bool:
    if len(limits) != 2:
        return len(limits) == 1
    low, high = sorted(limits, key=lambda limit: limit.quantity.value)
    joined = limits[1].words.startswith(("nor ", "between"))
    return joined and (low.comparator, high.comparator) == (">=", "<=") and low.quantity.unit == high.quantity.unit


def _blanked(text: str, limits: list[Limit]) -> str:
    for limit in reversed(limits):
        text = text[: limit.figure[0]] + BLANK + text[limit.figure[1] :]
    return text


def _provision(sentence: Sentence, limits: list[Limit]) -> Provision:
    text, first = in_context(sentence), limits[0]
    clock = _clock(first, text)
    values = [value for limit in limits for value in _around(limit.quantity)]
    if first.words == "between":  # Whether the ends belong to such a range is for the document to say.
        values = [value for value in values if all(value != limit.quantity.value for limit in limits)]
    values.sort(key=lambda value: min(abs(value - limit.quantity.value) for limit in limits))
    inside = [v for v in values if all(_HOLDS[limit.comparator](v, limit.quantity.value) for limit in limits)]
    return Provision(
        kind="deadline" if clock else "measure",
        section=sentence.section,
        statement=text,
        quotes=[quote for quote in (sentence.lead_in, sentence.text) if quote],
        clauses=[_blanked(text, limits)],
        unit=clock or first.quantity.unit,
        bounds=[(limit.comparator, limit.quantity) for limit in limits],
        inside=inside,
        outside=[value for value in values if value not in inside],
    )


def _clock(limit: Limit, text: str) -> str | None:
    """The unit in which a deadline runs, if two dates can show it. Not every date can be the end of a month."""
    timed = re.fullmatch("within|not? later than", limit.words) and limit.quantity.value % 1 == 0
    anchored = re.search(r"\b(end|close|start) of (\w+ ){0,2}(week|month|quarter|year)\b", text)
    unit = _CLOCKS.fullmatch(limit.quantity.unit)
    return (unit[1] or "business days") if unit and timed and not anchored else None


def _around(limit: Quantity) -> list[Decimal]:
    """Plausible observations on, beside and well clear of a limit."""
    whole = limit.counted or limit.unit.endswith(("days", "weeks", "minutes", "months")) or abs(limit.value) >= 10
    step = last_place(limit.value) if whole else min(last_place(limit.value), Decimal("0.1"))
    stride = max(step, (abs(limit.value) / 10).quantize(step))
    values = {limit.value + sign * gap for sign in (1, -1) for gap in (0, step, 2 * stride, 3 * stride, 5 * stride)}
    signed = re.match("°|degree", limit.unit) or limit.value < 0
    lowest = 0 if limit.value <= step else step
    capped = limit.unit == "percent" and limit.value < 100
    return sorted(value for value in values if (signed or value >= lowest) and not (capped and value > 100))
