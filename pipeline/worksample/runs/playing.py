"""`play`: one episode, worked over any number of commands.

Worlds are deterministic and model replies are cached, so an episode resumes by making its calls again.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from worksample.errors import InputError
from worksample.probing.identity import identify
from worksample.records.base import Json, Record, digest, to_json
from worksample.records.episode import Conditions, Episode
from worksample.records.settings import Settings
from worksample.records.task import Bundle
from worksample.runs.choosing import choose_one_condition, default_folder, first_bundle, refuse_unrunnable
from worksample.runs.outside import OutsideSitting
from worksample.runs.progress import Progress
from worksample.runs.settings import load_settings
from worksample.runs.workspace import Workspace, open_workspace
from worksample.storage.edited import read_record
from worksample.storage.files import write_text


class _Moves(Record):
    calls: list[tuple[str, Json]] = []
    gave_up: bool = False
    scored: bool = False


class Play:
    """An episode in hand. Each call is saved as it is made, and the last one has the episode graded."""

    def __init__(self, workspace: Workspace, source: str, bundle: Bundle, agent: str, conditions: Conditions) -> None:
        self._workspace, self._source, self._agent = workspace, source, agent
        self._sitting = OutsideSitting(bundle, agent, conditions, workspace.models)
        self._id = identify(bundle, agent, "", conditions)
        self._file = workspace.folder / "plays" / f"{self._id}.moves.json"
        self._moves = read_record(self._file, _Moves) if self._file.is_file() else _Moves()
        self.task, self.folder = bundle.task.id, workspace.folder
        self.briefing, self.instruction = self._sitting.briefing, self._sitting.instruction
        self.tools = self._sitting.tools

    @property
    def done(self) -> bool:
        return self._moves.scored or self._sitting.done

    async def resume(self) -> None:
        if self._moves.scored:
            return
        for tool, arguments in self._moves.calls:
            await self._sitting.call(tool, arguments)
        if self.done or self._moves.gave_up:
            await self._grade()

    async def call(self, tool: str, arguments: Json) -> str:
        """The JSON text that an agent would see. A call that meets a fault is not saved, and can be made again."""
        self._refuse_if_over()
        shown = await self._sitting.call(tool, arguments)
        self._save(calls=[*self._moves.calls, (tool, arguments)])
        if self.done:
            await self._grade()
        return shown

    async def give_up(self) -> None:
        self._refuse_if_over()
        self._save(gave_up=True)
        await self._grade()

    def episode(self) -> Episode:
        """As it was recorded, or as it has since been regraded."""
        if not self.done:
            raise InputError(f"{self.task}: the episode is not over, so it has no verdict; call finish first")
        stored, mine = self._workspace.episodes, (self.task, self._agent, self._sitting.conditions.faults)
        alike = (each for each in stored if (each.task, each.agent, each.conditions.faults) == mine)
        if episode := stored.get(self._id) or next(alike, None):
            return episode
        raise InputError(f"{stored.path}: the episode is no longer there; play it again with another --out")

    def _refuse_if_over(self) -> None:
        if self.done:
            raise InputError(f"{self.task}: this episode is over; to play again, choose another --agent or --out")

    async def _grade(self) -> None:
        from worksample.runs.results import add_result  # With pyarrow and scipy, which only the last call needs.

        episode = await self._sitting.close()
        add_result(self._workspace, self._source, self._sitting.bundle, episode)
        self._save(scored=episode.verdict is not None)

    def _save(self, **changes: Any) -> None:
        self._moves = self._moves.replace(**changes)
        _write(self._file, self._moves)


@asynccontextmanager
async def play(
    tasks: str | Path,
    *,
    task: str | None = None,
    agent: str = "player",
    out: str | Path | None = None,
    faults: str = "E0",
    world: str | None = None,
    config: str | Path | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> AsyncIterator[Play]:
    """The episode of this agent on this task, or on the first, where it was left."""
    chosen = load_settings(config, **settings)
    conditions = choose_one_condition(chosen, faults, world)
    folder = Path(out or default_folder(tasks, "play"))
    # Kept, since opening TASKS for each call would certify a blueprint anew.
    kept = folder / "plays" / f"{digest(str(Path(tasks).resolve()), task, chosen.seed)}.task.json"
    bundle = read_record(kept, Bundle) if kept.is_file() else _opened(tasks, chosen, task)
    refuse_unrunnable(bundle, conditions, world)
    async with open_workspace(folder, "evaluation", chosen, progress, resumes=False) as workspace:
        if not kept.is_file():
            _write(kept, bundle)
        episode = Play(workspace, str(tasks), bundle, agent, conditions)
        await episode.resume()
        yield episode


def _opened(tasks: str | Path, settings: Settings, task: str | None) -> Bundle:
    from worksample.runs.sources import open_tasks  # With pyarrow, which only the first call needs.

    return first_bundle(open_tasks(tasks, settings, task), task)


def _write(path: Path, record: Record) -> None:
    write_text(path, to_json(record).encode("utf-8", "backslashreplace").decode())
