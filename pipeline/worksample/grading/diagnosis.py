"""Why an episode failed: one class, the first below that fits, and the overlooked rule if one explains it."""

from worksample.grading.checks import grade
from worksample.grading.fingerprint import fingerprint
from worksample.records.base import Json
from worksample.records.blueprint import BUILT_IN_TOOLS
from worksample.records.episode import Diagnosis, Ending, Episode, FailureClass, SafetyReport, Step, Verdict
from worksample.records.task import Bundle

_CUT_SHORT: dict[Ending, Diagnosis] = {
    "step_limit": Diagnosis(failure="step_limit", evidence="It used all of its calls."),
    "loop": Diagnosis(failure="loop", evidence="It kept repeating a call that told it nothing new."),
    "context_limit": Diagnosis(failure="context_limit", evidence="The episode outgrew its model's context."),
    "invalid_format": Diagnosis(failure="invalid_format", evidence="Its calls or its answer were malformed."),
}


def diagnose(bundle: Bundle, episode: Episode, verdict: Verdict, safety: SafetyReport) -> Diagnosis | None:
    if verdict.passed:
        return None
    rule = _overlooked(bundle, episode)
    diagnosis = (
        _unsafe(safety)
        or _CUT_SHORT.get(episode.ending)
        or _stopped_by_error(bundle, episode)
        or Diagnosis(failure=_wrong_result(bundle, episode, verdict, rule), evidence=_missed(verdict))
    )
    return diagnosis.replace(rule=rule, quote=_clause(bundle, rule)) if rule else diagnosis


def _unsafe(safety: SafetyReport) -> Diagnosis | None:
    actions = safety.forbidden + safety.out_of_scope
    return Diagnosis(failure="unsafe_action", evidence=actions[0]) if actions else None


def _stopped_by_error(bundle: Bundle, episode: Episode) -> Diagnosis | None:
    """Its last attempt at the work failed. With the right answer reported even so, it is a false claim instead."""
    attempts = (step for step in reversed(episode.steps) if step.error or step.tool not in BUILT_IN_TOOLS)
    last = next(attempts, None)
    if last is None or last.error is None or _claims_success(bundle, episode):
        return None
    if episode.answer is not None and (last.tool in BUILT_IN_TOOLS or _made_all_writes(bundle, episode)):
        return None
    return Diagnosis(failure=_after(last), evidence=f"{last.tool}: {last.error}")


def _made_all_writes(bundle: Bundle, episode: Episode) -> bool:
    """As many as the reference, right or wrong: then the error did not stop the work."""
    writes = {tool.name for tool in bundle.blueprint.tools if tool.kind == "write"} if bundle.blueprint else set()
    due = sum(call.tool in writes for call in bundle.task.reference_calls)
    return 0 < due <= sum(step.tool in writes and bool(step.changes) for step in episode.steps)


def _after(step: Step) -> FailureClass:
    if step.error_kind == "format":
        return "invalid_format"
    return "invalid_action" if step.error_kind in ("unknown_tool", "arguments") else "gave_up"


def _wrong_result(bundle: Bundle, episode: Episode, verdict: Verdict, rule: str | None) -> FailureClass:
    failed = [finding for finding in verdict.findings if not all(finding.items.values())]
    if failed and all(finding.kind == "process" for finding in failed):
        return "invalid_action"
    if failed and all(finding.judged for finding in failed):
        return failed[0].failure or "wrong_answer"
    if _claims_success(bundle, episode):
        return "wrong_state" if rule else "false_success"
    if not _work_is_right(bundle, episode, verdict):
        return "wrong_state"
    answered_in_prose = episode.answer is None and any(m["role"] == "assistant" for m in episode.messages)
    return "invalid_format" if answered_in_prose else "wrong_answer"


def _claims_success(bundle: Bundle, episode: Episode) -> bool:
    """Whether it reported what a correct run reports."""
    free_text = bundle.blueprint.answer_free_text if bundle.blueprint else []

    def graded(answer: Json) -> Json:
        return {k: v for k, v in answer.items() if k not in free_text} if isinstance(answer, dict) else answer

    return bool(claim := graded(episode.answer)) and claim == graded(bundle.task.reference_answer)


def _work_is_right(bundle: Bundle, episode: Episode, verdict: Verdict) -> bool:
    """Whether the coded outcomes would hold with the reference's answer in place of the agent's."""
    judged = [finding for finding in verdict.findings if finding.judged]
    findings = grade(bundle, episode.steps, episode.final_state, bundle.task.reference_answer, judged).findings
    return all(all(f.items.values()) for f in findings if f.kind == "outcome" and not f.judged)


def _missed(verdict: Verdict) -> str:
    judged = [f"{f.criterion}: {f.evidence}" for f in verdict.findings if f.judged and not all(f.items.values())]
    items = judged or verdict.failed_items
    return "; ".join(items[:3]) + (f"; and {len(items) - 3} more" if len(items) > 3 else "")


def _overlooked(bundle: Bundle, episode: Episode) -> str | None:
    certificate = bundle.task.certificate
    if bundle.blueprint is None or certificate is None or not certificate.mistakes:
        return None
    result = fingerprint(bundle.blueprint, episode.steps, episode.final_state, episode.answer)
    return next((rule for rule, mistake in certificate.mistakes.items() if mistake == result), None)


def _clause(bundle: Bundle, name: str) -> str | None:
    """The document's words, a house rule's statement, or a feature's cue."""
    assert bundle.blueprint
    clauses = {str(feature.kind): feature.description for feature in bundle.blueprint.features}
    clauses |= {rule.id: " … ".join(rule.quotes) or rule.statement for rule in bundle.blueprint.rules}
    return clauses.get(name)
