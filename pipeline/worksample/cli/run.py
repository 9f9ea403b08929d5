"""`worksample run`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from worksample.branches import wait_for
from worksample.cli import options
from worksample.cli.terminal import showing_progress


def run(
    context: Context,
    sources: Annotated[
        list[Path] | None,
        Argument(metavar="DOCS_OR_BLUEPRINTS...", help="Files or folders (default: the bundled samples)."),
    ] = None,
    out: options.Out = None,
    model: options.Model = None,
    pool: options.Pool = None,
    filter: options.Filter = None,
    seed: options.Seed = None,
    per_level: options.PerLevel = None,
    scenarios: options.Scenarios = None,
    together: Annotated[bool | None, Option("--together", help="Let a scenario draw on several documents.")] = None,
    until: options.Until = "dataset",
    harden: options.Harden = None,
    played: Annotated[
        str | None, Option(metavar="FOLDER", help="Harden against episodes recorded there, in place of the pool.")
    ] = None,
    without_documents: options.WithoutDocuments = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Validate and estimate. Calls no model.")] = False,
    scheduler: options.Scheduler = None,
    api_base: options.ApiBase = None,
    concurrency: options.Concurrency = None,
    batch: options.Batch = None,
    budget_usd: options.BudgetUsd = None,
    config: options.Config = None,
    as_json: options.AsJson = False,
) -> None:
    """Turn documents or blueprints into a certified, calibrated dataset."""
    from worksample.cli.generated import print_generated
    from worksample.runs.generating import generate

    given = {name: value for name, value in context.params.items() if name not in ("sources", "as_json")}
    with showing_progress() as progress:
        result = wait_for(generate(*sources or (), progress=progress, **given))
    print_generated(result, as_json=as_json)
