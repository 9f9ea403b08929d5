"""Prompts are Jinja files in prompts/. A user's file of the same name takes the bundled one's place."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, DictLoader, Environment, FileSystemLoader, StrictUndefined, TemplateError

from worksample.errors import InputError
from worksample.records.base import digest, to_json
from worksample.resources import BUNDLED

_Sources = tuple[tuple[str, str], ...]
_given: ContextVar[_Sources] = ContextVar("prompts", default=())


def render(prompt: str, /, **variables: Any) -> str:
    given = _given.get()
    environment = _of_sources(given) if given else _of_files(Path.cwd(), frozenset(Path("prompts").glob("*.jinja")))
    try:
        return environment.get_template(f"{prompt}.jinja").render(variables).strip()
    except TemplateError as error:
        raise InputError(f"prompts/{prompt}.jinja: {error}") from error


def prompt_versions() -> dict[str, str]:
    """A hash of each prompt file in force."""
    return {name: digest(source)[:12] for name, source in prompt_sources().items()}


def prompt_sources() -> dict[str, str]:
    if given := _given.get():
        return dict(given)
    files = {file.stem: file for folder in reversed(_folders(Path.cwd())) for file in folder.glob("*.jinja")}
    return {name: files[name].read_text(encoding="utf-8") for name in sorted(files)}


@contextmanager
def using_prompts(sources: dict[str, str]) -> Iterator[None]:
    """Put another machine's `prompt_sources` in force, whatever files this one has."""
    token = _given.set(tuple(sources.items()))
    try:
        yield
    finally:
        _given.reset(token)


def _folders(working: Path) -> list[Path]:
    return [working / "prompts", BUNDLED / "prompts"]


@cache
def _of_files(working: Path, own: frozenset[Path]) -> Environment:
    """`own` only keys the cache: Jinja notices a changed file, but not a new one that takes another's place."""
    return _environment(FileSystemLoader(_folders(working)))


@cache
def _of_sources(sources: _Sources) -> Environment:
    return _environment(DictLoader({f"{name}.jinja": source for name, source in sources}))


def _environment(loader: BaseLoader) -> Environment:
    environment = Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["json"] = _json
    return environment


def _json(value: Any) -> str:
    """A missing variable is turned to text, which is what makes Jinja name it."""
    return str(value) if isinstance(value, StrictUndefined) else to_json(value)
