"""All that can be ruled on before an episode is paid for, in one pass over the tasks."""

from collections import defaultdict
from dataclasses import dataclass

from worksample.filtering.balance import Balance
from worksample.filtering.duplicates import near_duplicates
from worksample.filtering.leaks import find_leak
from worksample.filtering.policy import Policy
from worksample.filtering.verdicts import REVISABLE, Ruling
from worksample.probing.sheets import Sheet
from worksample.records.base import digest
from worksample.records.dataset import TaskSet
from worksample.records.task import USABLE, Task


@dataclass(frozen=True)
class Screening:
    sheets: dict[str, Sheet]
    """A blank one for each task to probe."""
    rejected: dict[str, Ruling]
    flags: dict[str, str]
    """By blueprint."""


def screen(tasks: TaskSet, policy: Policy) -> Screening:
    rejected: dict[str, Ruling] = {}
    cases: dict[str, list[Sheet]] = defaultdict(list)
    balances: dict[str, Balance] = defaultdict(Balance)
    for task in tasks.tasks:
        blueprint = tasks.blueprints.get(task.blueprint)
        if ruling := _standing_rejection(task):
            rejected[task.id] = ruling
        elif blueprint and (leak := find_leak(task, blueprint)):
            rejected[task.id] = Ruling("leak", leak)
        else:
            case = digest(task.blueprint, task.initial_state, task.brief, task.imported)
            cases[case].append(Sheet(task.id, task.blueprint, task.level))
            if blueprint:
                balances[blueprint.id].count(task, blueprint)

    repeats = dict(near_duplicates((tasks.blueprints[name] for name in sorted(balances)), policy))
    sheets = {}
    for alike in cases.values():
        first, *copies = sorted(alike, key=lambda sheet: (sheet.level, sheet.task))
        rejected |= {copy.task: Ruling("duplicate", f"the same state and brief as {first.task}") for copy in copies}
        if first.blueprint in repeats:
            rejected[first.task] = Ruling("duplicate", repeats[first.blueprint])
        else:
            sheets[first.task] = first
    flags = {name: flag for name, balance in balances.items() if (flag := balance.flag(policy.max_constant_share))}
    return Screening(sheets, rejected, flags)


def _standing_rejection(task: Task) -> Ruling | None:
    """A refused certificate or a reviewer's rejection holds for every pool."""
    if task.certificate and task.certificate.reason:
        return Ruling(task.certificate.reason, task.evidence or task.certificate.evidence)
    if not task.certificate and not task.imported and task.verdict in USABLE:
        return Ruling("uncertified", "it has no certificate")
    revisable = task.verdict in REVISABLE and (task.certificate or task.imported)
    return None if revisable else Ruling(task.verdict, task.evidence)
