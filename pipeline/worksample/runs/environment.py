"""Tasks as an environment for reinforcement learning."""

import asyncio
import os
import threading
from collections import Counter
from collections.abc import Coroutine
from concurrent.futures import Future
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

from worksample.errors import Fault, InputError
from worksample.records.base import Json, JsonObject
from worksample.records.dataset import TaskSet
from worksample.records.episode import Episode
from worksample.runs.choosing import Names, choose_one_condition, choose_tasks, refuse_unrunnable
from worksample.runs.outside import OutsideSitting, PassingModels
from worksample.runs.settings import load_settings
from worksample.runs.sources import open_tasks
from worksample.storage.edited import suggest

T = TypeVar("T")


class Start(NamedTuple):
    task: str
    instruction: str
    tools: list[JsonObject]
    """In OpenAI's function format. A call of `finish` ends the episode."""


class Transition(NamedTuple):
    observation: str
    """The JSON text that the policy may see."""
    reward: float
    """1 at the end of a passed episode, and otherwise 0."""
    done: bool
    episode: Episode | None
    """At the end: the whole record, with the partial score and the diagnosis."""


class Environment:
    """One episode at a time. A fault is raised, and never becomes a reward."""

    def __init__(
        self,
        tasks: str | Path | TaskSet,
        *,
        split: Names | None = None,
        faults: str = "E0",
        world: str | None = None,
        config: str | Path | None = None,
        **settings: Any,
    ) -> None:
        chosen = load_settings(config, **settings)
        self._conditions = choose_one_condition(chosen, faults, world)
        selected = choose_tasks(open_tasks(tasks, chosen), split=split)
        self._bundles = {task.id: selected.bundle(task) for task in selected.tasks}
        for bundle in self._bundles.values():
            refuse_unrunnable(bundle, self._conditions, world)
        self.tasks = list(self._bundles)
        self._in_turn, self._resets = cycle(self.tasks), Counter[str]()
        self._models = PassingModels(chosen)
        self._sitting: OutsideSitting | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def reset(self, task: str | None = None) -> Start:
        """Begin this task, or the next in turn. Each visit to a task meets another schedule of faults."""
        task = task or next(self._in_turn)
        if task not in self._bundles:
            raise InputError(f'there is no task "{task}"{suggest(task, self.tasks) or "; see Environment.tasks"}')
        conditions = self._conditions.replace(repeat=self._resets[task])
        self._resets[task] += 1
        self._sitting = OutsideSitting(self._bundles[task], "policy", conditions, self._models)
        return Start(task, self._sitting.briefing, self._sitting.tools)

    async def areset(self, task: str | None = None) -> Start:
        return self.reset(task)

    def step(self, tool: str, arguments: Json = None) -> Transition:
        """Make one call. Arguments are an object or its JSON text."""
        return _on_our_loop(self._step(tool, arguments)).result()

    async def astep(self, tool: str, arguments: Json = None) -> Transition:
        return await asyncio.wrap_future(_on_our_loop(self._step(tool, arguments)))

    def close(self) -> None:
        """Needed only where a simulator, judge or user model was called."""
        _on_our_loop(self._models.close()).result()

    async def _step(self, tool: str, arguments: Json) -> Transition:
        sitting = self._sitting
        if sitting is None or sitting.done:
            raise InputError("no episode is under way; call reset")
        observation = await sitting.call(tool, arguments)
        if not sitting.done:
            return Transition(observation, 0.0, False, None)
        episode = await sitting.close()
        if episode.verdict is None:
            raise Fault(f"{episode.task} is unscored: {episode.unscored}")
        return Transition(observation, float(episode.verdict.passed), True, episode)


def _on_our_loop(work: Coroutine[Any, Any, T]) -> Future[T]:
    """Connections belong to the loop that opened them, and callers come with any loop or none."""
    return asyncio.run_coroutine_threadsafe(work, _loop(os.getpid()))


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for each process, since a thread does not survive a fork."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="worksample environment", daemon=True).start()
    return loop
