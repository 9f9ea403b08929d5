"""`worksample certify`."""

from typing import Annotated

import typer

from worksample.branches import wait_for
from worksample.cli import options
from worksample.cli.terminal import print_json, say, showing_progress

_SHOWN = 10


def certify(
    tasks: options.Tasks,
    every: Annotated[int, typer.Option(metavar="N", help="Take only every N-th task.")] = 1,
    per_level: options.PerLevel = None,
    seed: options.Seed = None,
    scheduler: options.Scheduler = None,
    config: options.Config = None,
    as_json: options.AsJson = False,
) -> None:
    """Prove that tasks are valid, solvable, and checked neither too loosely nor too strictly. Calls no model."""
    from worksample.runs import certifying

    given = {"per_level": per_level, "seed": seed, "scheduler": scheduler}
    with showing_progress() as progress:
        result = wait_for(certifying.certify(tasks, every=every, config=config, progress=progress, **given))
    failures = [{"task": id, "reason": c.reason, "evidence": c.evidence} for id, c in result.refused.items()]
    if as_json:
        print_json({"certified": result.certified, "rejected": result.rejected, "failures": failures})
    else:
        for failure in list({failure["evidence"]: failure for failure in reversed(failures)}.values())[::-1][:_SHOWN]:
            say("{task}: {reason}: {evidence}".format(**failure).replace("\n", "\n    "))
        reasons = ", ".join(f"{count} {reason}" for reason, count in result.rejected.items())
        say(f"certified {result.certified}, rejected {len(failures)}" + (f" ({reasons})" if reasons else ""))
    if failures or not result.certified:
        raise typer.Exit(1)
