"""The analysis stage: keeps rules.yaml in step with the documents, without losing a person's edits."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from worksample.branches import together
from worksample.documents.quotes import find_quote
from worksample.drafting.analyst import analyse, bring_up_to_date
from worksample.drafting.excerpts import Text
from worksample.drafting.rules_file import RULES_FILE, Entry, read_rules_file, write_rules_file
from worksample.drafting.team import Team
from worksample.errors import InputError
from worksample.models.prompts import prompt_versions
from worksample.records.base import Record, digest
from worksample.runs.inputs import Inputs
from worksample.runs.stops import Stops
from worksample.runs.workspace import Workspace
from worksample.storage.journal import Journal


@dataclass(frozen=True)
class Body:
    """Documents that are analysed as one."""

    names: list[str]
    occupation: str = ""

    @property
    def id(self) -> str:
        return " + ".join(self.names)

    def owns(self, entry: Entry) -> bool:
        return entry.documents == self.names and not entry.patterns


class Analysed(Record):
    id: str
    basis: str
    """A hash of the analyst's model, prompt and settings."""
    documents: list[str]
    note: str = ""
    written: dict[str, str] = {}
    """By scenario, a hash of what the analyst wrote. Any other content is a person's."""
    cited: dict[str, str] = {}
    """By scenario, a hash of the sections that it cites."""


@dataclass
class Findings:
    scenarios: list[tuple[Entry, Text]] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    """By document, why it has no scenario."""


async def find_scenarios(
    workspace: Workspace, team: Team, inputs: Inputs, bodies: list[Body], stops: Stops
) -> Findings:
    path, journal = workspace.folder / RULES_FILE, Journal(workspace.folder / "analyses.jsonl", Analysed)
    stored = read_rules_file(path)
    limit = workspace.settings.context_chars
    texts = {body.id: Text([inputs.documents[name] for name in body.names], limit) for body in bodies}
    done: dict[str, tuple[Analysed, list[Entry]]] = {}

    async def update(turn: int, body: Body) -> None:
        own = [entry for entry in stored if body.owns(entry)]
        last = journal.get(body.id) if path.exists() else None
        with stops.holding(body.id):
            done[body.id] = await _update(workspace, team, body, texts[body.id], own, last, turn)
        workspace.progress.advance("analyse")

    workspace.progress.start("analyse", len(bodies))
    await together(*(update(turn, body) for turn, body in enumerate(bodies)))

    findings, entries = Findings(), list(stored)
    finished = [body for body in bodies if body.id in done]
    for body in finished:
        others = [entry for entry in entries if not body.owns(entry)]
        record, own = _with_unique_ids(*done[body.id], taken={entry.id for entry in others} | inputs.blueprints.keys())
        done[body.id], entries = (record, own), others + own
        accepted = [entry for entry in own if not entry.rejected and entry.accepted_rules]
        findings.scenarios += [(entry, texts[body.id]) for entry in accepted]
        if not accepted:
            note = f"every scenario is rejected in {RULES_FILE}" if record.written else record.note
            findings.notes |= dict.fromkeys(body.names, note or "the analyst found no scenario")
    if finished and (not path.exists() or {e.id: e for e in entries} != {e.id: e for e in stored}):
        write_rules_file(path, entries)
    for record in [done[body.id][0] for body in finished]:
        if record != journal.get(record.id):
            journal.put(record)
    return findings


async def _update(
    workspace: Workspace, team: Team, body: Body, text: Text, own: list[Entry], last: Analysed | None, turn: int
) -> tuple[Analysed, list[Entry]]:
    settings, prompts = workspace.settings, prompt_versions()
    basis = digest(team["analyst"].spec.version, prompts["analyst"], settings.scenarios, settings.context_chars)
    now = Analysed(id=body.id, basis=basis, documents=[document.sha256 for document in text.documents])
    if last is None or last.basis != basis or (last.documents != now.documents and not last.written):
        analysis = await analyse(team, text, occupation=body.occupation, turn=turn)
        found = [Entry(**dict(scenario), documents=body.names) for scenario in analysis.scenarios]
        edited = {entry.id: entry for entry in own if last and _content(entry) != last.written.get(entry.id)}
        own = [*edited.values(), *(entry for entry in found if entry.id not in edited)]
        now = now.replace(note=analysis.note, written={entry.id: _content(entry) for entry in found})
    else:
        now = now.replace(note=last.note, written=last.written)
        if last.documents != now.documents:
            own = await _follow_change(workspace, team, body, text, own, last)
    for problem in _unfound_quotes(own, text):
        raise InputError(f"{workspace.folder / RULES_FILE}: {problem}")
    return now.replace(cited={entry.id: text.cited_version(entry.quotes) for entry in own}), own


async def _follow_change(
    workspace: Workspace, team: Team, body: Body, text: Text, own: list[Entry], last: Analysed
) -> list[Entry]:
    stale = [e for e in own if not e.rejected and text.cited_version(e.quotes) != last.cited.get(e.id)]
    names = ", ".join(entry.id for entry in stale)
    outcome = f"Redrafting what cites the changed text: {names}." if stale else "No scenario cites the changed text."
    workspace.progress.note(f"{body.id} has changed. {outcome}")
    revised = {entry.id: entry for entry in await together(*(bring_up_to_date(team, text, entry) for entry in stale))}
    return [revised.get(entry.id, entry) for entry in own]


def _content(entry: Entry) -> str:
    return digest(entry.model_dump(exclude_defaults=True))


def _unfound_quotes(entries: list[Entry], text: Text) -> Iterator[str]:
    for entry in [entry for entry in entries if not entry.rejected]:
        for quote in entry.quotes:
            if find_quote(quote, text.documents) is None:
                yield f'{entry.id} has a quote that is not in its documents: "{quote[:100]}"; correct or remove it'


def _with_unique_ids(record: Analysed, own: list[Entry], *, taken: set[str]) -> tuple[Analysed, list[Entry]]:
    """Analysts work side by side, and may hit on the same name."""
    unique = []
    for entry in own:
        choices = [entry.id, *(f"{entry.id}-{number}" for number in range(2, len(taken) + 3))]
        new = entry.replace(id=next(choice for choice in choices if choice not in taken))
        if new.id != entry.id:
            cited = record.cited | {new.id: record.cited[entry.id]}
            record = record.replace(written=record.written | {new.id: _content(new)}, cited=cited)
        taken.add(new.id)
        unique.append(new)
    return record, unique
