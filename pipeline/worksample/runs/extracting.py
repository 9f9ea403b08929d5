"""The drafting stage without a model. In rules.yaml a person can reject what the patterns misread."""

import re
from functools import partial
from pathlib import Path

from worksample.branches import together
from worksample.drafting import extractive
from worksample.drafting.rules_file import RULES_FILE, Entry, read_rules_file, write_rules_file
from worksample.drafting.scenarios import ProposedRule
from worksample.errors import InputError
from worksample.records.blueprint import Blueprint
from worksample.records.model import Usage
from worksample.runs.drawer import Drawer, Written, content_of
from worksample.runs.inputs import Inputs
from worksample.runs.workspace import Workspace

_FIGURE = re.compile(r"\d+")


async def draft_with_patterns(
    workspace: Workspace, inputs: Inputs, *, rules_only: bool
) -> tuple[list[Blueprint], dict[str, str]]:
    """The blueprints, and by document the reason where there is none."""
    path = workspace.folder / RULES_FILE
    stored = {entry.id: entry for entry in read_rules_file(path)}
    drafts = await together(*(workspace.executor.compute(extractive.draft, d) for d in inputs.documents.values()))
    entries, blueprints, notes = dict[str, Entry](), list[Blueprint](), {}
    for (name, document), (found, reason) in zip(inputs.documents.items(), drafts, strict=True):
        notes[name] = reason or ("" if rules_only else f"its rules are rejected in {RULES_FILE}")
        for whole in found:
            id = f"{whole.id}-{document.sha256[:6]}" if whole.id in {*entries, *inputs.blueprints} else whole.id
            entry = entries[id] = _entry(whole.replace(id=id), name, stored.get(id), path)
            rejected = {rule.id for rule in entry.rules if rule.rejected or entry.rejected}
            kept = extractive.draft(document, without=(whole.id, rejected))[0] if rejected else [whole]
            blueprints += [_reworded(blueprint, entry) for blueprint in kept if blueprint.id == whole.id]
    if stored | entries != stored or not path.exists():
        write_rules_file(path, list((stored | entries).values()))
    drawer = Drawer(workspace, inputs)
    wanted = [] if rules_only else sorted(blueprints, key=lambda blueprint: blueprint.id)
    return [await drawer.get(b.id, content_of(b), b.sources, partial(_as_it_is, b)) for b in wanted], notes


def _entry(blueprint: Blueprint, document: str, stored: Entry | None, path: Path) -> Entry:
    """A person's rejection or wording follows a rule's quotes and figures, since its id moves with the document."""
    fields = {"id", "statement", "quotes"}
    read = [ProposedRule(**rule.model_dump(include=fields)) for rule in blueprint.rules if rule.source == "document"]
    earlier = {_reading(rule): rule for rule in (stored.rules if stored else [])}
    for reading, old in earlier.items():
        if not old.rejected and reading not in map(_reading, read) and old.quotes in [rule.quotes for rule in read]:
            raise InputError(
                f"{path}: the figures in {old.id} of {blueprint.id} are not those that patterns read; "
                "delete or reject the rule, edit the blueprint instead, or draft with --model"
            )
    return Entry(
        **blueprint.model_dump(include={"id", "scenario", "industry", "domain", "occupation", "archetype"}),
        rejected=bool(stored and stored.rejected),
        rules=[earlier.get(_reading(rule), rule).replace(id=rule.id) for rule in read],
        documents=[document],
        patterns=True,
    )


def _reading(rule: ProposedRule) -> tuple[str, ...]:
    return (*rule.quotes, *_FIGURE.findall(rule.statement))


def _reworded(blueprint: Blueprint, entry: Entry) -> Blueprint:
    statements = {rule.id: rule.statement for rule in entry.rules}
    rules = [rule.replace(statement=statements.get(rule.id, rule.statement)) for rule in blueprint.rules]
    return blueprint.replace(id=entry.id, rules=rules)


async def _as_it_is(blueprint: Blueprint) -> Written:
    return blueprint, None, Usage()
