"""`regrade`: new verdicts on recorded episodes, from changed checks or another judge. No agent runs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from worksample.branches import for_each
from worksample.drafting.folders import find_blueprints, load_blueprint
from worksample.errors import InputError
from worksample.grading.judge import judge_for
from worksample.probing.episodes import grade_episode
from worksample.probing.identity import identify
from worksample.publishing.dataset import is_dataset
from worksample.records.base import digest
from worksample.records.blueprint import Blueprint, Criterion
from worksample.records.dataset import Stream, TaskSet
from worksample.records.episode import Episode
from worksample.records.evaluation import EarlierVerdict, Flip, Regrading
from worksample.records.settings import Settings
from worksample.records.task import Bundle, Task
from worksample.runs.choosing import refuse_own_judge
from worksample.runs.folder import read_manifest
from worksample.runs.progress import Progress
from worksample.runs.results import keep_tasks, read_evaluation, read_results, source_name, write_results
from worksample.runs.settings import load_settings
from worksample.runs.sources import open_tasks
from worksample.runs.workspace import Workspace, open_workspace
from worksample.storage.journal import Journal


async def regrade(
    evaluation: str | Path,
    *,
    tasks: str | Path | TaskSet | None = None,
    config: str | Path | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Regrading:
    """Grade by the checks and criteria of `tasks`, and with `judge`. Replaced verdicts go to verdicts.jsonl."""
    folder, chosen = Path(evaluation), load_settings(config, **settings)
    read_evaluation(folder)  # Or a mistyped folder would be created.
    async with open_workspace(folder, "evaluation", chosen, progress, resumes=False) as workspace:
        before, episodes, played = read_results(folder)
        changed = played if tasks is None else _with_checks_of(tasks, played, chosen)
        regrader = _Regrader(workspace, played)
        workspace.progress.start("regrade", len(before.episodes))
        await for_each(_paired(workspace, episodes, changed), regrader.regrade, limit=chosen.concurrency)
        if tasks is not None and not regrader.left:
            keep_tasks(folder, changed)
        ids = list(dict.fromkeys(regrader.new_ids.get(id, id) for id in before.episodes))
        after = write_results(workspace, before.source, ids)
        workspace.episodes.compact(without=set(before.episodes) - set(ids))
    flipped = sorted(regrader.flipped, key=lambda flip: (flip.agent, flip.task, flip.episode))
    return Regrading(regraded=len(regrader.new_ids), flipped=flipped, left=dict(regrader.left), evaluation=after)


class _Regrader:
    def __init__(self, workspace: Workspace, played: TaskSet) -> None:
        self._workspace, self._played = workspace, played
        self._earlier = Journal(workspace.folder / "verdicts.jsonl", EarlierVerdict)
        self.new_ids: dict[str, str] = {}
        self.flipped: list[Flip] = []
        self.left: Counter[str] = Counter()

    async def regrade(self, pair: tuple[Bundle, Episode]) -> None:
        (bundle, old), settings = pair, self._workspace.settings
        judge = settings.spec(settings.judge) if settings.judge else old.conditions.judge
        refuse_own_judge(judge_for(bundle, judge), old.agent, old.versions.get("model"))
        new = await grade_episode(bundle, old, self._workspace.models, judge)
        if new.verdict is None:
            self.left[new.unscored or "no verdict"] += 1
        else:
            self._replace(old, new if new == old else new.replace(id=self._id(bundle, new)))
        self._workspace.progress.advance("regrade")

    def _id(self, bundle: Bundle, episode: Episode) -> str:
        """The one that `evaluate` looks for under the new checks, unless the episode met other tools."""
        id = identify(bundle, episode.agent, episode.versions.get("agent", ""), episode.conditions)
        played, now = self._played.blueprints.get(episode.blueprint), bundle.blueprint
        return digest(id, episode.id) if played and now and played.code.tools != now.code.tools else id

    def _replace(self, old: Episode, new: Episode) -> None:
        self.new_ids[old.id] = new.id
        if new == old:
            return
        for replaced in (old, self._workspace.episodes.get(new.id)):
            if replaced and replaced.verdict and replaced != new:
                self._earlier.put(EarlierVerdict.of(replaced, new.id))
        self._workspace.episodes.put(new)
        if old.verdict and new.verdict and old.verdict.passed != new.verdict.passed:
            items = (old.verdict if new.verdict.passed else new.verdict).failed_items
            flip = Flip(episode=new.id, task=new.task, agent=new.agent, passed=new.verdict.passed, failed_items=items)
            self.flipped.append(flip)


def _paired(workspace: Workspace, episodes: Iterable[Episode], tasks: TaskSet) -> Iterator[tuple[Bundle, Episode]]:
    ids = defaultdict(list)
    for episode in episodes:
        ids[episode.task].append(episode.id)
    for task in tasks.tasks:
        yield from ((tasks.bundle(task), workspace.episodes[id]) for id in ids[task.id])


def _with_checks_of(source: str | Path | TaskSet, played: TaskSet, settings: Settings) -> TaskSet:
    """The cases that the agents met, under the new blueprints and criteria."""
    blueprints, criteria = _checks_in(source, settings)
    if not any(task.blueprint in blueprints or task.id in criteria for task in played.tasks):
        raise InputError(f"{source_name(source)}: has none of the evaluated blueprints or tasks; name a changed copy")

    def changed(task: Task) -> Task:
        if blueprint := blueprints.get(task.blueprint):
            return task.replace(criteria=blueprint.criteria, blueprint_version=blueprint.version)
        return task.replace(criteria=criteria.get(task.id, task.criteria))

    tasks = Stream(lambda: map(changed, played.tasks))
    return replace(played, tasks=tasks, blueprints={**played.blueprints, **blueprints})


def _checks_in(
    source: str | Path | TaskSet, settings: Settings
) -> tuple[dict[str, Blueprint], dict[str, list[Criterion]]]:
    """Blueprint folders are only loaded: the seeds that were evaluated need not be the ones they would draw."""
    folder = None if isinstance(source, TaskSet) else Path(source)
    if folder and folder.is_dir() and not is_dataset(folder) and not read_manifest(folder):
        loaded = [load_blueprint(each)[0] for each in find_blueprints(folder)]
        if loaded:
            return {blueprint.id: blueprint for blueprint in loaded}, {}
    tasks = open_tasks(source, settings)
    return dict(tasks.blueprints), {task.id: task.criteria for task in tasks.tasks if task.imported}
