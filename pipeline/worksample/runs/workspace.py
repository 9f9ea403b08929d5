"""What a command works with: its folder, models, stored episodes and executor."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from worksample.models.gateway import Gateway
from worksample.models.prompts import prompt_versions
from worksample.probing.agents import Agent
from worksample.probing.episodes import episode_id
from worksample.records.base import to_json
from worksample.records.episode import Conditions, Episode
from worksample.records.settings import Settings
from worksample.records.task import Bundle
from worksample.runs.executors import Executor, open_executor
from worksample.runs.folder import Kind, claim, record_inputs
from worksample.runs.progress import Progress
from worksample.storage.journal import Journal

_OPERATIONAL = {"concurrency", "batch", "budget_usd", "scheduler"}
"""Settings that change how work is done, never what comes of it."""


@dataclass(frozen=True)
class Workspace:
    folder: Path
    settings: Settings
    models: Gateway
    episodes: Journal[Episode]
    executor: Executor
    progress: Progress

    async def episode(self, bundle: Bundle, agent: Agent, conditions: Conditions) -> Episode:
        """The stored episode if it was scored, or else a new one."""
        stored = self.episodes.get(episode_id(bundle, agent, conditions))
        if stored and stored.verdict:
            return stored
        episode = await self.executor.episode(bundle, agent, conditions, self.models)
        self.episodes.put(episode)
        return episode

    def rests_on(self, inputs: dict[str, str]) -> None:
        """Record what the work rests on, and tell the user what of it has changed."""
        if changed := record_inputs(self.folder, inputs):
            self.progress.note(f"Changed since last time: {', '.join(changed)}. Only what they affect is redone.")


@asynccontextmanager
async def open_workspace(
    folder: Path, kind: Kind, settings: Settings, progress: Progress | None = None, *, resumes: bool = True
) -> AsyncIterator[Workspace]:
    """A command that only adds to the folder does not resume it, so its settings are neither compared nor kept."""
    progress = progress or Progress()
    with claim(folder, kind):
        episodes = Journal(folder / "episodes.jsonl", Episode)
        async with (
            open_executor(settings) as executor,
            Gateway(folder, settings, warn=progress.note, connect=executor.connect) as models,
        ):
            workspace = Workspace(folder, settings, models, episodes, executor, progress)
            if resumes:
                workspace.rests_on(
                    {f"setting {name}": to_json(value) for name, value in settings if name not in _OPERATIONAL}
                    | {f"prompt {name}": version for name, version in prompt_versions().items()}
                )
            yield workspace
