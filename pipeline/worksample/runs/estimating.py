"""`run --dry-run`: what a run is likely to use, worked out without calling a model."""

from worksample.drafting import extractive
from worksample.drafting.excerpts import Text
from worksample.models.prices import estimate_usd
from worksample.probing.loop import ModelAgent
from worksample.records.drafting import Estimate
from worksample.records.settings import Settings
from worksample.runs.analysing import Body
from worksample.runs.calibrating import pool_of
from worksample.runs.inputs import Inputs

# Round figures from drafting the benchmark and from its reference runs. Reasoning tokens come on top.
_CALLS_A_BLUEPRINT, _PROMPT_TOKENS, _REPLY_TOKENS = 7, 7_000, 2_700
_EPISODES_A_TASK, _TURNS_AN_EPISODE, _TURN_TOKENS, _TURN_REPLY_TOKENS = 6, 20, 9_000, 200
_CHARACTERS_A_TOKEN = 4


def estimate(inputs: Inputs, bodies: list[Body], settings: Settings) -> Estimate:
    new, calls, drafting_usd = _drafting(inputs, bodies, settings)
    tasks = (3 * new + sum(blueprint.levels for blueprint in inputs.blueprints.values())) * settings.per_level
    pool = pool_of(settings)
    turns = tasks * _EPISODES_A_TASK * _TURNS_AN_EPISODE // len(pool)
    specs = [settings.spec(agent.name) for agent in pool if isinstance(agent, ModelAgent)]
    costs = [estimate_usd(spec, turns * _TURN_TOKENS, turns * _TURN_REPLY_TOKENS) for spec in specs]
    return Estimate(
        blueprints=new + len(inputs.blueprints),
        tasks=tasks,
        drafting_calls=calls,
        drafting_usd=drafting_usd,
        episodes=tasks * _EPISODES_A_TASK,
        probing_calls=turns * len(specs),
        probing_usd=None if None in costs else sum(cost or 0 for cost in costs),
    )


def _drafting(inputs: Inputs, bodies: list[Body], settings: Settings) -> tuple[int, int, float | None]:
    if settings.model is None:
        return sum(len(extractive.draft(document)[0]) for document in inputs.documents.values()), 0, 0
    texts = [Text([inputs.documents[name] for name in body.names], settings.context_chars) for body in bodies]
    parts = [part for text in texts for part in text.parts()]
    calls_a_part = 1 + settings.scenarios * _CALLS_A_BLUEPRINT
    calls = len(parts) * calls_a_part
    text_tokens = calls_a_part * sum(len(piece.text) for part in parts for piece in part) // _CHARACTERS_A_TOKEN
    cost = estimate_usd(settings.spec(settings.model), text_tokens + calls * _PROMPT_TOKENS, calls * _REPLY_TOKENS)
    return len(parts) * settings.scenarios, calls, cost
