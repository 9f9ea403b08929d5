"""The pool that measured a dataset, so that another policy can be applied wherever the dataset is."""

from contextlib import suppress
from dataclasses import dataclass

from worksample.errors import InputError
from worksample.probing.agents import Agent, resolve_agent
from worksample.probing.sitting import Sitting
from worksample.records.dataset import Ability, TaskSet
from worksample.records.settings import Settings


@dataclass(frozen=True)
class _Absent:
    """An agent known by its stored probes alone."""

    name: str
    version: str
    simulated: bool

    async def work(self, sitting: Sitting) -> None:
        raise InputError(f"the stored probes of {self.name} are not enough for this; to run more, name it in --pool")


def stored_pool(tasks: TaskSet, settings: Settings) -> list[Agent]:
    versions = {probe.agent: probe.agent_version for probe in tasks.probes}
    return [_recall(stored, versions.get(stored.agent), settings) for stored in tasks.info.agents]


def _recall(stored: Ability, version: str | None, settings: Settings) -> Agent:
    # A dataset may come from anyone, so a name in it never gets code imported or a model called by itself.
    if stored.agent.startswith("builtin/"):
        with suppress(InputError):
            agent = resolve_agent(stored.agent, settings)
            if version in (None, agent.version):
                return agent
    return _Absent(stored.agent, version or "", stored.simulated)
