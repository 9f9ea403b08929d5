"""The simulated user, played by a model that holds the same facts as the scripted one."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from worksample.models.asking import Speaker
from worksample.records.base import JsonObject
from worksample.records.blueprint import ASK_USER
from worksample.records.episode import Step


class Spoken(BaseModel):
    reply: str = Field(min_length=1)
    told: list[str]


async def ask_model_user(
    user: Speaker, persona: str | None, arguments: JsonObject, state: JsonObject, history: Sequence[Step], attempt: str
) -> Step:
    facts = {fact["id"]: fact for fact in state["user"]["facts"]}
    spoken = await user.ask(
        "user",
        Spoken,
        attempt=attempt,
        check=lambda spoken: [f"you hold no fact with the id {id!r}" for id in spoken.told if id not in facts],
        persona=persona,
        facts=list(facts.values()),
        conversation=[step.arguments | step.result for step in history if step.tool == ASK_USER and step.result],
        question=arguments["question"],
    )
    return Step(tool=ASK_USER, arguments=arguments, result={"reply": spoken.reply}, told=spoken.told)
