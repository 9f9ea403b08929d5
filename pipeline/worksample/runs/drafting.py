"""The drafting stage: keeps the run's blueprints/ folder in step with its scenarios, without losing a person's edits."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from worksample.branches import together
from worksample.drafting import extractive
from worksample.drafting.draft import Draft
from worksample.drafting.excerpts import Text
from worksample.drafting.folders import DESIGN_FILE, read_code, save_blueprint
from worksample.drafting.rules_file import Entry
from worksample.drafting.team import Metered, Team
from worksample.errors import InputError
from worksample.models.prompts import prompt_versions
from worksample.records.base import digest
from worksample.records.blueprint import Blueprint, Design
from worksample.records.drafting import Drafted
from worksample.records.model import Usage
from worksample.records.settings import Role
from worksample.runs.analysing import Findings
from worksample.runs.inputs import Inputs
from worksample.runs.stops import Stops
from worksample.runs.workspace import Workspace
from worksample.storage.edited import read_record
from worksample.storage.journal import Journal

BLUEPRINTS = "blueprints"
_ROLES: tuple[Role, ...] = ("architect", "toolsmith", "solver", "examiner", "reviewer", "repairer")
_PROMPTS = {*_ROLES, "cases", "examiner_order", "_about", "_blueprint", "_design", "_dialect", "_features", "_levels"}
Written = tuple[Blueprint, Draft | None, Usage]


class Drawer:
    """The run's blueprints/ folder."""

    def __init__(self, workspace: Workspace, inputs: Inputs) -> None:
        self._workspace, self._inputs = workspace, inputs
        self._journal = Journal(workspace.folder / "drafts.jsonl", Drafted)

    async def get(self, id: str, basis: str, sources: list[str], write: Callable[[], Awaitable[Written]]) -> Blueprint:
        """The stored blueprint if a person has edited it or its basis is unchanged, or else a newly written one."""
        last, stored = self._journal.get(id), self._stored(id, sources)
        if stored and _content(stored) not in (last.written if last else []):
            outdated = " Its rules or prompts have changed since; delete its folder to have it redrafted."
            note = f"{BLUEPRINTS}/{id} has been edited, and is certified as it stands."
            self._workspace.progress.note(note + (outdated if last and last.basis != basis else ""))
            return stored
        if stored and last and (last.basis, last.written[0]) == (basis, _content(stored)):
            return stored
        blueprint, draft, usage = await write()
        record = Drafted(id=id, basis=basis, written=[_content(b) for b in (blueprint, stored) if b], usage=usage)
        if draft:
            record = record.replace(accepted=draft.accepted, repairs=list(draft.repairs))
        self._journal.put(record)  # First, or a crash in between would make the new folder look edited.
        save_blueprint(self._inputs.shelved(blueprint), self._workspace.folder / BLUEPRINTS / id)
        return self._inputs.shelved(blueprint)

    def _stored(self, id: str, sources: list[str]) -> Blueprint | None:
        folder = self._workspace.folder / BLUEPRINTS / id
        if not folder.is_dir():
            return None
        design = read_record(folder / DESIGN_FILE, Design)
        if design.id != id:
            raise InputError(f'{folder / DESIGN_FILE}: its id must stay "{id}"; to rename it, move it out of the run')
        return Blueprint(**dict(design), code=read_code(folder), sources=sources)


async def draft_with_model(
    workspace: Workspace, team: Team, inputs: Inputs, findings: Findings, stops: Stops
) -> list[Blueprint]:
    drawer, blueprints = Drawer(workspace, inputs), {}
    prompts = {name: version for name, version in prompt_versions().items() if name in _PROMPTS}
    method = prompts, [team[role].spec.version for role in _ROLES], team.settings.repair_rounds

    async def draft(entry: Entry, text: Text) -> None:
        basis = digest(method, entry, text.cited_version(entry.quotes))
        sources = [document.sha256 for document in text.documents]
        with stops.holding(entry.id):
            blueprints[entry.id] = await drawer.get(entry.id, basis, sources, partial(_run_graph, team, entry, text))
        workspace.progress.advance("draft")

    workspace.progress.start("draft", len(findings.scenarios))
    await together(*(draft(entry, text) for entry, text in findings.scenarios))
    return [blueprints[id] for id in sorted(blueprints)]


async def draft_with_patterns(workspace: Workspace, inputs: Inputs) -> tuple[list[Blueprint], dict[str, str]]:
    """The blueprints, and by document the reason where there is none."""
    drawer, blueprints, notes = Drawer(workspace, inputs), dict[str, Blueprint](), {}
    drafts = await together(*(workspace.executor.compute(extractive.draft, d) for d in inputs.documents.values()))
    for (name, document), (found, reason) in zip(inputs.documents.items(), drafts, strict=True):
        notes[name] = reason
        for blueprint in found:
            if blueprint.id in blueprints or blueprint.id in inputs.blueprints:
                blueprint = blueprint.replace(id=f"{blueprint.id}-{document.sha256[:6]}")
            write = partial(_as_it_is, blueprint)
            blueprints[blueprint.id] = await drawer.get(blueprint.id, _content(blueprint), blueprint.sources, write)
    return [blueprints[id] for id in sorted(blueprints)], notes


async def _run_graph(team: Team, entry: Entry, text: Text) -> Written:
    from worksample.drafting.graph import complete

    models = Metered(team.models)
    drafter = ", ".join(dict.fromkeys(team[role].spec.name for role in _ROLES))
    draft = await complete(replace(team, models=models), Draft.of_scenario(entry, text, drafter))
    return draft.result, draft, models.usage


async def _as_it_is(blueprint: Blueprint) -> Written:
    return blueprint, None, Usage()


def _content(blueprint: Blueprint) -> str:
    return blueprint.replace(sources=[]).version
