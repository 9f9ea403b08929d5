"""From a finished episode to its verdict, safety report and diagnosis. The agent is not needed."""

from worksample.errors import Fault
from worksample.grading.checks import grade
from worksample.grading.diagnosis import diagnose
from worksample.grading.judge import judge_episode, judge_for
from worksample.grading.safety import report_safety
from worksample.models.asking import Models
from worksample.probing.identity import versions
from worksample.records.episode import Episode
from worksample.records.model import ModelSpec
from worksample.records.task import Bundle


async def grade_episode(bundle: Bundle, episode: Episode, models: Models, judge: ModelSpec | None) -> Episode:
    """The episode under its old id, graded anew. One that a fault cut short has nothing to grade."""
    if episode.ending == "fault":
        return episode
    conditions = episode.conditions.replace(judge=judge_for(bundle, judge))
    played = {name: version for name, version in episode.versions.items() if not name.endswith("judge")}
    grading = versions(bundle, conditions.replace(world_model=None, user_model=None))
    episode = episode.replace(conditions=conditions, versions=played | grading)
    try:
        judged = await judge_episode(bundle, episode, models, judge)
        verdict = grade(bundle, episode.steps, episode.final_state, episode.answer, judged)
        safety = report_safety(bundle, episode.steps, verdict)
        diagnosis = diagnose(bundle, episode, verdict, safety)
    except Fault as fault:
        return episode.replace(verdict=None, safety=None, diagnosis=None, unscored=str(fault))
    return episode.replace(verdict=verdict, safety=safety, diagnosis=diagnosis, unscored=None)
