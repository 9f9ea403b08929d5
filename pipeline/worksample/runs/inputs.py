"""Sorts what `run` is given into documents and blueprints."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from worksample.documents.reading import find_files
from worksample.drafting.folders import find_blueprints, load_blueprint
from worksample.errors import InputError
from worksample.records.base import slug
from worksample.records.blueprint import Blueprint
from worksample.records.document import Document, Skipped
from worksample.records.settings import Provenance, Settings
from worksample.resources import locate
from worksample.runs.reading import read_files
from worksample.storage.files import replacing

SAMPLES = "reference_docs/samples"
DOCUMENTS = "documents"


@dataclass
class Inputs:
    documents: dict[str, Document] = field(default_factory=dict)
    """Those to draft from, by their path under the run's documents/ folder."""
    skipped: list[Skipped] = field(default_factory=list)
    blueprints: dict[str, Blueprint] = field(default_factory=dict)
    by_hash: dict[str, Document] = field(default_factory=dict)
    """Every document, those of the given blueprints too."""
    files: dict[str, Path] = field(default_factory=dict)
    """Where each of them was read from, by its path under documents/."""
    _names: dict[str, str] = field(default_factory=dict)

    def documents_of(self, blueprint: Blueprint) -> list[Document]:
        return [self.by_hash[sha256] for sha256 in blueprint.sources]

    def shelved(self, blueprint: Blueprint) -> Blueprint:
        """The blueprint as it is saved two folders below the run, pointing at the run's copies."""
        return blueprint.replace(documents=[f"../../{DOCUMENTS}/{self._names[sha]}" for sha in blueprint.sources])

    def copy_into(self, run: Path) -> None:
        for name, source in self.files.items():
            copy, data = run / DOCUMENTS / name, source.read_bytes()
            if not copy.is_file() or copy.read_bytes() != data:
                with replacing(copy) as draft:
                    draft.write_bytes(data)

    def add(self, path: Path, document: Document) -> str:
        """Files of one name are told apart by their folders."""
        if document.sha256 not in self._names:
            choices = [path.name, f"{slug(path.parent.name)}/{path.name}", f"{document.sha256[:8]}/{path.name}"]
            name = next(choice for choice in choices if choice not in self.files)
            self._names[document.sha256], self.files[name], self.by_hash[document.sha256] = name, path, document
        return self._names[document.sha256]


def gather_inputs(given: Sequence[str | Path], settings: Settings, out: Path) -> Inputs:
    paths = [locate(SAMPLES) if Path(path) == Path(SAMPLES) else Path(path) for path in given]
    folders = {path: [f for f in find_blueprints(path) if not _is_output(f, path, out)] for path in paths}
    inputs = Inputs()
    if loose := [path for path in paths if not folders[path]]:
        files = [file for path in loose for file in find_files([path]) if not _is_output(file, path, out)]
        for file, result in read_files(files or loose, settings).items():
            if isinstance(result, Skipped):
                inputs.skipped.append(result)
            else:
                inputs.documents[inputs.add(file, result)] = result
    for folder in dict.fromkeys(folder for found in folders.values() for folder in found):
        _add_blueprint(inputs, folder, settings)
    if not inputs.documents and not inputs.blueprints:
        raise InputError(f"no file could be read: {_why(inputs.skipped)}")
    return inputs


def _add_blueprint(inputs: Inputs, folder: Path, settings: Settings) -> None:
    blueprint, documents = load_blueprint(folder)
    if inputs.blueprints.setdefault(blueprint.id, blueprint) is not blueprint:
        raise InputError(f'{folder}: another blueprint has the id "{blueprint.id}"; give each its own')
    for path, document in zip(blueprint.documents, documents, strict=True):
        provenance = settings.sources.get(document.file, Provenance()).model_dump(exclude_defaults=True)
        inputs.add(folder / path.replace("\\", "/"), document.replace(**provenance))


def _is_output(found: Path, given: Path, out: Path) -> bool:
    """A run folder that lies inside the folder of documents is not input, unless it is itself named."""
    return found.resolve().is_relative_to(out.resolve()) and not given.resolve().is_relative_to(out.resolve())


def _why(skipped: list[Skipped]) -> str:
    if len(skipped) <= 3:
        return "; ".join(f"{file.file}: {file.reason}" for file in skipped)
    reasons = Counter(file.reason.partition(":")[0] for file in skipped)
    return ", ".join(f"{count} {reason}" for reason, count in reasons.most_common()) + "; `worksample read` says more"
