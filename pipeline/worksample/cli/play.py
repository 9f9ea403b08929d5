"""`worksample play`."""

import json
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from worksample.branches import wait_for
from worksample.cli import options
from worksample.cli.terminal import Lines, print_json, say, warn
from worksample.errors import InputError

if TYPE_CHECKING:
    from worksample.records.base import Json
    from worksample.runs.playing import Play

_CALLS = '[{"tool": "NAME", "arguments": {}}, ...]'


def play(
    tasks: options.Tasks,
    task: options.OneTask = None,
    agent: options.AgentName = "player",
    out: options.Out = None,
    show: Annotated[bool, Option("--show", help="Print the instruction and the tools.")] = False,
    call: Annotated[str | None, Option("--call", metavar="TOOL", help="Make one call and print its result.")] = None,
    arguments: Annotated[str | None, Option("--arguments", metavar="JSON", help="The arguments of --call.")] = None,
    calls: Annotated[str | None, Option("--calls", metavar="JSON", help="A list of tool and arguments.")] = None,
    give_up: Annotated[bool, Option("--give-up", help="End the episode without an answer.")] = False,
    verdict: Annotated[bool, Option("--verdict", help="Print the verdict of the finished episode.")] = False,
    faults: options.OneFaultMode = "E0",
    world: options.World = None,
    world_model: options.WorldModel = None,
    judge: options.Judge = None,
    user_model: options.UserModel = None,
    per_level: options.PerLevel = None,
    seed: options.Seed = None,
    api_base: options.ApiBase = None,
    batch: options.Batch = None,
    budget_usd: options.BudgetUsd = None,
    config: options.Config = None,
    as_json: options.AsJson = False,
) -> None:
    """Work a task yourself, or from a script, one command at a time. You see only what an agent would."""
    from worksample.runs import playing

    moves = _moves(call, arguments, calls)
    opened = playing.play(
        tasks,
        task=task,
        agent=agent,
        out=out,
        faults=faults,
        world=world,
        config=config,
        progress=Lines(),
        world_model=world_model,
        judge=judge,
        user_model=user_model,
        per_level=per_level,
        seed=seed,
        api_base=api_base,
        batch=batch,
        budget_usd=budget_usd,
    )
    if wait_for(_work(opened, show, moves, give_up, verdict, as_json)):
        raise Exit(1)


async def _work(
    opened: AbstractAsyncContextManager["Play"],
    show: bool,
    moves: list[tuple[str, "Json"]],
    give_up: bool,
    verdict: bool,
    as_json: bool,
) -> bool:
    """Whether the episode is over and unscored."""
    from worksample.cli.prompting import converse, print_task, print_verdict

    async with opened as game:
        if not (show or moves or give_up or verdict):
            await converse(game)
            verdict = game.done
        if show and as_json:
            print_json({"task": game.task, "instruction": game.instruction, "tools": game.tools, "done": game.done})
        elif show:
            print_task(game)
        await _make(game, moves)
        if give_up:
            await game.give_up()
        if verdict:
            print_verdict(game.episode(), as_json)
        if unscored := game.done and game.episode().unscored:
            warn(f"The episode is unscored: {unscored}. `--verdict` grades it again.")
        return bool(unscored)


async def _make(game: "Play", moves: list[tuple[str, "Json"]]) -> None:
    for made, move in enumerate(moves, 1):
        say(await game.call(*move))
        if game.done:
            rest = f" The last {len(moves) - made} calls were not made." if made < len(moves) else ""
            warn(f"The episode is over, and recorded in {game.folder}.{rest}")
            return


def _moves(call: str | None, arguments: str | None, calls: str | None) -> list[tuple[str, "Json"]]:
    """JSON that does not parse is a slip of the shell more often than of the player, so it costs no step."""
    if call is not None and calls is not None:
        raise InputError("give either --call or --calls")
    if call is not None:
        return [(call, _parsed("--arguments", arguments or "{}"))]
    if arguments is not None:
        raise InputError("--arguments needs --call TOOL")
    if calls is None:
        return []
    listed = _parsed("--calls", calls)
    if not (listed and isinstance(listed, list) and all(map(_is_call, listed))):
        raise InputError(f"--calls takes a list such as {_CALLS}")
    return [(each["tool"], each.get("arguments", {})) for each in listed]


def _is_call(given: "Json") -> bool:
    return isinstance(given, dict) and isinstance(given.get("tool"), str) and given.keys() <= {"tool", "arguments"}


def _parsed(flag: str, text: str) -> "Json":
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{flag}: not valid JSON ({error}); no call was made") from error
