"""The architect: the environment, the instruction and the answer schema, and later revisions of them."""

from collections.abc import Iterator
from typing import Literal

from pydantic import ValidationError

from worksample.certifying import validity
from worksample.drafting.draft import Draft, Update
from worksample.drafting.team import Team
from worksample.records.base import Json, JsonObject, Record
from worksample.records.blueprint import Design, Environment, Feature, Rule
from worksample.storage.edited import explain
from worksample.worlds.cases import SLOT, instruction_template


class HouseRule(Record):
    id: str
    statement: str


class Architecture(Record):
    outcome: Literal["unique", "open"]
    environment: Environment
    instruction: str
    brief_schema: JsonObject
    answer_schema: JsonObject
    answer_free_text: list[str] = []
    house_rules: list[HouseRule] = []
    features: list[Feature] = []
    user: str | None = None

    def applied_to(self, design: Design) -> Design:
        fields = dict(self)
        rules = [Rule(**dict(rule), source="house") for rule in fields.pop("house_rules")]
        return design.replace(**fields, rules=[*design.rules, *rules])


PATCHABLE = [*(name for name in Architecture.model_fields if name != "house_rules"), "instructions"]


class Revision(Record):
    patch: JsonObject = {}
    rules: list[Rule] = []

    def applied_to(self, design: Design) -> Design:
        rules = {rule.id: rule for rule in [*design.rules, *self.rules]}
        return Design.model_validate(_merged(design.model_dump(), self.patch)).replace(rules=list(rules.values()))

    def problems(self, draft: Draft) -> list[str]:
        if beyond := sorted(self.patch.keys() - set(PATCHABLE)):
            return [f"the patch may not touch {', '.join(beyond)}"]
        try:
            return list(_problems(self.applied_to(draft.design), draft))
        except ValidationError as error:
            return explain(error, Design)


async def design(team: Team, draft: Draft) -> Update:
    reply = await (_revise if draft.orders["design"] else _design_anew)(team, draft)
    return {"design": reply.applied_to(draft.design)}


async def _design_anew(team: Team, draft: Draft) -> Architecture | Revision:
    def check(reply: Architecture) -> list[str]:
        return list(_problems(reply.applied_to(draft.design), draft))

    briefing = draft.briefing(without=(*PATCHABLE, "tools", "criteria"), kinds=draft.wanted_features, order="")
    return await team["architect"].ask("architect", Architecture, check=check, **briefing)


async def _revise(team: Team, draft: Draft) -> Architecture | Revision:
    def check(reply: Revision) -> list[str]:
        if reply.patch.get("outcome") == "open" and draft.design.outcome == "unique":
            return ["a repair may not open the outcome, which would loosen the checks; state the convention instead"]
        return reply.problems(draft)

    briefing = draft.briefing(without=("criteria",), order=draft.orders["design"], patchable=PATCHABLE)
    return await team["architect"].ask("architect", Revision, check=check, **briefing)


def _problems(design: Design, draft: Draft) -> Iterator[str]:
    yield from validity.setting_problems(design)
    yield from validity.quote_problems(design.rules, draft.text.documents)
    environment = design.environment
    for key in [*environment.writable, *environment.private, *environment.drifting]:
        if key not in environment.state_schema.get("properties", {key: {}}):
            yield f"{key} is not a top-level property of state_schema"
    slots = {slot for level in range(design.levels) for slot in SLOT.findall(instruction_template(design, level + 1))}
    if design.brief_schema:
        for slot in sorted(slots - design.brief_schema.get("properties", {}).keys()):
            yield f"the slot {slot!r} is not a property of brief_schema"


def _merged(target: Json, patch: Json) -> Json:
    """JSON Merge Patch, RFC 7396."""
    if not isinstance(patch, dict):
        return patch
    merged = dict(target) if isinstance(target, dict) else {}
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        else:
            merged[key] = _merged(merged.get(key), value)
    return merged
