"""`worksample evaluate`."""

from typing import Annotated, Any

from typer import Exit, Option

from worksample.branches import wait_for
from worksample.cli import options
from worksample.cli.terminal import print_json, showing_progress
from worksample.errors import InputError

_AGENT = "Models, names in worksample.yaml, module:function or builtin/NAME (default: the model in worksample.yaml)."


def evaluate(
    tasks: options.Tasks,
    agent: Annotated[list[str] | None, Option("--agent", metavar="A,B", help=_AGENT)] = None,
    out: options.Out = None,
    faults: Annotated[str, Option(metavar="E0,E2", help="E0 clean, E1 errors, E2 spoiled replies, E3 both.")] = "E0",
    fault_count: Annotated[int, Option(help="Outages in an episode.")] = 2,
    fault_duration: Annotated[int, Option(help="Calls that an outage lasts.")] = 2,
    repeats: Annotated[int, Option(help="Episodes for each task, agent and fault mode.")] = 1,
    task: Annotated[list[str] | None, Option("--task", metavar="ID,ID", help="Only these tasks.")] = None,
    split: Annotated[str | None, Option(help="Only test, frontier, train or trivial (default: all kept).")] = None,
    limit: Annotated[int | None, Option(help="Only the first so many tasks.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Check the options and estimate the cost.")] = False,
    fidelity: Annotated[bool, Option("--fidelity", help="Run no agent: compare --world-model with the code.")] = False,
    world: options.World = None,
    world_model: options.WorldModel = None,
    judge: options.Judge = None,
    user_model: options.UserModel = None,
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
    """Run agents on tasks: which one to deploy, how it breaks, and whether a gap is real."""
    from worksample.cli.standings import print_evaluation, print_forecast
    from worksample.runs import evaluating

    shared: dict[str, Any] = {"out": out, "task": task and ",".join(task), "split": split, "limit": limit}
    shared |= {"world_model": world_model, "judge": judge, "user_model": user_model, "config": config}
    shared |= {"per_level": per_level, "seed": seed, "scheduler": scheduler, "api_base": api_base}
    shared |= {"concurrency": concurrency, "batch": batch, "budget_usd": budget_usd}
    if fidelity and (agent or dry_run):
        raise InputError("--fidelity takes neither --agent nor --dry-run; for a cheap trial, give it --limit 1")
    if fidelity:
        _measure_fidelity(tasks, shared, as_json)
        return
    with showing_progress() as progress:
        result = wait_for(
            evaluating.evaluate(
                tasks,
                agent=agent and ",".join(agent),
                faults=faults,
                fault_count=fault_count,
                fault_duration=fault_duration,
                world=world,
                repeats=repeats,
                dry_run=dry_run,
                progress=progress,
                **shared,
            )
        )
    if as_json:
        print_json(result.model_dump(mode="json", exclude={"episodes"}))
    elif result.forecast:
        print_forecast(result.forecast)
    else:
        print_evaluation(result)
    if result.unscored:
        raise Exit(1)


def _measure_fidelity(tasks: str, shared: dict[str, Any], as_json: bool) -> None:
    from worksample.cli.standings import print_fidelity
    from worksample.runs.fidelity import fidelity

    with showing_progress() as progress:
        result = wait_for(fidelity(tasks, progress=progress, **shared))
    (print_json if as_json else print_fidelity)(result)
    if result.unscored:
        raise Exit(1)
