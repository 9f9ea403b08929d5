"""Fills in a task's row, stage by stage, so that a rejected task keeps all that was known of it."""

from collections.abc import Sequence

from worksample.documents.quotes import find_quote
from worksample.records.blueprint import Blueprint
from worksample.records.document import Document
from worksample.records.task import Call, Certificate, Task
from worksample.version import __version__
from worksample.worlds.cases import fill, instruction_template
from worksample.worlds.code import tools_of
from worksample.worlds.user import USER_KEY


def task_id(blueprint: Blueprint, level: int, seed: int) -> str:
    return f"{blueprint.id}-l{level}-s{seed}"


def blank(blueprint: Blueprint, level: int, seed: int) -> Task:
    return Task(
        id=task_id(blueprint, level, seed),
        blueprint=blueprint.id,
        industry=blueprint.industry,
        domain=blueprint.domain,
        scenario=blueprint.scenario,
        occupation=blueprint.occupation,
        archetype=blueprint.archetype,
        level=level,
        seed=seed,
        drafter=blueprint.drafter,
        documents=blueprint.sources,
        blueprint_version=blueprint.version,
        worksample_version=__version__,
    )


def presented(task: Task, blueprint: Blueprint) -> Task:
    """With what the agent sees, and what it is graded on."""
    tools = tools_of(blueprint, has_user=task.initial_state.get(USER_KEY) is not None)
    shown = {"name", "description", "parameters"}
    return task.replace(
        instruction=fill(instruction_template(blueprint, task.level), task.brief),
        tools=[{"type": "function", "function": tool.model_dump(include=shown)} for tool in tools],
        answer_schema=blueprint.answer_schema,
        criteria=blueprint.criteria,
    )


def explained(task: Task, blueprint: Blueprint, documents: Sequence[Document], certificate: Certificate) -> Task:
    """With the rules and features that decide it, their citations, and the plan."""
    rules = [rule for rule in blueprint.rules if rule.id in certificate.mistakes]
    features = [feature for feature in blueprint.features if feature.kind in certificate.mistakes]
    found = [(rule, find_quote(quote, documents)) for rule in rules for quote in rule.quotes]
    points = [rule.statement for rule in rules] + [feature.description for feature in features]
    plan = ["What decides this task:", *(f"- {point}" for point in points)]
    return task.replace(
        decisive_rules=[rule.id for rule in rules],
        features=[name for name in certificate.mistakes if name not in {rule.id for rule in rules}],
        citations=[citation.replace(rule=rule.id) for rule, citation in found if citation],
        plan="\n".join(
            [*plan, f"Tools that you will need, in order of first use: {', '.join(tools_used(task.reference_calls))}."]
        ),
    )


def tools_used(calls: Sequence[Call]) -> list[str]:
    return list(dict.fromkeys(call.tool for call in calls))
