"""Pass rates for a pool of one, where ability and difficulty cannot be told apart."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import betaincinv, betaln

from worksample.probing.estimates import TAILS, Estimates, Interval
from worksample.probing.sheets import Sheet, Tally


def fit_binomial(sheets: Sequence[Sheet]) -> Estimates:
    """Beta-binomial intervals, each from the task's own episodes."""
    tallies = Counter(sheet.tally() for sheet in sheets)
    a, b = _prior(tallies)
    rates = {tally: _interval(a + tally.passes, b + tally.fails) for tally in tallies}
    return Estimates(pass_rates={sheet.task: rates[sheet.tally()] for sheet in sheets})


def _prior(tallies: Counter[Tally]) -> tuple[float, float]:
    """The beta distribution that best explains all the tallies. With few of them it stays near the uniform."""
    passes, fails, tasks = np.array(sorted((tally.passes, tally.fails, n) for tally, n in tallies.items())).T

    def loss(logs: NDArray[np.float64]) -> float:
        a, b = np.exp(logs)
        return float(logs @ logs - tasks @ (betaln(a + passes, b + fails) - betaln(a, b)))

    a, b = np.exp(minimize(loss, np.zeros(2), bounds=[(-3, 3)] * 2).x)
    return a, b


def _interval(a: float, b: float) -> Interval:
    mean, (low, high) = a / (a + b), betaincinv(a, b, TAILS)
    return Interval.of(mean, min(low, mean), max(high, mean))
