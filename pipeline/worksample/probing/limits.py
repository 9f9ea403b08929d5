"""When an episode is cut short, and how much of a reply an agent is shown."""

from collections import Counter

from worksample.records.base import to_json
from worksample.records.episode import Conditions, Ending, Step
from worksample.records.task import Task

MAX_REPLY_CHARS = 50_000
MAX_REPEATS = 8
MAX_MALFORMED = 5
_STEPS_FOR_READING = 60
_STEPS_PER_REFERENCE_CALL = 4
_STEPS_WITHOUT_REFERENCE = 200


class Limits:
    def __init__(self, task: Task, conditions: Conditions) -> None:
        self._reference = len(task.reference_calls)
        work = _STEPS_FOR_READING + _STEPS_PER_REFERENCE_CALL * self._reference
        retries = 0 if conditions.faults == "E0" else conditions.fault_count * conditions.fault_duration
        self.steps = (work if self._reference else _STEPS_WITHOUT_REFERENCE) + retries
        self._taken = self._malformed = 0
        self._seen: set[int] = set()
        self._repeats: Counter[int] = Counter()

    def after(self, step: Step, shown: str) -> Ending | None:
        """The ending that this step brings about, if any."""
        self._taken += 1
        self._malformed = self._malformed + 1 if step.error_kind == "format" else 0
        if self._malformed >= MAX_MALFORMED:
            return "invalid_format"
        if self._count_repeat(step, shown) >= MAX_REPEATS and self._taken > self._reference:
            return "loop"
        return "step_limit" if self._taken >= self.steps else None

    def _count_repeat(self, step: Step, shown: str) -> int:
        """How often this call has had this reply since anything happened: a fault, a change or a new reply."""
        exchange = hash((step.tool, to_json(step.arguments), shown))
        if step.fault or step.changes or exchange not in self._seen:
            self._repeats.clear()
        self._seen.add(exchange)
        self._repeats[exchange] += 1
        return self._repeats[exchange]


def capped(text: str) -> str:
    """JSON text as it is, or else its beginning inside JSON that says so."""
    if len(text) <= MAX_REPLY_CHARS:
        return text
    note = f"This is the first {MAX_REPLY_CHARS} of {len(text)} characters. Ask for less at a time."
    return to_json({"truncated": note, "beginning": text[:MAX_REPLY_CHARS]})
