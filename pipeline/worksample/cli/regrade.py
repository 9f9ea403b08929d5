"""`worksample regrade`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from worksample.branches import wait_for
from worksample.cli import options
from worksample.cli.terminal import print_json, showing_progress


def regrade(
    evaluation: Annotated[Path, Argument(metavar="EVALUATION", help="The --out folder of evaluate, play or serve.")],
    tasks: Annotated[str | None, Option("--tasks", help="The blueprint or dataset with the changed checks.")] = None,
    judge: options.Judge = None,
    api_base: options.ApiBase = None,
    concurrency: options.Concurrency = None,
    batch: options.Batch = None,
    budget_usd: options.BudgetUsd = None,
    config: options.Config = None,
    as_json: options.AsJson = False,
) -> None:
    """Grade recorded episodes again, with changed checks or another judge, and list the verdicts that flip."""
    from worksample.cli.standings import print_regrading
    from worksample.runs import regrading

    with showing_progress() as progress:
        result = wait_for(
            regrading.regrade(
                evaluation,
                tasks=tasks,
                config=config,
                progress=progress,
                judge=judge,
                api_base=api_base,
                concurrency=concurrency,
                batch=batch,
                budget_usd=budget_usd,
            )
        )
    if as_json:
        summary = result.evaluation.model_dump(mode="json", exclude={"episodes"})
        print_json(result.model_dump(mode="json", exclude={"evaluation"}) | summary)
    else:
        print_regrading(result)
    if result.left:
        raise Exit(1)
