"""A leak is a computed value or a decision that the agent is shown. Naming the targets is not one.

Shown means added to this task's instruction or brief: the blueprint's fixed text states rules and options, and
what the solution itself reads from the brief is an input. Whatever the state holds is a fact, not a result.
"""

import re
from collections import Counter
from collections.abc import Iterator

from worksample.filtering.decisions import Value, graded_calls
from worksample.records.base import Json, JsonObject
from worksample.records.blueprint import Blueprint
from worksample.records.task import Task

_TOKEN = re.compile(r"[a-z0-9]+(?:(?:[-_./:]|(?<=\d),(?=\d{3}\b))[a-z0-9]+)*|[^\W_a-z0-9]")
"""An id, a date or an amount is one token, so that the 14 in "L-14" is not taken for a fee of 14."""
_NUMBER = re.compile(r"\d{1,3}(,\d{3})+(\.\d+)?|\d+(\.\d+)?")
_BRIEF_READ = re.compile(r"""brief\s*(?:\[|\.get\()\s*["']([^"']+)["']""")


def find_leak(task: Task, blueprint: Blueprint) -> str | None:
    """The evidence, if the task gives a result away."""
    inputs = set(_BRIEF_READ.findall(blueprint.code.solution))
    extras = {key: value for key, value in task.brief.items() if key not in inputs}
    given = {token for key in inputs for token in _tokens(task.brief.get(key))}
    shown = (_added_to_instruction(task, blueprint) | set(_tokens(extras))) - given
    if not shown and not extras:
        return None
    facts = set(_tokens(task.initial_state))
    for _, values in graded_calls(task, blueprint):
        for value in values:
            if _gives_away(value, shown, facts) or _named_in(extras, value, facts):
                return f"the instruction or brief gives away {value.field}, which is {value.value!r}"
    return None


def _added_to_instruction(task: Task, blueprint: Blueprint) -> set[str]:
    template = blueprint.instructions.get(str(task.level), blueprint.instruction)
    fixed = [template, *(rule.statement for rule in blueprint.rules if rule.source == "house")]
    return set(Counter(_tokens(task.instruction)) - Counter(_tokens(fixed)))


def _gives_away(value: Value, shown: set[str], facts: set[str]) -> bool:
    tokens = set(_tokens(value.value))
    if not tokens or not tokens <= shown or tokens <= facts:
        return False
    if value.options:
        return isinstance(value.value, str) and not set(_tokens(value.options)) <= shown
    # A lone digit turns up by chance, and so does a plain word.
    return any(sum(character.isdigit() for character in token) > 1 for token in tokens - facts)


def _named_in(extras: JsonObject, value: Value, facts: set[str]) -> bool:
    """A small count or a yes is too common to search for, but not under the very name of the graded field."""
    name = value.field.rpartition(".")[2]
    is_fact = isinstance(value.value, str) and set(_tokens(value.value)) <= facts
    return value.field == f"finish.{name}" and name in extras and extras[name] == value.value and not is_fact


def _tokens(data: Json) -> Iterator[str]:
    if isinstance(data, dict | list):
        for member in data.values() if isinstance(data, dict) else data:
            yield from _tokens(member)
    elif data is not None and not isinstance(data, bool):
        for token in _TOKEN.findall(str(data).lower()):
            yield f"{float(token.replace(',', '')):.15g}" if _NUMBER.fullmatch(token) else token
