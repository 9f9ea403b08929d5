"""A sitting for an agent that we do not run: a person, a script, an MCP client or a policy in training."""

import json
import logging
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from worksample.models.gateway import Gateway
from worksample.models.prompts import render
from worksample.probing.sitting import Sitting
from worksample.records.base import Json, to_json
from worksample.records.blueprint import FINISH, SEARCH_REFERENCE
from worksample.records.model import Reply, Request
from worksample.records.settings import Settings

_FINISH_WITH_TEXT = {
    "name": FINISH,
    "description": "Hand in your answer, with all that the task asks you to report. This ends the task.",
    "parameters": {"type": "object", "properties": {"answer": {"type": "string"}}, "required": ["answer"]},
}


class OutsideSitting(Sitting):
    """Its agent can only make calls, so a task that ends with a message gets a `finish` tool to carry it."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._ends_with_text = self.bundle.task.answer_schema is None
        if self._ends_with_text:
            self.tools = [*self.tools, {"type": "function", "function": _FINISH_WITH_TEXT}]

    @property
    def briefing(self) -> str:
        """The instruction, after what our own agents are told in their system prompt."""
        has_reference = any(tool["function"]["name"] == SEARCH_REFERENCE for tool in self.tools)
        return f"{render('agent', has_reference=has_reference, has_finish=True).strip()}\n\n{self.instruction}"

    async def call(self, tool: str, arguments: Json) -> str:
        if tool != FINISH or not self._ends_with_text or self.done:
            return await super().call(tool, arguments)
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
        if not isinstance(arguments, dict) or not isinstance(arguments.get("answer"), str):
            return to_json({"error": 'finish takes {"answer": "<text>"}'})
        await self.submit(arguments["answer"])
        return to_json({"finished": True})


class PassingModels:
    """Models for a caller that has no folder. The gateway opens on first use, and its cache lasts until `close`."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.replace(batch=False)
        self._open = AsyncExitStack()
        self._gateway: Gateway | None = None

    async def complete(self, request: Request) -> Reply:
        if self._gateway is None:
            folder = Path(self._open.enter_context(TemporaryDirectory()))
            self._gateway = Gateway(folder, self._settings, warn=logging.getLogger("worksample").warning)
            await self._open.enter_async_context(self._gateway)
        return await self._gateway.complete(request)

    async def forget(self, request: Request) -> None:
        if self._gateway:
            await self._gateway.forget(request)

    async def close(self) -> None:
        self._gateway = None
        await self._open.pop_all().aclose()
