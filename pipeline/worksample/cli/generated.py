"""What `run` and `new` print when they end."""

import typer

from worksample.cli.funnel import print_funnel
from worksample.cli.terminal import print_json, print_table, say
from worksample.records.drafting import Estimate, Generated, Round


def print_generated(result: Generated, *, as_json: bool) -> None:
    """Exits with 1 if work failed, or if the run reached a dataset and kept nothing."""
    if as_json:
        _print_json(result)
    else:
        _print_text(result)
    if result.funnel.failed or (result.info and not result.funnel.kept):
        raise typer.Exit(1)


def _print_json(result: Generated) -> None:
    paid = {"model_calls": result.usage.calls, "cost_usd": result.usage.cost_usd}
    measured = result.info.model_dump(include={"pool", "agents", "flags", "usage"}) if result.info else {}
    dataset = {"dataset": str(result.folder / "dataset")} if result.info else {}
    rest = result.model_dump(mode="json", exclude={"info", "usage"}, exclude_none=True)
    print_json(result.funnel.model_dump() | paid | dataset | measured | rest)


def _print_text(result: Generated) -> None:
    problems = [(source.file, source.note) for source in result.sources if source.note] + list(result.failures.items())
    for name, problem in problems:
        say(f"{name}: {problem}")
    if problems:
        say()
    if result.hardening:
        _print_hardening(result.hardening)
    if result.estimate:
        _print_estimate(result.estimate)
    elif result.info:
        print_funnel(result.info)
        say(f"\ndataset  {result.folder / 'dataset'}\nreport   {result.folder / 'report.html'}")
    else:
        _print_stop(result)


def _print_stop(result: Generated) -> None:
    """Blueprints that were given stay where they are, so the folder may hold nothing to edit."""
    editable = result.folder / ("blueprints" if result.blueprints else "rules.yaml")
    first = f"Read and edit {editable}, then" if editable.exists() else "For the dataset,"
    say(f"{first} run the same command without --until.")


def _print_hardening(rounds: list[Round]) -> None:
    rows = [(r.blueprint, r.level, f"{r.passed} of {r.episodes}", r.outcome) for r in rounds]
    print_table(("blueprint", "level", "passed", "outcome"), rows)
    say()


def _print_estimate(estimate: Estimate) -> None:
    say(f"The input is valid. Expect up to {estimate.blueprints} blueprints and {estimate.tasks} tasks.")
    rows = [
        ("draft", estimate.drafting_calls, _dollars(estimate.drafting_usd)),
        ("probe", estimate.probing_calls, _dollars(estimate.probing_usd)),
    ]
    print_table(("stage", "model calls, roughly", "cost, before any cache or batch discount"), rows)


def _dollars(cost: float | None) -> str:
    return "price unknown" if cost is None else f"${cost:.2f}"
