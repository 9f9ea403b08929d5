"""`worksample calibrate`."""

import typer

from worksample.branches import wait_for
from worksample.cli import options
from worksample.cli.terminal import print_json, say, showing_progress


def calibrate(
    tasks: options.Tasks,
    out: options.Out = None,
    pool: options.Pool = None,
    filter: options.Filter = None,
    without_documents: options.WithoutDocuments = None,
    per_level: options.PerLevel = None,
    seed: options.Seed = None,
    scheduler: options.Scheduler = None,
    api_base: options.ApiBase = None,
    concurrency: options.Concurrency = None,
    batch: options.Batch = None,
    budget_usd: options.BudgetUsd = None,
    config: options.Config = None,
    as_json: options.AsJson = False,
) -> None:
    """Measure existing tasks for another pool or policy, and write them as a new dataset."""
    from worksample.cli.funnel import print_funnel
    from worksample.runs import calibrating

    with showing_progress() as progress:
        result = wait_for(
            calibrating.calibrate(
                tasks,
                out=out,
                config=config,
                progress=progress,
                pool=pool,
                filter=filter,
                without_documents=without_documents,
                per_level=per_level,
                seed=seed,
                scheduler=scheduler,
                api_base=api_base,
                concurrency=concurrency,
                batch=batch,
                budget_usd=budget_usd,
            )
        )
    info, dataset = result.info, str(result.folder / "dataset")
    if as_json:
        work = {"episodes": result.episodes, "model_calls": result.usage.calls, "cost_usd": result.usage.cost_usd}
        measured = info.model_dump(include={"pool", "policy", "agents", "flags"})
        print_json(measured | info.funnel.model_dump() | work | {"dataset": dataset})
    else:
        print_funnel(info)
        say(f"\nWrote {dataset} after {result.episodes} new episodes.")
    if info.funnel.failed or not info.funnel.kept:
        raise typer.Exit(1)
