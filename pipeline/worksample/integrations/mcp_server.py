"""`serve`: one episode over the Model Context Protocol. The client sees what an agent would, and no more."""

import asyncio
import json
import signal
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from worksample.errors import WorksampleError
from worksample.probing.identity import identify
from worksample.records.base import to_json
from worksample.records.episode import Conditions, Episode
from worksample.records.task import Bundle
from worksample.runs.choosing import choose_one_condition, default_folder, first_bundle, refuse_unrunnable
from worksample.runs.outside import OutsideSitting
from worksample.runs.results import add_result
from worksample.runs.settings import load_settings
from worksample.runs.sources import open_tasks
from worksample.runs.workspace import Workspace, open_workspace
from worksample.version import __version__

_PROMPT = types.Prompt(name="task", description="The task to work with this server's tools.")
_BROKEN = to_json({"error": "The test itself has failed, through no fault of yours. The episode is over."})
"""The reason may quote the world's code, so it goes only into the record."""


async def serve(
    tasks: str | Path,
    *,
    task: str | None = None,
    agent: str = "mcp",
    out: str | Path | None = None,
    faults: str = "E0",
    world: str | None = None,
    config: str | Path | None = None,
    **settings: Any,
) -> Episode:
    """Offer a task on stdin and stdout until the client leaves. Each connection is the task's next repeat."""
    chosen = load_settings(config, **settings).replace(batch=False)
    conditions = choose_one_condition(chosen, faults, world)
    bundle = first_bundle(open_tasks(tasks, chosen, task), task)
    refuse_unrunnable(bundle, conditions, world)
    folder = Path(out or default_folder(tasks, "play"))
    async with open_workspace(folder, "evaluation", chosen, resumes=False) as workspace:
        sitting = OutsideSitting(bundle, agent, _next_repeat(workspace, bundle, agent, conditions), workspace.models)
        session = _Session(sitting, workspace, str(tasks))
        _record_before_signals(session)
        async with stdio_server() as (incoming, outgoing):
            server = session.server()
            await server.run(incoming, outgoing, server.create_initialization_options())
        return await session.recorded()


class _Session:
    def __init__(self, sitting: OutsideSitting, workspace: Workspace, source: str) -> None:
        self._sitting, self._workspace, self._source = sitting, workspace, source
        self._recording: asyncio.Task[Episode] | None = None

    def server(self) -> Server[Any]:
        return Server(
            "worksample",
            version=__version__,
            instructions=self._sitting.briefing,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
        )

    async def recorded(self) -> Episode:
        """Graded and stored once, even if the request that ended the episode is cancelled."""
        self._recording = self._recording or asyncio.create_task(self._record())
        return await asyncio.shield(self._recording)

    async def _record(self) -> Episode:
        episode = await self._sitting.close()
        add_result(self._workspace, self._source, self._sitting.bundle, episode)
        return episode

    async def _list_tools(self, context: object, params: object) -> types.ListToolsResult:
        functions = (tool["function"] for tool in self._sitting.tools)
        tools = [
            types.Tool(
                name=function["name"],
                description=function.get("description"),
                input_schema={"type": "object"} | function.get("parameters", {}),
            )
            for function in functions
        ]
        return types.ListToolsResult(tools=tools)

    async def _call_tool(self, context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            shown = await self._sitting.call(params.name, params.arguments)
        except WorksampleError:
            shown = _BROKEN
        if self._sitting.done:
            with suppress(WorksampleError):  # It is raised again when the client has left.
                await self.recorded()
        seen = json.loads(shown)
        failed = isinstance(seen, dict) and list(seen) == ["error"]
        return types.CallToolResult(content=[types.TextContent(text=shown)], is_error=failed)

    async def _list_prompts(self, context: object, params: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_PROMPT])

    async def _get_prompt(self, context: object, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        if params.name != _PROMPT.name:
            raise MCPError(types.INVALID_PARAMS, f'The only prompt is "{_PROMPT.name}".')
        message = types.PromptMessage(role="user", content=types.TextContent(text=self._sitting.briefing))
        return types.GetPromptResult(messages=[message])


def _next_repeat(workspace: Workspace, bundle: Bundle, agent: str, conditions: Conditions) -> Conditions:
    def unscored(repeat: Conditions) -> bool:
        stored = workspace.episodes.get(identify(bundle, agent, "", repeat))
        return stored is None or stored.verdict is None

    return next(filter(unscored, (conditions.replace(repeat=repeat) for repeat in count())))


def _record_before_signals(session: _Session) -> None:
    """Some clients leave by a signal. The thread that reads stdin cannot be stopped, so the signal is raised again."""
    loop, leaving = asyncio.get_running_loop(), []

    async def leave(number: signal.Signals) -> None:
        try:
            await session.recorded()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    with suppress(NotImplementedError, RuntimeError):  # On Windows, and off the main thread.
        for number in (signal.SIGTERM, signal.SIGINT):
            loop.add_signal_handler(number, lambda number: leaving.append(loop.create_task(leave(number))), number)
