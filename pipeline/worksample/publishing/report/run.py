"""The report on a run or a dataset."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from worksample.publishing.report.coverage import Coverage
from worksample.publishing.report.page import open_page
from worksample.publishing.report.tasks import has_model_written_source, task_entries
from worksample.publishing.tally import Tally
from worksample.records.base import JsonObject
from worksample.records.dataset import Funnel, TaskSet
from worksample.records.task import USABLE


def write_run_report(tasks: TaskSet, path: Path) -> None:
    """Write the funnel, difficulty, coverage, cost and every task as one HTML file."""
    tally, coverage = Tally(), Coverage(tasks)
    verdicts: Counter[str] = Counter()
    levels: dict[str, int] = {}
    for task in tasks.tasks:
        tally.add(task)
        verdicts[task.verdict] += 1
        levels[task.id] = task.level
        if task.verdict in USABLE:
            coverage.add(task)
    with open_page(path) as page:
        page.summarise(
            kind="run",
            name=tasks.info.name,
            info=tasks.info.model_dump(exclude={"imported_scenarios", "funnel", "agents"}),
            pool=tasks.info.agents,
            funnel=tasks.info.funnel if tasks.info.funnel.drafted else _funnel_of(verdicts),
            kept=_kept(tally),
            probes=_probes(tasks, levels),
            model_written=has_model_written_source(tasks),
            counts={
                "documents": page.collect("documents", coverage.entries()),
                "tasks": page.collect("tasks", task_entries(tasks, page)),
            },
        )


def _funnel_of(verdicts: Counter[str]) -> Funnel:
    """For tasks that were never calibrated."""
    rejected = {verdict: count for verdict, count in verdicts.items() if verdict not in USABLE}
    kept = sum(verdicts[verdict] for verdict in USABLE)
    return Funnel(drafted=verdicts.total(), kept=kept, frontier=verdicts["frontier"], rejected=rejected)


def _kept(tally: Tally) -> JsonObject:
    levels = [
        {"level": number, "tasks": level.tasks, "calls": level.mean_calls, "pass_rate": level.mean_pass_rate}
        for number, level in sorted(tally.levels.items())
    ]
    return {
        "levels": levels,
        "blueprints": len(tally.blueprints),
        "industries": len(tally.industries),
        "drafters": sorted(tally.drafters),
        "uncertified": tally.uncertified,
        "dependent": tally.dependent,
    }


def _probes(tasks: TaskSet, levels: Mapping[str, int]) -> list[JsonObject]:
    """Unaided episodes, by agent and level."""
    scored: Counter[tuple[str, int]] = Counter()
    passed: Counter[tuple[str, int]] = Counter()
    for probe in tasks.probes:
        if probe.aid == "unaided" and probe.task in levels:
            scored[probe.agent, levels[probe.task]] += 1
            passed[probe.agent, levels[probe.task]] += probe.passed
    return [
        {"agent": agent, "level": level, "scored": count, "passed": passed[agent, level]}
        for (agent, level), count in sorted(scored.items())
    ]
