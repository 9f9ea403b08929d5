"""A blueprint as a folder of five files that a user can read, edit and keep in git."""

import json
from pathlib import Path

from worksample.documents.reading import read_document
from worksample.errors import InputError
from worksample.records.blueprint import Blueprint, Code, Design
from worksample.records.document import Document
from worksample.storage.edited import read_record, read_text
from worksample.storage.files import replacing

DESIGN_FILE = "blueprint.json"


def find_blueprints(path: Path) -> list[Path]:
    """The folder itself if it is a blueprint, or else the blueprints below it."""
    if path.name == DESIGN_FILE:
        path = path.parent
    if (path / DESIGN_FILE).is_file():
        return [path]
    found = (file.parent for file in path.rglob(DESIGN_FILE))
    return sorted(folder for folder in found if not any(p.startswith(".") for p in folder.relative_to(path).parts))


def load_blueprint(folder: Path) -> tuple[Blueprint, list[Document]]:
    design = read_record(folder / DESIGN_FILE, Design)
    try:
        documents = [read_document(folder / path.replace("\\", "/")) for path in design.documents]
    except InputError as error:
        raise InputError(f"{folder / DESIGN_FILE}: one of its documents cannot be read: {error}") from error
    sources = [document.sha256 for document in documents]
    return Blueprint(**dict(design), code=read_code(folder), sources=sources), documents


def read_code(folder: Path) -> Code:
    return Code(**{part: read_text(folder / f"{part}.py") for part in Code.model_fields})


def save_blueprint(blueprint: Blueprint, folder: Path) -> None:
    with replacing(folder) as draft:
        draft.mkdir()
        for name, text in blueprint_files(blueprint).items():
            (draft / name).write_text(text, encoding="utf-8", newline="\n")


def blueprint_files(blueprint: Blueprint) -> dict[str, str]:
    design = blueprint.model_dump(mode="json", exclude={"code", "sources"}, exclude_defaults=True)
    text = json.dumps({"format": blueprint.format} | design, indent=1, ensure_ascii=False)
    return {DESIGN_FILE: text + "\n"} | {f"{part}.py": source for part, source in blueprint.code}
