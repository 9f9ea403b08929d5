"""A hierarchical Rasch model: an agent passes a task with chance sigmoid(ability - difficulty).

A task's difficulty is normal around its level's, and that around its blueprint's plus a common step for each level.
With a handful of episodes a task, a normal approximation is poor. But the model is a tree, so difficulties can be
summed out on a grid, in time linear in the tasks. That leaves the abilities and five numbers to optimise.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space
from scipy.optimize import approx_fprime, minimize
from scipy.sparse import csr_array
from scipy.special import expit, log_expit, logsumexp, ndtri, softmax

from worksample.probing.estimates import TAILS, Estimates, Interval
from worksample.probing.sheets import Sheet

Array: TypeAlias = NDArray[np.float64]

_STEP = 0.25
_GRID = np.arange(-12, 12 + _STEP, _STEP)
_LOGIT_PRIOR_SD = 3.0
_LOG_SPREAD_PRIOR_SD = 0.5
"""Spreads are taken to lie within a factor of three of one logit, until the data say otherwise."""
_FLOOR = 1e-200


def fit_rasch(sheets: Sequence[Sheet], pool: Sequence[str]) -> Estimates:
    tree = _Tree(sheets, pool)
    bounds = [(np.log(_STEP), 2)] * 3 + [(-10, 10), (-4, 4)] + [(-15, 15)] * (len(pool) - 1)
    best = minimize(tree.loss, np.zeros(len(bounds)), method="L-BFGS-B", bounds=bounds).x
    model = tree.model(best)
    rate_at = expit(model.abilities[:, None] - _GRID).mean(axis=0)
    estimates = Estimates(abilities=dict(zip(pool, _abilities(tree, best), strict=True)))
    for sheet, density in zip(sheets, tree.posteriors(model), strict=True):
        easy, hard = np.interp(TAILS, density.cumsum(), _GRID + _STEP / 2)
        rate, (low, high) = density @ rate_at, np.interp((hard, easy), _GRID, rate_at)
        estimates.difficulties[sheet.task] = Interval.of(float(density @ _GRID), easy, hard)
        estimates.pass_rates[sheet.task] = Interval.of(rate, min(low, rate), max(high, rate))
    return estimates


@dataclass(frozen=True)
class _Model:
    abilities: Array
    blueprint_prior: Array
    level_given_blueprint: dict[float, Array]
    """For each height of level, a matrix from the grid to the grid."""
    task_given_level: Array


class _Tree:
    """The marks, arranged so that log-likelihoods on the grid can be passed up and down."""

    def __init__(self, sheets: Sequence[Sheet], pool: Sequence[str]) -> None:
        # Most tasks share their tallies with many others, so each pattern of tallies is worked out once.
        tallies = np.array([[sheet.tally(agent=agent) for agent in pool] for sheet in sheets])
        patterns, self._pattern_of = np.unique(tallies, axis=0, return_inverse=True)
        self._passes, self._fails = patterns[..., 0], patterns[..., 1] - patterns[..., 0]
        _, blueprints = np.unique([sheet.blueprint for sheet in sheets], return_inverse=True)
        places = np.column_stack([blueprints, [sheet.level for sheet in sheets]])
        levels, self._level_of = np.unique(places, axis=0, return_inverse=True)
        self._blueprint_of, self._heights = levels[:, 0], levels[:, 1] - levels[:, 1].mean()
        self._patterns_in_level = _counts(self._level_of, self._pattern_of)
        self._levels_in_blueprint = _counts(self._blueprint_of, np.arange(len(levels)))
        self.contrasts: Array = null_space(np.ones((1, len(pool))))
        """From free parameters to abilities that sum to zero."""

    def model(self, parameters: Array) -> _Model:
        """Parameters: the log spreads of blueprints, levels and tasks; mean difficulty; level step; contrasts."""
        (blueprint_sd, level_sd, task_sd), (mean, step) = np.exp(parameters[:3]), parameters[3:5]
        return _Model(
            abilities=self.contrasts @ parameters[5:],
            blueprint_prior=_normal(np.array([mean]), blueprint_sd)[0],
            level_given_blueprint={h: _normal(_GRID + step * h, level_sd) for h in np.unique(self._heights)},
            task_given_level=_normal(_GRID, task_sd),
        )

    def loss(self, parameters: Array) -> float:
        """The negative log posterior, with all difficulties summed out."""
        model = self.model(parameters)
        *_, from_levels = self._upward(model)
        fit = logsumexp(self._levels_in_blueprint @ from_levels + np.log(model.blueprint_prior), axis=1).sum()
        scaled = np.concatenate([parameters[:3] / _LOG_SPREAD_PRIOR_SD, parameters[3:] / _LOGIT_PRIOR_SD])
        return float(scaled @ scaled / 2 - fit)

    def posteriors(self, model: _Model) -> Iterator[Array]:
        """Each task's difficulty as a density on the grid: its own marks, times what all other tasks imply."""
        own, from_tasks, from_levels = self._upward(model)
        blueprints = self._levels_in_blueprint @ from_levels + np.log(model.blueprint_prior)
        levels = self._patterns_in_level @ from_tasks
        for height, kernel in model.level_given_blueprint.items():
            at = self._heights == height
            levels[at] += _through(blueprints[self._blueprint_of[at]] - from_levels[at], kernel)
        for level, pattern in zip(self._level_of, self._pattern_of, strict=True):
            yield softmax(own[pattern] + _through(levels[level] - from_tasks[pattern], model.task_given_level))

    def _upward(self, model: _Model) -> tuple[Array, Array, Array]:
        """What each pattern says of its task and of its level, and what each level says of its blueprint."""
        gaps = model.abilities[:, None] - _GRID
        own = self._passes @ log_expit(gaps) + self._fails @ log_expit(-gaps)
        from_tasks = _through(own, model.task_given_level.T)
        from_levels = self._patterns_in_level @ from_tasks
        for height, kernel in model.level_given_blueprint.items():
            at = self._heights == height
            from_levels[at] = _through(from_levels[at], kernel.T)
        return own, from_tasks, from_levels


def _abilities(tree: _Tree, best: Array) -> list[Interval]:
    """Abilities rest on every task, so for them the curvature at the optimum is a good guide."""
    curvature = approx_fprime(best, lambda at: approx_fprime(at, tree.loss, 1e-3), 1e-3)
    values, vectors = np.linalg.eigh((curvature + curvature.T) / 2)
    # No direction is less certain than the prior left it, though at a bound the curvature may say so.
    variances = (tree.contrasts @ vectors[5:]) ** 2 @ (1 / np.maximum(values, _LOGIT_PRIOR_SD**-2))
    abilities = zip(tree.model(best).abilities, np.sqrt(variances), strict=True)
    return [Interval.of(ability, *(ability + sd * ndtri(TAILS))) for ability, sd in abilities]


def _normal(means: Array, sd: float) -> Array:
    """For each mean, a row of probabilities on the grid."""
    return np.asarray(softmax(-(((_GRID - means[:, None]) / sd) ** 2) / 2, axis=1) + _FLOOR)


def _through(logs: Array, kernel: Array) -> Array:
    """log(exp(logs) @ kernel), without underflow."""
    peak = logs.max(axis=-1, keepdims=True)
    return np.asarray(np.log(np.exp(np.maximum(logs - peak, -200)) @ kernel) + peak)


def _counts(rows: NDArray[np.intp], columns: NDArray[np.intp]) -> csr_array:
    return csr_array((np.ones(len(rows)), (rows, columns)))
