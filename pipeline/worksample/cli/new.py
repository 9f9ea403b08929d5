"""`worksample new`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from worksample.branches import wait_for
from worksample.cli import options
from worksample.cli.terminal import showing_progress


def new(
    context: Context,
    occupation: Annotated[str | None, Argument(help='Such as "marine cargo surveyor".')] = None,
    documents: Annotated[
        list[Path] | None, Argument(metavar="[DOCS]...", help="Its documents. Without any, a model writes a manual.")
    ] = None,
    from_file: Annotated[Path | None, Option("--from", help="Occupations as CSV, JSON Lines or plain lines.")] = None,
    limit: Annotated[int | None, Option(min=1, help="Take only so many occupations from the file.")] = None,
    out: options.Out = None,
    model: options.Model = None,
    pool: options.Pool = None,
    filter: options.Filter = None,
    seed: options.Seed = None,
    per_level: options.PerLevel = None,
    scenarios: options.Scenarios = None,
    until: options.Until = "dataset",
    harden: options.Harden = None,
    scheduler: options.Scheduler = None,
    api_base: options.ApiBase = None,
    concurrency: options.Concurrency = None,
    batch: options.Batch = None,
    budget_usd: options.BudgetUsd = None,
    config: options.Config = None,
    as_json: options.AsJson = False,
) -> None:
    """Make a dataset for an occupation, from its documents or from its name alone."""
    from worksample.cli.generated import print_generated
    from worksample.runs import domains

    given = {
        name: value for name, value in context.params.items() if name not in ("occupation", "documents", "as_json")
    }
    with showing_progress() as progress:
        result = wait_for(domains.new(occupation, *documents or (), progress=progress, **given))
    print_generated(result, as_json=as_json)
