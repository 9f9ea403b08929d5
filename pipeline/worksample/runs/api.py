"""The public functions. Each that awaits anything comes twice: blocking, and with an `a` in front for async code."""

from collections.abc import Callable, Coroutine
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from worksample.branches import wait_for
from worksample.records.dataset import TaskSet
from worksample.runs import calibrating, certifying, domains, evaluating, generating, regrading
from worksample.runs.environment import Environment as Environment
from worksample.runs.exporting import export as export
from worksample.runs.publishing import publish as publish
from worksample.runs.reading import read as read
from worksample.runs.reporting import report as report
from worksample.runs.settings import load_settings
from worksample.runs.sources import open_tasks

P = ParamSpec("P")
T = TypeVar("T")


def load(tasks: str | Path, *, config: str | Path | None = None, **settings: Any) -> TaskSet:
    """The tasks of a run, dataset or blueprint folder, a Hub id, or OccuBench's data folder."""
    return open_tasks(tasks, load_settings(config, **settings))


def _blocking(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    @wraps(function)
    def call(*arguments: P.args, **options: P.kwargs) -> T:
        return wait_for(function(*arguments, **options))

    return call


acalibrate, calibrate = calibrating.calibrate, _blocking(calibrating.calibrate)
acertify, certify = certifying.certify, _blocking(certifying.certify)
aevaluate, evaluate = evaluating.evaluate, _blocking(evaluating.evaluate)
agenerate, generate = generating.generate, _blocking(generating.generate)
anew, new = domains.new, _blocking(domains.new)
aregrade, regrade = regrading.regrade, _blocking(regrading.regrade)
