"""Finds prompts, policies and samples: the user's own in the working folder, or else the bundled one."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the data inside the package. An editable install leaves it at the checkout's root.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled" / "prompts").is_dir() else _PACKAGE.parents[1]


def locate(relative: str) -> Path:
    own = Path(relative)
    return own if own.exists() else BUNDLED / relative
