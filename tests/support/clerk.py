"""A model that works the loans fixture from the conversation alone, so that any number of episodes may share it."""

import json
import re

from support.drafters import CODE, Drafters
from support.server import tool_call


class _Next(Exception):
    """The first call that the conversation has no result for."""


def _solution():
    namespace = {}
    exec(CODE["solution"], namespace)  # Our own fixture, not drafted code.
    return namespace["solve"]


_SOLVE = _solution()


def clerk(body):
    """It overlooks the grace period at the North branch, and so fails some tasks."""
    branch = re.search(r"at the (\w+) branch", body["messages"][1]["content"])[1]
    results = [json.loads(message["content"]) for message in body["messages"] if message["role"] == "tool"]

    def call(tool, **arguments):
        if not results:
            raise _Next(tool_call(tool, **arguments))
        return results.pop(0)

    try:
        return tool_call("finish", **_SOLVE(call, {"branch": branch}, {"grace"} if branch == "North" else set()))
    except _Next as next_turn:
        return next_turn.args[0]


def drafter_and_clerk(body):
    return clerk(body) if body.get("tools") else Drafters()(body)
