"""Certifies sample tasks of a draft, and looks across them for what no single certificate can see."""

from collections.abc import Iterator, Sequence

from worksample.branches import together
from worksample.drafting.draft import Draft, Setback, Update
from worksample.drafting.team import Team
from worksample.records.base import digest
from worksample.records.blueprint import Design
from worksample.records.task import Task

SEEDS = 6
"""For each level. They do not follow --seed, so another seed costs no model call."""


async def certify_samples(team: Team, draft: Draft) -> Update:
    blueprint, documents = draft.blueprint, draft.text.documents
    wanted = [(level + 1, seed) for level in range(blueprint.levels) for seed in range(SEEDS)]
    tasks = await together(*(team.make_task(blueprint, documents, level, seed) for level, seed in wanted))
    return {"samples": tuple(tasks), "setback": _failure(tasks) or _shortfall(draft.design, tasks)}


def certified(tasks: Sequence[Task]) -> list[Task]:
    return [task for task in tasks if task.certificate and task.certificate.certified]


def _failure(tasks: Sequence[Task]) -> Setback | None:
    failed = [task for task in tasks if task.certificate and not task.certificate.certified]
    failed = [task for task in failed if not _is_dud(task) or _mostly_duds(tasks, task.level)]
    if not failed:
        return None
    kinds = {(task.verdict, task.level): task for task in reversed(failed)}
    examples = [f"- {task.id}, {task.verdict}: {task.evidence}" for task in reversed(kinds.values())]
    evidence = "\n".join([f"{len(failed)} of {len(tasks)} sample tasks failed their certificate.", *examples])
    return Setback(evidence, headline=failed[0].evidence.splitlines()[0], task=failed[0])


def _is_dud(task: Task) -> bool:
    """A sound case in which no rule happens to decide. It is rejected, but a few are not worth a repair."""
    return task.verdict == "ungrounded" and bool(task.reference_calls)


def _mostly_duds(tasks: Sequence[Task], level: int) -> bool:
    return sum(_is_dud(task) for task in tasks if task.level == level) > SEEDS / 2


def _shortfall(design: Design, tasks: Sequence[Task]) -> Setback | None:
    problems = " ".join(_shortfalls(design, tasks))
    return Setback(problems, headline=problems) if problems else None


def _shortfalls(design: Design, tasks: Sequence[Task]) -> Iterator[str]:
    for feature in design.features:
        if not any(feature.kind in task.features for task in tasks):
            yield f"The feature {feature.kind} decides no task: its careless solution passes, or stops at an error."
    answers = {
        digest({name: value for name, value in task.reference_answer.items() if name not in design.answer_free_text})
        for task in tasks
        if task.level == design.levels and task.reference_answer
    }
    if len(answers) == 1:
        yield f"Every case of level {design.levels} has the same answer, so a constant answer would do well."
