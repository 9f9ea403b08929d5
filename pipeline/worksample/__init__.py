"""Turn professional reference documents into certified, calibrated tool-use tasks for AI agents.

The names in `__all__` are the public API. Everything below this module is private, and may change.
"""

from typing import TYPE_CHECKING, Any

from worksample.errors import Fault, InputError, Paused, WorksampleError
from worksample.version import __version__

if TYPE_CHECKING:
    from worksample.runs.api import (
        Environment,
        acalibrate,
        acertify,
        aevaluate,
        agenerate,
        anew,
        aregrade,
        calibrate,
        certify,
        evaluate,
        export,
        generate,
        load,
        new,
        publish,
        read,
        regrade,
        report,
    )

__all__ = [
    "Environment",
    "Fault",
    "InputError",
    "Paused",
    "WorksampleError",
    "__version__",
    "acalibrate",
    "acertify",
    "aevaluate",
    "agenerate",
    "anew",
    "aregrade",
    "calibrate",
    "certify",
    "evaluate",
    "export",
    "generate",
    "load",
    "new",
    "publish",
    "read",
    "regrade",
    "report",
]


def __getattr__(name: str) -> Any:
    """The API is imported on first use, so that `worksample --help` need not pay for it."""
    if name not in __all__:
        raise AttributeError(f"module 'worksample' has no attribute {name!r}")
    from worksample.runs import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
