from pathlib import Path
from typing import Annotated

from typer import Option

from worksample.cli import options
from worksample.cli.terminal import print_json, say, showing_progress


def export(
    tasks: options.Tasks,
    format: Annotated[str, Option("--format", metavar="occubench|chat", help="OccuBench's layout, or training rows.")],
    out: Annotated[
        Path | None, Option("--out", help="The folder to write (default: generated/runs/export-FORMAT).")
    ] = None,
    split: Annotated[
        str | None, Option("--split", help="test, frontier, train or all (default: train for chat, otherwise all).")
    ] = None,
    episodes: Annotated[
        Path | None, Option("--episodes", help="For chat: an evaluation whose passing episodes are added.")
    ] = None,
    seed: options.Seed = None,
    per_level: options.PerLevel = None,
    config: options.Config = None,
    as_json: options.AsJson = False,
) -> None:
    """Write tasks in OccuBench's layout, or their reference runs and passing episodes as training data."""
    from worksample.runs import exporting

    with showing_progress() as progress:
        result = exporting.export(
            tasks,
            format=format,
            out=out,
            split=split,
            episodes=episodes,
            config=config,
            progress=progress,
            seed=seed,
            per_level=per_level,
        )
    if as_json:
        print_json(result)
    else:
        say(f"Wrote {result.folder} (split: {result.split}, tasks: {result.tasks:,}, rows: {result.rows:,})")
