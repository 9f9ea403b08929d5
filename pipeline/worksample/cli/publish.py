from typing import Annotated

from typer import Argument, Option

from worksample.cli import options
from worksample.cli.terminal import print_json, print_table, say, showing_progress


def publish(
    run: Annotated[str, Argument(metavar="RUN", help="A run or dataset folder.")],
    repo: Annotated[str, Option("--repo", metavar="ORG/NAME", help="The dataset repository; created if need be.")],
    public: Annotated[bool, Option("--public", help="Let anyone read it, earlier commits too.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="List what would leave this machine, and stop.")] = False,
    include: Annotated[str, Option("--include", metavar="trivial,rejected", help="Upload these configs too.")] = "",
    seed: options.Seed = None,
    per_level: options.PerLevel = None,
    config: options.Config = None,
    as_json: options.AsJson = False,
) -> None:
    """Upload a dataset, with its documents' text, to the Hugging Face Hub. Private unless --public."""
    from worksample.runs import publishing

    with showing_progress() as progress:
        result = publishing.publish(
            run,
            repo=repo,
            public=public,
            dry_run=dry_run,
            include=include,
            config=config,
            progress=progress,
            seed=seed,
            per_level=per_level,
        )
    if as_json:
        print_json(result)
        return
    print_table(["file", "bytes"], [(name, f"{size:,}") for name, size in result.files.items()])
    say(f"\nRows: {', '.join(f'{name} {rows:,}' for name, rows in result.rows.items())}")
    say(f"The full text of these documents is included: {', '.join(result.documents)}")
    visibility = "public" if result.public else "private"
    if result.url:
        say(f"Published ({visibility}): {result.url}")
    else:
        say(f"Dry run: nothing was uploaded. Without --dry-run, these files go to {result.repo} ({visibility}).")
