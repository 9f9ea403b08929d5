"""Reads the YAML and JSON files that people edit, and says in one line what is wrong with one."""

import difflib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from worksample.errors import InputError
from worksample.records.base import FORMAT, Json
from worksample.storage.text import decode

R = TypeVar("R", bound=BaseModel)

# What pasting and editing leave behind. The parsers stumble over these without naming them, often on a later line.
_SLIPS = {
    r"\A\s*\Z": "the file is empty",
    r"^```": "delete the ``` on line {line}",
    r"^ *\xa0|:\xa0": "line {line} has a no-break space where a space belongs",
}
_YAML_SLIPS = _SLIPS | {r"^ *\t": "indent line {line} with spaces, not tabs"}
_JSON_SLIPS = _SLIPS | {
    r"^[ \t]*(//|#|/\*)": "delete the comment on line {line}",
    r", *\r?\n\s*[}\]]": "delete the comma that ends line {line}",
}


def read_record(path: Path, kind: type[R]) -> R:
    return validate(read_data(path), kind, where=str(path))


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def read_data(path: Path) -> Json:
    text = read_text(path)
    try:
        data = json.loads(text) if path.suffix.lower() == ".json" else yaml.load(text, _Loader)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: not valid JSON: {_slip(text, _JSON_SLIPS) or error.msg}") from error
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {_slip(text, _YAML_SLIPS) or error.problem}") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: cannot be parsed: {str(error).splitlines()[0]}") from error
    return {} if data is None else data


def validate(data: Json, kind: type[R], *, where: str) -> R:
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"{where}: format {version} is newer than this release reads ({FORMAT}); upgrade worksample")
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{where}: {explain(error, kind)[0]}") from error


def explain(error: ValidationError, kind: type[BaseModel]) -> list[str]:
    """Each problem in a line. Unknown keys come first, since a misspelt key is also a missing one."""
    problems = sorted(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    return [_describe(problem, kind) for problem in problems]


def suggest(name: str, known: Any) -> str:
    """The tail of a message about an unknown name."""
    close = difflib.get_close_matches(name.lower(), list(known), n=1)
    return f'; try "{close[0]}"' if close else ""


def _slip(text: str, slips: dict[str, str]) -> str | None:
    for pattern, advice in slips.items():
        if found := re.search(pattern, text, re.MULTILINE):
            return advice.format(line=text.count("\n", 0, found.start()) + 1)
    return None


def _describe(problem: Any, kind: type[BaseModel]) -> str:
    *parents, last = [str(part) for part in problem["loc"]] or [""]
    inside = f" in {'.'.join(parents)}" if parents else ""
    if problem["type"] == "extra_forbidden":
        return f'unknown key "{last}"{inside}{suggest(last, _keys_at(kind, parents))}'
    if problem["type"] == "missing":
        return f'missing key "{last}"{inside}'
    place = ".".join([*parents, last])
    message = "expected keys and values" if problem["type"] == "model_type" else problem["msg"]
    return f"{place + ': ' if place else ''}{message} (got {problem['input']!r:.60})"


def _keys_at(kind: type[BaseModel], path: list[str]) -> list[str]:
    for part in path:
        if part in kind.model_fields:
            kind = next(_models_in(kind.model_fields[part].annotation), kind)
    return list(kind.model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


class _Loader(yaml.SafeLoader):
    """Refuses a key given twice, where YAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f'"{key.value}" is given twice', problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)
