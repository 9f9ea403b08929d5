"""The reviewer: is a certified blueprint true to its documents, and was a failure on it fair?"""

from collections.abc import Iterator

from pydantic import StrictBool

from worksample.drafting.draft import Draft, Setback, Update
from worksample.drafting.sampling import certified
from worksample.drafting.team import Team
from worksample.records.base import Record
from worksample.records.blueprint import Objection
from worksample.records.episode import Episode
from worksample.records.task import Task


class RuleVerdict(Record):
    id: str
    faithful: StrictBool
    note: str = ""


class Convention(Record):
    convention: str
    found_in: str | None


class Review(Record):
    rules: list[RuleVerdict]
    conventions: list[Convention]
    leaks: list[str]

    def objections(self) -> Iterator[Objection]:
        for rule in [rule for rule in self.rules if not rule.faithful]:
            yield Objection(reason="ungrounded", evidence=f"Rule {rule.id} departs from the documents: {rule.note}")
        for entry in [entry for entry in self.conventions if not entry.found_in]:
            yield Objection(reason="strict_checks", evidence=f"The candidate cannot see this: {entry.convention}")
        for leak in self.leaks:
            yield Objection(reason="leak", evidence=f"The candidate is shown this: {leak}")


class Fairness(Record):
    evidence: str
    fair: StrictBool


async def review(team: Team, draft: Draft) -> Update:
    """The reviewer sees neither the solution nor the generator, so its findings may go to the examiner."""

    def check(reply: Review) -> list[str]:
        judged = {verdict.id for verdict in reply.rules}
        return [f"there is no verdict on the rule {rule.id}" for rule in draft.design.rules if rule.id not in judged]

    sample = max(certified(draft.samples), key=lambda task: task.level)
    briefing = draft.briefing(checks=draft.checks, sample=sample)
    reply = await team["reviewer"].ask("reviewer", Review, check=check, **briefing)
    if objections := list(reply.objections()):
        evidence = "\n".join(objection.evidence for objection in objections)
        return {"setback": Setback(evidence, evidence, objection=objections[0].replace(evidence=evidence))}
    summary = (
        f"Reviewed by {team['reviewer'].spec.name}: all {len(draft.design.rules)} rules fit the documents, "
        f"{len(reply.conventions)} conventions are stated where an agent sees them, and nothing leaks."
    )
    return {"design": draft.design.replace(review=summary)}


async def review_failure(team: Team, draft: Draft, task: Task, episode: Episode) -> Fairness:
    return await team["reviewer"].ask("fairness", Fairness, **draft.briefing(task=task, episode=episode))
