"""From a blueprint, a level and a seed to a case, and from its brief to an instruction."""

import re
from typing import NamedTuple

from worksample.records.base import Json, JsonObject, digest, to_json
from worksample.records.blueprint import Blueprint, Design
from worksample.worlds.sandbox import Sandbox

SLOT = re.compile(r"\{\{\s*(.*?)\s*\}\}")
_MAKE = "_ws_json.dumps(make_case(_ws_random.Random({seed}), {level}), allow_nan=False)"


class Case(NamedTuple):
    state: JsonObject
    brief: JsonObject


def make_case(blueprint: Blueprint, level: int, seed: int) -> Case:
    start = int(digest(blueprint.id, level, seed)[:15], 16)
    with Sandbox("cases.py", blueprint.code.cases, "import random as _ws_random", seed=start) as sandbox:
        text = sandbox.run(_MAKE.format(seed=start, level=level), entry="make_case")
        match sandbox.data(text, entry="make_case"):
            case {"state": dict(state), "brief": dict(brief)}:
                return Case(state, brief)
        raise sandbox.error('make_case must return {"state": {...}, "brief": {...}}', entry="make_case")


def instruction_template(design: Design, level: int) -> str:
    text = design.instructions.get(str(level), design.instruction)
    house_rules = "".join(f"\n- {rule.statement}" for rule in design.rules if rule.source == "house")
    return f"{text}\n\nHouse rules:{house_rules}" if house_rules else text


def fill(template: str, brief: JsonObject) -> str:
    """A slot is a key of the brief and nothing more: no expression is evaluated. Unknown slots stay."""
    return SLOT.sub(lambda slot: _words(brief[slot[1]]) if slot[1] in brief else slot[0], template)


def _words(value: Json) -> str:
    if isinstance(value, list):
        return ", ".join(map(_words, value))
    return value if isinstance(value, str) else to_json(value)
