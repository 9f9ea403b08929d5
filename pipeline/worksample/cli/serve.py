"""`worksample serve`."""

from typer import Exit

from worksample.branches import wait_for
from worksample.cli import options
from worksample.cli.terminal import warn


def serve(
    tasks: options.Tasks,
    task: options.OneTask = None,
    agent: options.AgentName = "mcp",
    out: options.Out = None,
    faults: options.OneFaultMode = "E0",
    world: options.World = None,
    world_model: options.WorldModel = None,
    judge: options.Judge = None,
    user_model: options.UserModel = None,
    per_level: options.PerLevel = None,
    seed: options.Seed = None,
    api_base: options.ApiBase = None,
    budget_usd: options.BudgetUsd = None,
    config: options.Config = None,
) -> None:
    """Offer a task's tools over MCP on stdio, so that any agent product can sit the test."""
    from worksample.integrations import mcp_server

    episode = wait_for(
        mcp_server.serve(
            tasks,
            task=task,
            agent=agent,
            out=out,
            faults=faults,
            world=world,
            config=config,
            world_model=world_model,
            judge=judge,
            user_model=user_model,
            per_level=per_level,
            seed=seed,
            api_base=api_base,
            budget_usd=budget_usd,
        )
    )
    # The client can read stderr and the exit code, so neither tells a pass from a failure.
    if episode.verdict is None:
        warn("The episode is unscored; results.json says why.")
        raise Exit(1)
