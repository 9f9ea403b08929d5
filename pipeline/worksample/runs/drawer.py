"""A run's blueprints/ folder, in which a person's edits are never overwritten."""

from collections.abc import Awaitable, Callable

from worksample.drafting.draft import Draft
from worksample.drafting.folders import DESIGN_FILE, read_code, save_blueprint
from worksample.errors import InputError
from worksample.records.blueprint import Blueprint, Design
from worksample.records.drafting import Drafted
from worksample.records.model import Usage
from worksample.runs.inputs import Inputs
from worksample.runs.workspace import Workspace
from worksample.storage.edited import read_record
from worksample.storage.journal import Journal

BLUEPRINTS = "blueprints"
Written = tuple[Blueprint, Draft | None, Usage]


class Drawer:
    def __init__(self, workspace: Workspace, inputs: Inputs) -> None:
        self._workspace, self._inputs = workspace, inputs
        self._journal = Journal(workspace.folder / "drafts.jsonl", Drafted)

    async def get(self, id: str, basis: str, sources: list[str], write: Callable[[], Awaitable[Written]]) -> Blueprint:
        """The stored blueprint if a person has edited it or its basis is unchanged, or else a newly written one."""
        last, stored = self._journal.get(id), self._stored(id, sources)
        if stored and content_of(stored) not in (last.written if last else []):
            outdated = " Its rules or prompts have changed since; delete its folder to have it redrafted."
            note = f"{BLUEPRINTS}/{id} has been edited, and is certified as it stands."
            self._workspace.progress.note(note + (outdated if last and last.basis != basis else ""))
            return stored
        if stored and last and (last.basis, last.written[0]) == (basis, content_of(stored)):
            return stored
        blueprint, draft, usage = await write()
        if stored and content_of(stored) != content_of(blueprint):
            self._workspace.progress.note(f"Redrafted {id}.")
        record = Drafted(id=id, basis=basis, written=[content_of(b) for b in (blueprint, stored) if b], usage=usage)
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


def content_of(blueprint: Blueprint) -> str:
    return blueprint.replace(sources=[]).version
