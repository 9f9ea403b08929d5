"""What an evaluation would take, roughly, without calling a model."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from worksample.models.prices import estimate_usd
from worksample.probing.agents import Agent
from worksample.probing.episodes import episode_id
from worksample.probing.identity import in_effect
from worksample.probing.loop import ModelAgent
from worksample.records.base import to_json
from worksample.records.episode import Conditions, Episode
from worksample.records.evaluation import Forecast
from worksample.records.model import ModelSpec
from worksample.records.task import Bundle
from worksample.storage.journal import Journal

_CHARS_PER_TOKEN = 4
_TOKENS_PER_TURN = 250
"""A call and its result, which every later request repeats."""
_TOKENS_PER_REPLY = 150
_CALLS_WITHOUT_REFERENCE = 16
_JUDGE_VOTES = 2


class Job(NamedTuple):
    bundle: Bundle
    agent: Agent
    conditions: Conditions


def forecast(jobs: Iterable[Job], folder: Path) -> Forecast:
    stored = Journal(folder / "episodes.jsonl", Episode)
    episodes = done = calls = 0
    cost_usd, unpriced = 0.0, set()
    for job in jobs:
        episodes += 1
        if (episode := stored.get(episode_id(*job))) and episode.verdict:
            done += 1
            continue
        for spec, requests, tokens_each in _requests(job):
            calls += requests
            price = estimate_usd(spec, requests * tokens_each, requests * _TOKENS_PER_REPLY)
            cost_usd += price or 0
            unpriced |= {spec.name} if price is None else set()
    return Forecast(episodes=episodes, scored=done, model_calls=calls, cost_usd=cost_usd, unpriced=sorted(unpriced))


def _requests(job: Job) -> Iterator[tuple[ModelSpec, int, int]]:
    """For each model: how many requests, and their mean length, if the agent makes one call a turn."""
    task, conditions = job.bundle.task, in_effect(job.bundle, job.conditions)
    calls = len(task.reference_calls) or _CALLS_WITHOUT_REFERENCE
    opening, history = len(task.instruction + to_json(task.tools)) // _CHARS_PER_TOKEN, calls * _TOKENS_PER_TURN
    if isinstance(job.agent, ModelAgent):
        yield job.agent.spec, calls + 1, opening + history // 2
    if conditions.world_model:
        state = len(to_json(task.initial_state)) // _CHARS_PER_TOKEN
        yield conditions.world_model, calls, opening + state + history // 2
    if conditions.judge:
        yield conditions.judge, _JUDGE_VOTES, opening + history
