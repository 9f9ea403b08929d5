"""Training rows of `messages` and `tools`, with the prompt and tools that a candidate agent gets."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from worksample.probing.limits import capped
from worksample.probing.loop import opening
from worksample.probing.sitting import Sitting
from worksample.publishing.reference import replay_reference
from worksample.records.base import JsonObject, digest, to_json
from worksample.records.blueprint import FINISH
from worksample.records.episode import Conditions, Episode, Step
from worksample.records.model import Reply, Request
from worksample.records.task import Bundle


def is_exemplary(episode: Episode) -> bool:
    """Passed by a real agent that saw the usual prompt, with no call that a trainer could not parse."""
    passed = episode.verdict is not None and episode.verdict.passed
    well_formed = all(step.error_kind != "format" for step in episode.steps)
    return passed and well_formed and not episode.simulated and episode.conditions.aid == "unaided"


def chat_rows(bundle: Bundle, episodes: Iterable[Episode]) -> Iterator[JsonObject]:
    """The task's reference run, if it has one, then its episodes. Runs that are alike give one row."""
    rows = [_reference_row(bundle)] if bundle.task.imported is None else []
    rows += [_episode_row(bundle, episode) for episode in episodes]
    yield from {digest(row): row for row in rows}.values()


class _NoModels:
    """A sitting is opened here only for its prompt and tools."""

    async def complete(self, request: Request) -> Reply:
        raise AssertionError("an export calls no model")

    async def forget(self, request: Request) -> None: ...


def _sitting(bundle: Bundle, conditions: Conditions) -> Sitting:
    ungraded = bundle.replace(task=bundle.task.replace(criteria=[]))  # Judged criteria would ask for a judge.
    return Sitting(ungraded, "export", conditions, _NoModels())


def _reference_row(bundle: Bundle) -> JsonObject:
    steps = [*replay_reference(bundle), Step(tool=FINISH, arguments=bundle.task.reference_answer)]
    sitting = _sitting(bundle, Conditions())
    return _row([*opening(sitting), *_turns(steps)], sitting)


def _episode_row(bundle: Bundle, episode: Episode) -> JsonObject:
    sitting = _sitting(bundle, episode.conditions)
    if episode.messages:
        return _row(episode.messages, sitting)
    # A person or a Python agent leaves steps, but no conversation.
    messages = [*opening(sitting), *_turns(episode.steps)]
    if bundle.task.answer_schema is None:
        answer = episode.answer if isinstance(episode.answer, str) else to_json(episode.answer)
        messages.append({"role": "assistant", "content": answer})
    return _row(messages, sitting)


def _turns(steps: Iterable[Step]) -> Iterator[JsonObject]:
    for step in steps:
        function = {"name": step.tool, "arguments": to_json(step.arguments)}
        yield {"role": "assistant", "tool_calls": [{"function": function}]}
        yield {"role": "tool", "content": capped(to_json(step.observation))}


def _row(messages: Sequence[JsonObject], sitting: Sitting) -> JsonObject:
    """Fine-tuning takes no provider's extra keys, and wants the assistant to speak last."""
    last = max((index for index, message in enumerate(messages) if message["role"] == "assistant"), default=-1)
    return {"messages": list(_plain(messages[: last + 1])), "tools": sitting.tools}


def _plain(messages: Iterable[JsonObject]) -> Iterator[JsonObject]:
    """Results follow their calls in order, so counting both gives matching ids."""
    calls, results = count(1), count(1)
    for message in messages:
        plain = {"role": message["role"], "content": message.get("content") or ""}
        if message.get("tool_calls"):
            plain["tool_calls"] = [_call(next(calls), call["function"]) for call in message["tool_calls"]]
        if message["role"] == "tool":
            plain["tool_call_id"] = _call_id(next(results))
        yield plain


def _call(number: int, function: JsonObject) -> JsonObject:
    arguments = function.get("arguments") or "{}"
    text = arguments if isinstance(arguments, str) else to_json(arguments)
    return {"id": _call_id(number), "type": "function", "function": {"name": function["name"], "arguments": text}}


def _call_id(number: int) -> str:
    return f"call{number:05}"  # Nine letters and digits, which is all that Mistral's chat template accepts.
