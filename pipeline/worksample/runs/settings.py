"""Settings come from worksample.yaml, and from the caller over that."""

from pathlib import Path
from typing import Any

from worksample.records.settings import Settings
from worksample.storage.edited import read_record, validate

DEFAULT_FILE = Path("worksample.yaml")


def load_settings(config: str | Path | None = None, **overrides: Any) -> Settings:
    """An override of None leaves the file's value, or the default."""
    stored = read_record(Path(config or DEFAULT_FILE), Settings) if config or DEFAULT_FILE.exists() else Settings()
    given = {name: value for name, value in overrides.items() if value is not None}
    return validate(stored.model_dump(exclude_unset=True) | given, Settings, where="options")
