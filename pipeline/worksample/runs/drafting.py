"""The drafting stage with a model: one graph for each scenario that has no current blueprint."""

from dataclasses import replace
from functools import partial

from worksample.branches import together
from worksample.drafting.draft import Draft
from worksample.drafting.excerpts import Text
from worksample.drafting.rules_file import Entry
from worksample.drafting.team import Metered, Team
from worksample.models.prompts import prompt_versions
from worksample.records.base import digest
from worksample.records.blueprint import Blueprint
from worksample.records.settings import Role
from worksample.runs.analysing import Findings
from worksample.runs.drawer import Drawer, Written
from worksample.runs.inputs import Inputs
from worksample.runs.stops import Stops
from worksample.runs.workspace import Workspace

_ROLES: tuple[Role, ...] = ("architect", "toolsmith", "solver", "examiner", "reviewer", "repairer")
_PROMPTS = {*_ROLES, "cases", "examiner_order"}
"""With the fragments that they include, whose names start with an underscore."""


async def draft_with_model(
    workspace: Workspace, team: Team, inputs: Inputs, findings: Findings, stops: Stops
) -> list[Blueprint]:
    drawer, blueprints = Drawer(workspace, inputs), {}
    prompts = {name: version for name, version in prompt_versions().items() if name in _PROMPTS or name[0] == "_"}
    method = prompts, [team[role].spec.version for role in _ROLES], team.settings.repair_rounds

    async def draft(entry: Entry, text: Text) -> None:
        basis = digest(method, entry.model_dump(exclude_defaults=True), text.cited_version(entry.quotes))
        sources = [document.sha256 for document in text.documents]
        with stops.holding(entry.id):
            blueprints[entry.id] = await drawer.get(entry.id, basis, sources, partial(_run_graph, team, entry, text))
        workspace.progress.advance("draft")

    workspace.progress.start("draft", len(findings.scenarios))
    await together(*(draft(entry, text) for entry, text in findings.scenarios))
    return [blueprints[id] for id in sorted(blueprints)]


async def _run_graph(team: Team, entry: Entry, text: Text) -> Written:
    from worksample.drafting.graph import complete

    models = Metered(team.models)
    drafter = ", ".join(dict.fromkeys(team[role].spec.name for role in _ROLES))
    draft = await complete(replace(team, models=models), Draft.of_scenario(entry, text, drafter))
    return draft.result, draft, models.usage
