"""`new`: sets up an occupational domain, from the user's documents or from a manual that a model writes."""

from pathlib import Path
from typing import Any

from worksample.branches import together
from worksample.drafting.author import Occupation, write_manual
from worksample.drafting.occupations import read_occupations
from worksample.drafting.team import Team
from worksample.errors import Fault, InputError
from worksample.records.base import slug
from worksample.records.drafting import Generated
from worksample.runs.analysing import Body
from worksample.runs.generating import Stage, check_options, run_stages
from worksample.runs.inputs import gather_inputs
from worksample.runs.progress import Progress
from worksample.runs.settings import load_settings
from worksample.runs.stops import Stops
from worksample.runs.tasks import TaskStore
from worksample.runs.workspace import Workspace, open_workspace
from worksample.storage.files import write_text

MANUALS = "manuals"


async def new(
    occupation: str | None = None,
    *documents: str | Path,
    from_file: str | Path | None = None,
    limit: int | None = None,
    out: str | Path | None = None,
    until: Stage = "dataset",
    config: str | Path | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Generated:
    """Make a dataset for an occupation, or for each one listed in `from_file`, up to `limit` of them."""
    chosen = load_settings(config, **settings)
    name = (occupation or "").strip()
    if bool(name) == bool(from_file):
        raise InputError('name an occupation, such as "marine cargo surveyor", or give --from FILE, but not both')
    occupations = (read_occupations(Path(from_file)) if from_file else [Occupation(name=name)])[:limit]
    if chosen.model is None:
        raise InputError("`new` needs a model; give --model, with --batch if no provider can be reached from here")
    check_options(chosen, until)
    folder = Path(out or Path("generated/runs") / slug(Path(from_file).stem if from_file else name))
    inputs = gather_inputs(documents, chosen, folder) if documents else None
    async with open_workspace(folder, "run", chosen, progress) as workspace:
        stops = Stops()
        if inputs:
            bodies = [Body(list(inputs.documents), name)] if inputs.documents else []
        else:
            manuals = await _write_manuals(workspace, occupations, stops)
            inputs = gather_inputs(list(manuals), chosen, folder)
            bodies = [Body([path.name], manuals[path].name) for path in manuals if path.name in inputs.documents]
        return await run_stages(workspace, inputs, bodies, until, stops)


async def _write_manuals(workspace: Workspace, occupations: list[Occupation], stops: Stops) -> dict[Path, Occupation]:
    """A manual that is there already is left alone, since a person may have corrected it."""
    team = Team(workspace.models, workspace.settings, TaskStore(workspace).make)
    manuals = {workspace.folder / MANUALS / f"{slug(occupation.name)}.md": occupation for occupation in occupations}

    async def write(path: Path) -> None:
        with stops.holding(manuals[path].name):
            if not path.exists():
                write_text(path, await write_manual(team, manuals[path]))
        workspace.progress.advance("author")

    workspace.progress.start("author", len(manuals))
    await together(*map(write, manuals))
    if written := {path: occupation for path, occupation in manuals.items() if path.exists()}:
        return written
    stops.raise_pause()
    raise Fault(f"no manual was written: {next(iter(stops.failures.values()))}")
