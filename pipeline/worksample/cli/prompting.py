"""What a player reads and types."""

import json
import shlex
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from worksample.cli.terminal import print_json, say, warn
from worksample.records.base import Json, JsonObject, to_json
from worksample.records.episode import Episode

if TYPE_CHECKING:
    from worksample.runs.playing import Play

_HELP = 'Type a call as `tool name=value ...` or `tool {"name": value}`. Or: help, give up, quit (to go on later).'


def print_task(game: "Play") -> None:
    say(f"# Task {game.task}\n\n{game.briefing}\n\n# Tools")
    for tool in game.tools:
        function = tool["function"]
        say(f"\n{function['name']}: {function.get('description', '')}\n  {to_json(function.get('parameters', {}))}")


def print_verdict(episode: Episode, as_json: bool) -> None:
    verdict = episode.verdict
    if as_json:
        graded = {"passed": verdict.passed, "score": verdict.score, "failed": verdict.failed_items} if verdict else {}
        print_json(
            episode.model_dump(mode="json", include={"task", "agent", "ending", "unscored", "diagnosis"}) | graded
        )
    elif verdict:
        say(f"{'Passed' if verdict.passed else 'Failed'}, with a score of {verdict.score:.2f}.")
        for item in verdict.failed_items:
            say(f"  {item}")
        if episode.diagnosis and episode.diagnosis.rule:
            say(f"This is what overlooking {episode.diagnosis.rule} gives. {episode.diagnosis.quote or ''}".rstrip())


async def converse(game: "Play") -> None:
    """Take calls from the keyboard until the episode ends or the player leaves."""
    if game.done:
        warn("This episode is over; to play again, choose another --agent or --out.")
        return
    print_task(game)
    say(f"\n{_HELP}")
    while not game.done and (line := _read()) != "quit":
        if line == "give up":
            await game.give_up()
        elif line == "help":
            print_task(game)
            say(f"\n{_HELP}")
        elif line:
            await _call(game, line)
    if not game.done:
        warn("Saved. The same command goes on from here.")


async def _call(game: "Play", line: str) -> None:
    tool, _, rest = line.partition(" ")
    schemas = {each["function"]["name"]: each["function"].get("parameters", {}) for each in game.tools}
    try:
        arguments = _arguments(rest.strip(), schemas.get(tool, {}).get("properties", {}))
    except (ValueError, RecursionError) as error:
        say(f"No call was made: {error}. {_HELP}")
    else:
        say(json.dumps(json.loads(await game.call(tool, arguments)), indent=2, ensure_ascii=False))


def _arguments(text: str, properties: JsonObject) -> Json:
    if text.startswith("{"):
        return json.loads(text)
    arguments = {}
    for word in shlex.split(text):
        name, equals, value = word.partition("=")
        if not equals:
            raise ValueError(f"{word!r} is not name=value")
        arguments[name] = value
        if properties.get(name, {}).get("type") != "string":
            with suppress(ValueError):
                arguments[name] = json.loads(value)
    return arguments


def _read() -> str:
    try:
        with _interruptible():
            return input("> " if sys.stdin.isatty() else "").strip()
    except EOFError:
        return "quit"


@contextmanager
def _interruptible() -> Iterator[None]:
    """asyncio takes Ctrl-C as a cancellation, which a blocked `input` would not notice."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
