"""A policy: the thresholds of probing and filtering, from a file in filters/."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from worksample.errors import InputError
from worksample.probing.sequential import Schedule
from worksample.resources import BUNDLED, locate
from worksample.storage.edited import read_data, suggest, validate

Share = Annotated[float, Field(ge=0, le=1)]
_DEFAULT = "filters/default.yaml"


class Policy(Schedule):
    """filters/default.yaml gives each value, and its reason."""

    min_pass_rate: Share
    max_pass_rate: Share
    hardest_level_only: bool
    max_per_blueprint: int | None = Field(ge=1)
    train_share: Share
    max_wording_similarity: Share | None
    max_structure_similarity: Share | None
    max_constant_share: Share
    max_level_rise: Share
    min_upset_chance: Share


def load_policy(name_or_path: str | Path) -> Policy:
    """A policy file need give only what differs from the default."""
    values: dict[str, object] = {}
    for path in (BUNDLED / _DEFAULT, locate(_DEFAULT), _find(str(name_or_path))):
        data = read_data(path)
        policy = validate(values | data if isinstance(data, dict) else data, Policy, where=str(path))
        values = dict(policy)
    if policy.min_pass_rate > policy.max_pass_rate:
        raise InputError(f"{path}: min_pass_rate is above max_pass_rate, so nothing could be kept; swap them")
    return policy


def _find(name: str) -> Path:
    for path in (Path(name), locate(f"filters/{name}.yaml")):
        if path.is_file():
            return path
    known = sorted({path.stem for folder in (Path(), BUNDLED) for path in folder.glob("filters/*.yaml")})
    hint = suggest(Path(name).stem, known) or f"; give a YAML file, or one of {', '.join(known)}"
    raise InputError(f'unknown policy "{name}"{hint}')
