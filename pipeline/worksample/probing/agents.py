"""Who can work a task, and the names they go by."""

from collections.abc import Callable
from typing import Any, Protocol

from worksample.errors import InputError
from worksample.probing.builtin import BUILT_IN
from worksample.probing.callables import CallableAgent, import_callable, names_callable
from worksample.probing.loop import ModelAgent
from worksample.probing.sitting import Sitting
from worksample.records.settings import Settings

SIMULATED_POOL = ("builtin/novice", "builtin/junior", "builtin/senior")


class Agent(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def version(self) -> str:
        """Changes with whatever can change its behaviour."""

    @property
    def simulated(self) -> bool:
        """Whether it is one of ours that only imitates an agent."""

    async def work(self, sitting: Sitting) -> None: ...


def resolve_agent(agent: str | Callable[..., Any], settings: Settings) -> Agent:
    """A built-in agent, one named in worksample.yaml, `module:function`, a litellm model, or a callable."""
    if callable(agent):
        return CallableAgent.of(agent)
    if not isinstance(agent, str) or not agent.strip():
        raise InputError(f"{agent!r} is not an agent: give a model's name, builtin/NAME, module:function or a callable")
    if agent in BUILT_IN:
        return BUILT_IN[agent]
    if agent.startswith("builtin/"):
        raise InputError(f"there is no agent {agent}; the built-in ones are {', '.join(BUILT_IN)}")
    if agent not in settings.agents and names_callable(agent):
        return CallableAgent.of(import_callable(agent), agent)
    return ModelAgent.of(settings.spec(agent))
