"""The hardening stage: while the pool always passes a blueprint's top level, add one; and keep hard from being unfair.

It keeps no state of its own. A rerun starts again from the first blueprint, and replays cached replies and episodes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from pathlib import Path

from worksample.branches import together
from worksample.drafting import hardener, reviewer
from worksample.drafting.draft import Draft, Setback
from worksample.drafting.excerpts import Text
from worksample.drafting.folders import save_blueprint
from worksample.drafting.graph import complete
from worksample.drafting.sampling import SEEDS, certified
from worksample.drafting.team import Team
from worksample.errors import Fault, Paused
from worksample.probing.identity import versions
from worksample.records.base import to_json
from worksample.records.blueprint import Blueprint, Objection
from worksample.records.drafting import Round
from worksample.records.episode import Conditions, Episode
from worksample.records.task import Bundle, Task
from worksample.runs.calibrating import conditions_for, pool_of
from worksample.runs.inputs import Inputs
from worksample.runs.stops import Stops
from worksample.runs.workspace import Workspace
from worksample.storage.files import write_text
from worksample.storage.journal import Journal

HARDENED = "hardened"
_EPISODES = 8
"""Passing this many, over several seeds, counts as always."""
_FAILURES_READ = 3
Attempt = tuple[Task, Episode]


async def harden_all(
    workspace: Workspace, team: Team, inputs: Inputs, blueprints: Sequence[Blueprint], stops: Stops
) -> tuple[list[Blueprint], list[Round]]:
    played = _played(workspace)
    courses = [_Course(workspace, team, inputs, played, blueprint, []) for blueprint in blueprints]

    async def follow(course: _Course) -> None:
        with stops.holding(course.blueprint.id):
            await course.follow()
        workspace.progress.advance("harden")

    workspace.progress.start("harden", len(courses))
    await together(*map(follow, courses))
    rounds = [round for course in courses for round in course.rounds]
    write_text(workspace.folder / "hardening.jsonl", "".join(f"{to_json(round)}\n" for round in rounds))
    return [course.blueprint for course in courses], rounds


@dataclass
class _Course:
    """One blueprint's way through hardening."""

    workspace: Workspace
    team: Team
    inputs: Inputs
    played: list[Episode] | None
    blueprint: Blueprint
    """The latest version that is fit to publish."""
    rounds: list[Round]

    async def follow(self) -> None:
        settings, original = self.workspace.settings, self.blueprint
        sound, candidate, mendings = original, original, 0
        while attempts := await self._attempts(candidate):
            draft = Draft.of_blueprint(candidate, Text(self.inputs.documents_of(candidate), settings.context_chars))
            failures = [attempt for attempt in attempts if not _passed(attempt)][:_FAILURES_READ]
            rulings = await together(*(reviewer.review_failure(self.team, draft, *failure) for failure in failures))
            unfair = [(task, r.evidence) for (task, _), r in zip(failures, rulings, strict=True) if not r.fair]
            if unfair:
                self._record(candidate, attempts, rulings, "unfair, and sent to repair")
                task, evidence = unfair[0]
                setback = Setback(f"An agent failed unfairly. {evidence}", evidence, task)
                mendings += 1
                draft = replace(draft, setback=setback)
                if mendings <= settings.repair_rounds:
                    draft = await complete(self.team, draft)
            else:
                sound = self.blueprint = candidate
                more = not failures and candidate.levels < original.levels + settings.harden_rounds
                outcome = "hard enough" if failures else "always passed"
                self._record(candidate, attempts, rulings, outcome)
                if not more:
                    return
                draft = await complete(self.team, await hardener.add_level(self.team, draft, attempts))
            if not draft.accepted:
                self._give_up(draft, sound, unfair=bool(unfair) and candidate.levels == sound.levels)
                return
            candidate = draft.result
            save_blueprint(self.inputs.shelved(candidate), self.workspace.folder / HARDENED / candidate.id)

    async def _attempts(self, blueprint: Blueprint) -> list[Attempt]:
        documents = self.inputs.documents_of(blueprint)
        made = await together(*(self.team.make_task(blueprint, documents, blueprint.levels, s) for s in range(SEEDS)))
        tasks = certified(made)
        if tasks and self.played is not None:
            return self._played_attempts(blueprint, tasks)
        settings = self.workspace.settings
        pool = pool_of(settings)

        async def attempt(task: Task, agent: int, repeat: int) -> Attempt:
            bundle = Bundle(task=task, blueprint=blueprint, documents=documents)
            episode = await self.workspace.episode(
                bundle, pool[agent], conditions_for(bundle, settings, "unaided", repeat)
            )
            if episode.verdict is None:
                raise Fault(f"{episode.agent}: {episode.unscored}")
            return task, episode

        seats = ((task, agent, repeat) for repeat, task, agent in product(range(_EPISODES), tasks, range(len(pool))))
        return await together(*(attempt(*seat) for seat in islice(seats, max(_EPISODES, 2 * len(pool)))))

    def _played_attempts(self, blueprint: Blueprint, tasks: list[Task]) -> list[Attempt]:
        attempts = []
        for task in tasks:
            current = versions(Bundle(task=task, blueprint=blueprint, documents=[]), Conditions())
            attempts += [(task, e) for e in self.played or () if current.items() <= e.versions.items()]
        if not attempts:
            self.workspace.progress.note(f"Waiting for an episode of {tasks[0].id}.")
            raise Paused(
                f"record an episode of each task named above in {self.workspace.settings.played}, and run "
                f"the same command again; changed blueprints are in {self.workspace.folder / HARDENED}"
            )
        return attempts

    def _record(
        self, blueprint: Blueprint, attempts: list[Attempt], rulings: list[reviewer.Fairness], outcome: str
    ) -> None:
        self.rounds.append(
            Round(
                blueprint=blueprint.id,
                level=blueprint.levels,
                features=sorted({feature for task, _ in attempts for feature in task.features}),
                episodes=len(attempts),
                passed=sum(map(_passed, attempts)),
                fair_failures=[ruling.evidence for ruling in rulings if ruling.fair],
                unfair_failures=[ruling.evidence for ruling in rulings if not ruling.fair],
                outcome=outcome,
            )
        )

    def _give_up(self, draft: Draft, sound: Blueprint, *, unfair: bool) -> None:
        """A new level that cannot be mended is dropped. An old one that is unfair takes its blueprint with it."""
        assert draft.setback
        objection = Objection(reason="strict_checks", evidence=self.rounds[-1].unfair_failures[0]) if unfair else None
        self.blueprint = sound.replace(objection=objection)
        why = draft.setback.headline.splitlines()[0]
        outcome = f"{self.rounds[-1].outcome}; level {draft.design.levels} could not be mended: {why}"
        self.rounds[-1] = self.rounds[-1].replace(outcome=outcome)
        save_blueprint(self.inputs.shelved(self.blueprint), self.workspace.folder / HARDENED / sound.id)


def _played(workspace: Workspace) -> list[Episode] | None:
    """The clean, scored episodes in and under the folder that stands in for the pool, if there is one."""
    if workspace.settings.played is None:
        return None
    files = sorted(Path(workspace.settings.played).rglob("episodes.jsonl"))
    episodes = (episode for file in files for episode in Journal(file, Episode))
    return [e for e in episodes if e.verdict and (e.conditions.aid, e.conditions.faults) == ("unaided", "E0")]


def _passed(attempt: Attempt) -> bool:
    return bool(attempt[1].verdict and attempt[1].verdict.passed)
