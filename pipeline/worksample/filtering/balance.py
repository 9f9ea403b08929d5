"""Whether one constant answer does well on a blueprint."""

from collections import Counter, defaultdict

from worksample.filtering.decisions import graded_calls
from worksample.records.base import digest, to_json
from worksample.records.blueprint import Blueprint
from worksample.records.task import Task

_FEWEST_TASKS = 5


class Balance:
    """Counts the results of one blueprint's tasks as they stream by."""

    def __init__(self) -> None:
        self._results: Counter[str] = Counter()
        self._choices: dict[str, Counter[str]] = defaultdict(Counter)

    def count(self, task: Task, blueprint: Blueprint) -> None:
        calls = list(graded_calls(task, blueprint))
        self._results[digest(sorted(digest(call) for call, _ in calls))] += 1
        for _, values in calls:
            for field, value, options in values:
                if len(options) > 1:
                    self._choices[field][to_json(value)] += 1

    def flag(self, max_share: float) -> str | None:
        tasks = self._results.total()
        if tasks < _FEWEST_TASKS:
            return None
        if _lopsided(self._results, max_share):
            alike = max(self._results.values())
            return f"a constant answer does well: {alike} of {tasks} tasks have the same writes and answer"
        # One varied choice is enough to defeat a constant answer. Others, such as a unit, may rightly never vary.
        if self._choices and all(_lopsided(counts, max_share) for counts in self._choices.values()):
            field, counts = max(sorted(self._choices.items()), key=lambda choice: len(choice[1]))
            value, times = max(sorted(counts.items()), key=lambda count: count[1])
            return f"a constant answer does well: {field} is {value} in {times} of {counts.total()} decisions"
        return None


def _lopsided(counts: Counter[str], max_share: float) -> bool:
    return max(counts.values()) > max_share * counts.total()
