"""The report on an evaluation."""

from collections.abc import Iterable
from pathlib import Path
from random import Random

from worksample.publishing.report.page import Entry, open_page
from worksample.publishing.report.tasks import has_model_written_source, task_entries
from worksample.records.dataset import TaskSet
from worksample.records.episode import Episode
from worksample.records.evaluation import Evaluation

MAX_EPISODES = 10_000
"""The most that the viewer holds. The figures always cover them all."""

_ROW = {"id", "task", "blueprint", "industry", "level", "agent", "simulated"}


def write_evaluation_report(
    evaluation: Evaluation, episodes: Iterable[Episode], tasks: TaskSet | None, path: Path
) -> None:
    """Write the leaderboard, the failures, the episodes and their tasks as one HTML file."""
    total = sum(agent.scored + agent.unscored for agent in evaluation.agents)
    tasks = tasks or TaskSet([])
    with open_page(path) as page:
        page.summarise(
            kind="evaluation",
            name=Path(evaluation.source).name,
            evaluation=evaluation.model_dump(exclude={"source", "folder", "episodes"}),
            total_episodes=total,
            model_written=has_model_written_source(tasks),
            pool=tasks.info.agents,
            counts={
                "episodes": page.collect("episodes", map(_entry, _sampled(episodes, total))),
                "tasks": page.collect("tasks", task_entries(tasks, page)),
            },
        )


def _sampled(episodes: Iterable[Episode], total: int) -> Iterable[Episode]:
    """At random, since the first or every nth would leave out whole blueprints, agents or fault modes."""
    if total <= MAX_EPISODES:
        return episodes
    chosen = set(Random(0).sample(range(total), MAX_EPISODES))
    return (episode for index, episode in enumerate(episodes) if index in chosen)


def _entry(episode: Episode) -> Entry:
    verdict, diagnosis = episode.verdict, episode.diagnosis
    row = episode.model_dump(include=_ROW) | {
        "faults": episode.conditions.faults,
        "outcome": "unscored" if verdict is None else "passed" if verdict.passed else "failed",
        "score": verdict and verdict.score,
        "failure": diagnosis and diagnosis.failure,
        "rule": diagnosis and diagnosis.rule,
        "calls": len(episode.steps),
    }
    # Conditions hold each model's address and parameters, which a shared page should not.
    detail = episode.model_dump(exclude={"messages", "final_state", "conditions", "versions"})
    said = [message.get("content") for message in episode.messages if message.get("role") == "assistant"]
    simulator = episode.conditions.world_model if episode.conditions.world == "model" else None
    return Entry(
        row, row | detail | {"said": [text for text in said if text], "simulator": simulator and simulator.name}
    )
