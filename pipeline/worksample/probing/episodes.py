"""An agent's attempt at a task, from start to verdict."""

import asyncio

from worksample.errors import Fault
from worksample.models.asking import Models
from worksample.probing.agents import Agent
from worksample.probing.identity import identify
from worksample.probing.scoring import grade_episode
from worksample.probing.sitting import Sitting
from worksample.records.episode import Conditions, Episode
from worksample.records.task import Bundle

__all__ = ["episode_id", "grade_episode", "run_episode"]


def episode_id(bundle: Bundle, agent: Agent, conditions: Conditions) -> str:
    return identify(bundle, agent.name, agent.version, conditions)


async def run_episode(bundle: Bundle, agent: Agent, conditions: Conditions, models: Models) -> Episode:
    """A fault gives an unscored episode. Paused and InputError are raised."""
    await asyncio.sleep(0)  # A built-in agent never waits for anything, and would starve the loop.
    sitting = Sitting(bundle, agent.name, conditions, models, agent_version=agent.version, simulated=agent.simulated)
    try:
        await agent.work(sitting)
    except Fault as fault:
        sitting.halt(fault)
    return await sitting.close()
