"""95% intervals for tasks that come in clusters: those of one blueprint tend to pass or fail together."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import NamedTuple

from worksample.records.evaluation import Interval

_UPPER_TAIL = 0.975
_Z = NormalDist().inv_cdf(_UPPER_TAIL)


class Total(NamedTuple):
    """The sum of so many observations of one task."""

    blueprint: str
    sum: float
    observations: int


def share_interval(tasks: Sequence[Total]) -> Interval:
    """Wilson's interval at the effective sample size of Korn and Graubard (1998), which repeats cannot raise
    above the number of tasks. For one task it speaks of that task, and for one blueprint of that blueprint."""
    share = _mean(tasks)
    if len(tasks) == 1:
        return _wilson(share, tasks[0].observations)
    variance, clusters = _clustered_variance(tasks)
    size = min(len(tasks), share * (1 - share) / variance) if variance else len(tasks)
    return _wilson(share, size * (_t(len(tasks) - 1) / _t(clusters - 1)) ** 2)


def difference_interval(tasks: Sequence[Total]) -> Interval:
    """For paired differences between -1 and 1: the cluster-robust t interval, widened to hold that of Bonett
    and Price (2012). Alone, the first has no width where all clusters agree, however few the tasks."""
    mean = _mean(tasks)
    padded = [task.sum / task.observations for task in tasks] + [-1, 1]
    centre = fmean(padded)
    margin = _Z * sqrt(fmean((each - centre) ** 2 for each in padded) / len(padded))
    low, high = centre - margin, centre + margin
    if len(tasks) > 1:
        variance, clusters = _clustered_variance(tasks)
        margin = _t(clusters - 1) * sqrt(variance)
        low, high = min(low, mean - margin), max(high, mean + margin)
    return Interval(value=mean, low=max(-1, min(low, mean)), high=min(1, max(high, mean)))


def _mean(tasks: Sequence[Total]) -> float:
    return sum(task.sum for task in tasks) / sum(task.observations for task in tasks)


def _clustered_variance(tasks: Sequence[Total]) -> tuple[float, int]:
    """Of the mean, with the number of clusters: the blueprints, or the tasks of an only blueprint."""
    mean, count = _mean(tasks), sum(task.observations for task in tasks)
    several = len({task.blueprint for task in tasks}) > 1
    residuals: defaultdict[str | int, float] = defaultdict(float)
    for index, task in enumerate(tasks):
        residuals[task.blueprint if several else index] += task.sum - mean * task.observations
    clusters = len(residuals)
    return clusters / (clusters - 1) * sum(each**2 for each in residuals.values()) / count**2, clusters


def _wilson(share: float, size: float) -> Interval:
    centre = (share * size + _Z**2 / 2) / (size + _Z**2)
    margin = _Z * sqrt(share * (1 - share) * size + _Z**2 / 4) / (size + _Z**2)
    return Interval(value=share, low=centre - margin if share > 0 else 0, high=centre + margin if share < 1 else 1)


def _t(degrees_of_freedom: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, _UPPER_TAIL))
