"""The certificate: a task is valid and solvable, wrong runs fail, harmless variants pass, and the document matters."""

from collections.abc import Iterable, Sequence

from worksample.certifying import rows, validity
from worksample.certifying.trial import Defect, Trial, drive, open_trial
from worksample.certifying.variants import harmless_variants
from worksample.certifying.wrong_runs import wrong_runs
from worksample.errors import CodeError, InputError
from worksample.records.base import digest, to_json
from worksample.records.blueprint import Blueprint
from worksample.records.document import Document
from worksample.records.episode import Step
from worksample.records.task import Bundle, Call, Certificate, Reason, Task
from worksample.worlds.arguments import BadArguments, checked
from worksample.worlds.cases import make_case
from worksample.worlds.code import CodeWorld, world_keys
from worksample.worlds.solution import Refused, solving

_DERIVED = ("instruction", "tools", "answer_schema", "criteria", "reference_calls", "reference_answer")
_found_valid: set[str] = set()


def make_task(blueprint: Blueprint, documents: Sequence[Document], level: int, seed: int) -> Task:
    """The task with its certificate. One that earns none has the reason as its verdict."""
    return _certified(blueprint, documents, rows.blank(blueprint, level, seed), draw_case=True)


def certify_task(bundle: Bundle) -> Certificate:
    """Earn a stored task's certificate again, from its row alone."""
    stored = bundle.task
    if bundle.blueprint is None:
        raise InputError(f"{stored.id} has no code to certify; imported tasks are judged by a model")
    task = _certified(bundle.blueprint, bundle.documents, stored, draw_case=False)
    assert task.certificate
    given, claimed = _claims(task), _claims(stored)
    if task.certificate.certified and (field := next((name for name in given if given[name] != claimed[name]), None)):
        reasons: dict[str, Reason] = {"reference": "unsolvable", "citations": "ungrounded"}
        reason = reasons.get(field.split("_")[0], "invalid_schema")
        return Certificate(reason=reason, evidence=f"the row's {field} is not what its blueprint gives")
    return task.certificate


def _claims(task: Task) -> dict[str, object]:
    """What a row says that follows from its blueprint and its case. A document may have been renamed since."""
    fields = {name: getattr(task, name) for name in (*_DERIVED, "decisive_rules", "features")}
    return fields | {"citations": [(citation.rule, citation.section, citation.quote) for citation in task.citations]}


def _certified(blueprint: Blueprint, documents: Sequence[Document], task: Task, *, draw_case: bool) -> Task:
    try:
        _prove_valid(blueprint, documents)
        if draw_case:
            state, brief = make_case(blueprint, task.level, task.seed)
            task = task.replace(initial_state=state, brief=brief)
        _refuse("invalid_schema", validity.case_problems(blueprint, task.level, task.initial_state, task.brief))
        task = rows.presented(task, blueprint)
        with open_trial(blueprint, task) as trial:
            task = task.replace(reference_calls=trial.reference.calls, reference_answer=trial.reference.answer)
            _prove_solvable(trial)
            # A check that demands one path fails every other run too, which would look like strength.
            variants = _prove_lenient(trial)
            certificate = _prove_strict(trial).replace(harmless_variants=variants)
        task = rows.explained(task, blueprint, documents, certificate)
        if not any(rule.source == "document" and rule.id in task.decisive_rules for rule in blueprint.rules):
            raise Defect("ungrounded", "no rule of the documents decides this case: ignoring any one still passes")
        return task.replace(certificate=certificate)
    except Defect as defect:
        reason, evidence = defect.reason, defect.evidence
    except CodeError as error:
        reason, evidence = "unsolvable" if isinstance(error, Refused) else "broken_code", str(error)
    certificate = Certificate(reason=reason, evidence=evidence, independent=blueprint.independent)
    return task.replace(certificate=certificate, verdict=reason, evidence=evidence)


def _prove_valid(blueprint: Blueprint, documents: Sequence[Document]) -> None:
    if blueprint.objection:
        raise Defect(blueprint.objection.reason, f"the reviewer objects: {blueprint.objection.evidence}")
    key = digest(blueprint.version, [document.sha256 for document in documents])
    if key not in _found_valid:
        _refuse("invalid_schema", validity.design_problems(blueprint))
        _refuse("ungrounded", validity.quote_problems(blueprint.rules, documents))
        _refuse("broken_code", validity.code_problems(blueprint))
        _found_valid.add(key)


def _prove_solvable(trial: Trial) -> None:
    blueprint, reference = trial.blueprint, trial.reference
    _prove_repeatable(trial)
    try:
        checked(blueprint.answer_schema, reference.answer)
    except BadArguments as error:
        raise Defect("unsolvable", f"the solution's answer does not fit answer_schema: {error}") from error
    if used := [
        tool.name for tool in blueprint.tools if tool.forbidden and tool.name in rows.tools_used(reference.calls)
    ]:
        raise Defect("unsolvable", f"the solution calls {used[0]}, which is forbidden")
    verdict = trial.verdict(reference)
    if not any(finding.items for finding in verdict.findings if finding.kind == "outcome"):
        raise Defect("weak_checks", "no outcome criterion has an item")
    if not verdict.passed:
        raise Defect("unsolvable", f"the solution fails the checks: {_listed(verdict.failed_items)}")


def _prove_repeatable(trial: Trial) -> None:
    """Solve again in the world that agents meet, where each call has a fresh sandbox."""
    blueprint, steps = trial.blueprint, []
    world = CodeWorld(blueprint, trial.task.initial_state)
    reads = {tool.name for tool in blueprint.tools if tool.kind == "read"}

    def make(call: Call) -> Step:
        step = world.call(call.tool, call.arguments)
        changed = {change["path"][0] for change in step.changes} - world_keys(blueprint)
        if call.tool in reads and changed:
            raise Defect("invalid_schema", f"{call.tool} is declared a read, but changes {min(changed)}")
        steps.append(step.replace(changes=[]))
        return step

    answer = drive(solving(blueprint, trial.task.brief), make)
    first = trial.reference
    if to_json([steps, world.state, answer]) != to_json([first.steps, first.final, first.answer]):
        raise Defect("broken_code", "tools.py:1: a replay differs; tools may depend only on `state` and arguments")


def _prove_lenient(trial: Trial) -> int:
    count = 0
    for count, variant in enumerate(harmless_variants(trial), 1):  # noqa: B007
        verdict = trial.verdict(variant.run)
        if variant.process_may_object:
            verdict = verdict.replace(findings=[finding for finding in verdict.findings if finding.kind != "process"])
        if verdict.failed_items:
            raise Defect("strict_checks", f"the checks fail {variant.what}: {_listed(verdict.failed_items)}")
    return count


def _prove_strict(trial: Trial) -> Certificate:
    caught, tolerated, mistakes = 0, [], {}
    for wrong in wrong_runs(trial):
        if trial.repeats_reference(wrong.run):  # As when it ignores a rule that has no part in this case.
            continue
        if not trial.verdict(wrong.run).passed:
            caught += 1
            if wrong.overlooked:
                mistakes[wrong.overlooked] = trial.fingerprint(wrong.run)
        elif trial.equivalent(wrong.run):
            continue
        elif wrong.may_be_right and trial.blueprint.outcome == "open":
            tolerated.append(wrong.what)
        else:
            raise Defect("weak_checks", f"the checks pass {wrong.what}")
    independent = trial.blueprint.independent
    return Certificate(independent=independent, wrong_runs=caught, tolerated=tolerated, mistakes=mistakes)


def _refuse(reason: Reason, problems: Iterable[str]) -> None:
    if found := list(problems):
        raise Defect(reason, _listed(found))


def _listed(items: list[str], most: int = 6) -> str:
    return "; ".join(items[:most]) + (f"; and {len(items) - most} more" if len(items) > most else "")
