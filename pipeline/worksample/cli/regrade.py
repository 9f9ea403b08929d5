"""`worksample regrade`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from worksample.branches import wait_for
from worksample.cli import options
from worksample.cli.standings import print_evaluation, print_reasons
from worksample.cli.terminal import print_json, print_table, say, showing_progress
from worksample.records.evaluation import Regrading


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
        _print(result)
    if result.left:
        raise Exit(1)


def _print(result: Regrading) -> None:
    say(f"Regraded {result.regraded} episodes, and {len(result.flipped)} flipped.")
    if result.flipped:
        rows = [
            (flip.agent, flip.task, "fail -> pass" if flip.passed else "pass -> fail", "; ".join(flip.failed_items[:2]))
            for flip in result.flipped
        ]
        print_table(("agent", "task", "verdict", "on"), rows)
    print_reasons("Not regraded, and left as they were", result.left)
    say()
    print_evaluation(result.evaluation)
