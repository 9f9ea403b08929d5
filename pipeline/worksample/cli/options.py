"""Arguments and flags that several commands share. None means: as in worksample.yaml, or the default."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

_MODELS = "Model calls"

Tasks = Annotated[
    str, Argument(metavar="TASKS", help="A run, dataset or blueprint folder, a Hub id, or OccuBench's data folder.")
]
Out = Annotated[Path | None, Option("--out", help="The folder to work in. Given again, the command resumes.")]
Config = Annotated[Path | None, Option("--config", help="Settings file (default: worksample.yaml, if there is one).")]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Seed = Annotated[int | None, Option("--seed", help="Another seed gives fresh tasks from a blueprint (default: 0).")]
PerLevel = Annotated[int | None, Option("--per-level", help="Tasks for each level of a blueprint (default: 5).")]
Pool = Annotated[str | None, Option("--pool", metavar="A,B", help="The agents that measure difficulty.")]
Filter = Annotated[
    str | None, Option("--filter", help="default, occubench, discriminating, or a policy file of your own.")
]
WithoutDocuments = Annotated[bool | None, Option("--without-documents", help="Also probe without the reference tools.")]
Scheduler = Annotated[str | None, Option("--scheduler", metavar="ADDRESS", help="A Dask scheduler, or 'local'.")]
ApiBase = Annotated[
    str | None, Option("--api-base", help="The URL of an OpenAI-compatible server.", rich_help_panel=_MODELS)
]
Concurrency = Annotated[
    int | None, Option("--concurrency", help="Requests and episodes at once (default: 16).", rich_help_panel=_MODELS)
]
Batch = Annotated[
    bool | None, Option("--batch", help="Call no provider: write batch files and exit 3.", rich_help_panel=_MODELS)
]
BudgetUsd = Annotated[
    float | None, Option("--budget-usd", help="Pause at this total cost (default: 10).", rich_help_panel=_MODELS)
]

_WORLD = "The world"
World = Annotated[
    str | None,
    Option("--world", metavar="code|model", help="Who answers calls (default: code, if any).", rich_help_panel=_WORLD),
]
WorldModel = Annotated[str | None, Option("--world-model", help="The simulator.", rich_help_panel=_WORLD)]
Judge = Annotated[
    str | None, Option("--judge", help="The model for criteria that code cannot check.", rich_help_panel=_WORLD)
]
UserModel = Annotated[
    str | None, Option("--user-model", help="Answers ask_user in place of the script.", rich_help_panel=_WORLD)
]
OneTask = Annotated[str | None, Option("--task", metavar="ID", help="The task (default: the first).")]
AgentName = Annotated[str, Option("--agent", metavar="NAME", help="The name to record the episode under.")]
OneFaultMode = Annotated[str, Option("--faults", metavar="MODE", help="E0, E1, E2 or E3.", rich_help_panel=_WORLD)]
Model = Annotated[
    str | None, Option("--model", help="The model that drafts: a litellm name, or one from worksample.yaml.")
]
Scenarios = Annotated[
    int | None, Option("--scenarios", help="Scenarios for each document, or part of a long one (default: 3).")
]
Until = Annotated[
    str, Option("--until", metavar="rules|blueprints|dataset", help="Stop there, to read and edit before going on.")
]
Harden = Annotated[bool | None, Option("--harden", help="Add levels while the pool always passes the top one.")]
