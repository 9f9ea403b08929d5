"""Part 1 of the certificate: what can be checked without running anything."""

import keyword
from collections import Counter
from collections.abc import Iterator, Sequence

from worksample.documents.quotes import find_quote
from worksample.records.base import JsonObject
from worksample.records.blueprint import BUILT_IN_TOOLS, Blueprint, Design, Rule, Tool
from worksample.records.document import Document
from worksample.worlds.arguments import misfit, schema_problem
from worksample.worlds.cases import SLOT, instruction_template
from worksample.worlds.dialect import functions_in, lint
from worksample.worlds.user import USER_KEY, USER_SCHEMA


def design_problems(design: Design) -> Iterator[str]:
    yield from setting_problems(design)
    yield from tool_problems(design.tools)
    yield from criteria_problems(design)


def setting_problems(design: Design) -> Iterator[str]:
    """All of a design but its tools and criteria."""
    schemas = {"state_schema": design.environment.state_schema, "answer_schema": design.answer_schema}
    for name, schema in (schemas | {"brief_schema": design.brief_schema or {}}).items():
        if problem := schema_problem(schema):
            yield f"{name} is not valid: {problem}"
    yield from _repeats("rule", [rule.id for rule in design.rules])
    yield from _repeats("feature", [feature.kind for feature in design.features])
    for level in design.instructions.keys() - {str(level + 1) for level in range(design.levels)}:
        yield f"there is an instruction for level {level!r}, but levels is {design.levels}"
    if any(feature.kind == "simulated-user" for feature in design.features) and not design.user:
        yield "the simulated-user feature needs `user`, saying who answers ask_user"


def criteria_problems(design: Design) -> Iterator[str]:
    yield from _repeats("criterion", [criterion.id for criterion in design.criteria])
    if not any(criterion.kind == "outcome" and not criterion.judged for criterion in design.criteria):
        yield "there must be at least one outcome criterion that code checks"
    for criterion in design.criteria:
        if not criterion.judged and not _can_name_function(criterion.id):
            yield f"criterion {criterion.id!r} must be named like a Python function"
        for rule in sorted(set(criterion.rules) - {rule.id for rule in design.rules}):
            yield f"criterion {criterion.id} names the rule {rule!r}, which does not exist"


def tool_problems(tools: Sequence[Tool]) -> Iterator[str]:
    yield from _repeats("tool", [tool.name for tool in tools])
    for tool in tools:
        if tool.name in BUILT_IN_TOOLS or not _can_name_function(tool.name):
            yield f"no tool may be named {tool.name}"
        if problem := schema_problem(tool.parameters):
            yield f"the parameters of {tool.name} are not valid: {problem}"
            continue
        declared = tool.parameters.get("properties", {})
        if "state" in declared:
            yield f"no parameter of {tool.name} may be named state"
        for name in [name for name in [*tool.free_text, *tool.parameters.get("required", [])] if name not in declared]:
            yield f"{tool.name} has no parameter {name!r}, but lists it as required or free text"


def quote_problems(rules: Sequence[Rule], documents: Sequence[Document]) -> Iterator[str]:
    for rule in rules:
        if rule.source == "document" and not rule.quotes:
            yield f"rule {rule.id} has no quote; give one, or mark it as a house rule"
        for quote in rule.quotes:
            if find_quote(quote, documents) is None:
                yield f'rule {rule.id}: this quote is not in the documents: "{quote[:300]}"'


def code_problems(blueprint: Blueprint) -> Iterator[str]:
    for part, source in blueprint.code:
        yield from source_problems(blueprint, part, source)


def source_problems(design: Design, part: str, source: str) -> list[str]:
    """`part` is tools, cases, solution or checks."""
    required = {
        "tools": [tool.name for tool in design.tools],
        "cases": ["make_case"],
        "solution": ["solve"],
        "checks": [criterion.id for criterion in design.criteria if not criterion.judged],
    }[part]
    missing = [f"{part}.py:1: no function {name} is defined" for name in required if name not in functions_in(source)]
    return lint(f"{part}.py", source) or missing


def case_problems(design: Design, level: int, state: JsonObject, brief: JsonObject) -> Iterator[str]:
    if problem := misfit(design.environment.state_schema, state):
        yield f"the state does not fit state_schema: {problem}"
    if design.user and state.get(USER_KEY) is not None and (problem := misfit(USER_SCHEMA, state[USER_KEY])):
        yield f"the state's user is not valid: {problem}"
    if problem := misfit(design.brief_schema or {}, brief):
        yield f"the brief does not fit brief_schema: {problem}"
    for slot in SLOT.findall(instruction_template(design, level)):
        if slot not in brief:
            yield f"the instruction's slot {slot!r} is not a key of the brief"


def _repeats(noun: str, names: list[str]) -> Iterator[str]:
    yield from (f"the {noun} {name} is defined twice" for name, count in Counter(names).items() if count > 1)


def _can_name_function(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)
