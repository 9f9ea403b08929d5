"""Prompts are Jinja files in prompts/. A user's file of the same name takes the bundled one's place."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError

from worksample.errors import InputError
from worksample.records.base import digest, to_json
from worksample.resources import BUNDLED


def render(prompt: str, /, **variables: Any) -> str:
    environment = _environment(Path.cwd(), frozenset(Path("prompts").glob("*.jinja")))
    try:
        return environment.get_template(f"{prompt}.jinja").render(variables).strip()
    except TemplateError as error:
        raise InputError(f"prompts/{prompt}.jinja: {error}") from error


def prompt_versions() -> dict[str, str]:
    """A hash of each prompt file in force."""
    files = {file.stem: file for folder in reversed(_folders(Path.cwd())) for file in folder.glob("*.jinja")}
    return {name: digest(files[name].read_text(encoding="utf-8"))[:12] for name in sorted(files)}


def _folders(working: Path) -> list[Path]:
    return [working / "prompts", BUNDLED / "prompts"]


@cache
def _environment(working: Path, own: frozenset[Path]) -> Environment:
    """`own` only keys the cache: Jinja notices a changed file, but not a new one that takes another's place."""
    loader = FileSystemLoader(_folders(working))
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["json"] = _json
    return environment


def _json(value: Any) -> str:
    """A missing variable is turned to text, which is what makes Jinja name it."""
    return str(value) if isinstance(value, StrictUndefined) else to_json(value)
