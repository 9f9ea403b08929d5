"""The scripted user: holds facts and approvals, and gives one away only when asked about it."""

import re

from worksample.records.base import JsonObject
from worksample.records.blueprint import ASK_USER, Tool
from worksample.records.episode import Step

USER_KEY = "user"
USER_SCHEMA: JsonObject = {
    "type": "object",
    "required": ["facts"],
    "properties": {
        "facts": {
            "type": "array",
            "items": {
                "type": "object",
                "required": ["id", "keywords", "answer"],
                "properties": {
                    "id": {"type": "string"},
                    "keywords": {"type": "array", "minItems": 1, "items": {"type": "string", "minLength": 1}},
                    "answer": {"type": "string"},
                },
            },
        }
    },
}
_NOTHING = "I have nothing to add on that. If it concerns a particular record, give me its id."


def ask_user_tool(who: str) -> Tool:
    return Tool(
        name=ASK_USER,
        kind="read",
        description=f"Ask a question of {who.rstrip('.')}. Say which record it is about, by its id. "
        "They answer what is asked and volunteer nothing.",
        parameters={"type": "object", "properties": {"question": {"type": "string"}}, "required": ["question"]},
    )


def scripted_reply(user: JsonObject, question: str) -> Step:
    """Gives every fact of which the question holds a keyword."""
    facts = [fact for fact in user["facts"] if any(_mentions(question, word) for word in fact["keywords"])]
    reply = " ".join(fact["answer"] for fact in facts) or _NOTHING
    told = [fact["id"] for fact in facts]
    return Step(tool=ASK_USER, arguments={"question": question}, result={"reply": reply}, told=told)


def _mentions(question: str, keyword: str) -> bool:
    """A word may go on ("approv" in "approval"), a number may not ("C-1" in "C-12")."""
    tail = r"(?!\d)" if keyword[-1].isdigit() else ""
    return bool(re.search(rf"(?<![A-Za-z0-9]){re.escape(keyword)}{tail}", question, re.IGNORECASE))
