"""Learners whose risk never falls as any column rises, by construction.

A column is a grade from 0 to some whole number K. `prior` holds, for each column, the K expected
rises in log-odds from one grade to the next. Every learner adds a non-decreasing function to a
floor made from that prior, so a convex mix of them is monotone and keeps the floor too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.linalg import block_diag, cholesky, solve_triangular
from scipy.optimize import minimize, nnls
from scipy.special import expit, logit

from icu_models.learners.base import Learner, draw_seed, optional_library
from icu_models.learners.export import from_lightgbm
from icu_models.learners.incomplete import SUBSAMPLED
from icu_models.predictors import Ensemble, Network, Predictor
from icu_models.predictors.newton import newton
from icu_models.predictors.ramps import ramp_model, ramps
from icu_models.predictors.trees import LEAF

Prior = Sequence[np.ndarray]
Share = float | np.ndarray

# The floor is the whole prior where no row reaches a step, half of it at this many rows...
ROWS_TO_HALVE_FLOOR = 30
# ...and never less than a share of it, which may differ from step to step.
LEAST_FLOOR = 1 / 3
NEIGHBOUR_CORRELATION = 0.5
LOWEST_INTERCEPT = -50.0
# In deviance: it leaves the coefficients within about 1e-7 of the optimum.
TOLERANCE = 1e-5


def _steps(prior: Prior) -> list[int]:
    return [len(rises) for rises in prior]


def floor_of(design: np.ndarray, prior: Prior, least: Share) -> np.ndarray:
    """The least that each step may add: thin data cannot argue the prior away."""
    share = ROWS_TO_HALVE_FLOOR / (ROWS_TO_HALVE_FLOOR + design.sum(axis=0))
    return np.concatenate(prior) * np.maximum(share, least)


class MonotoneAdditive(Learner):
    """Logistic regression on a rising broken line per column, drawn towards the prior.

    A step's prior standard deviation is `spread`, plus `relative_spread` of its expected rise.
    """

    def __init__(
        self,
        prior: Prior,
        least: Share = LEAST_FLOOR,
        spread: float = 0.12,
        relative_spread: float = 0.4,
    ) -> None:
        self.prior = prior
        self.least = least
        self.spread = spread
        self.relative_spread = relative_spread

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Predictor:
        design = ramps(x, _steps(self.prior))
        self.coefficients_ = self._solve(design, y, np.ones(len(y)), np.concatenate(self.prior))
        intercept, rises = self.coefficients_[0], self.coefficients_[1:]
        return ramp_model(_steps(self.prior), rises, intercept, "logit")

    def refits(
        self, x: np.ndarray, y: np.ndarray, groups: np.ndarray, count: int, seed: int
    ) -> np.ndarray:
        """The intercept and rises of `count` refits on resampled groups, one refit a row.

        Each also draws its prior afresh: else what no row informs would look certain.
        """
        random = np.random.default_rng(seed)
        design = ramps(x, _steps(self.prior))
        group = np.unique(groups, return_inverse=True)[1]
        size = group.max() + 1
        root = cholesky(self._prior_covariance(), lower=True)

        def refit() -> np.ndarray:
            times = np.bincount(random.integers(size, size=size), minlength=size)[group]
            centre = np.concatenate(self.prior) + root @ random.standard_normal(len(root))
            drawn = times > 0
            return self._solve(design[drawn], y[drawn], times[drawn], centre, self.coefficients_)

        return np.array([refit() for _ in range(count)])

    def _prior_covariance(self) -> np.ndarray:
        blocks = []
        for rises in self.prior:
            deviation = self.spread + self.relative_spread * rises
            apart = np.abs(np.subtract.outer(np.arange(len(rises)), np.arange(len(rises))))
            blocks.append(np.outer(deviation, deviation) * NEIGHBOUR_CORRELATION**apart)
        return block_diag(*blocks)

    def _solve(
        self,
        design: np.ndarray,
        y: np.ndarray,
        weight: np.ndarray,
        centre: np.ndarray,
        start: np.ndarray | None = None,
    ) -> np.ndarray:
        lowest = np.r_[LOWEST_INTERCEPT, floor_of(design * weight[:, None], self.prior, self.least)]
        design = np.column_stack([np.ones(len(y)), design])
        precision = block_diag(1e-6, np.linalg.inv(self._prior_covariance()))
        prior = _BoundedPrior(np.r_[0.0, centre], precision, lowest)
        start = np.maximum(np.r_[logit(y.mean()), lowest[1:]] if start is None else start, lowest)
        fit = newton(design, y, 0, start, prior, TOLERANCE, weight=weight)
        return np.maximum(fit.coefficients, lowest)


@dataclass(frozen=True)
class _BoundedPrior:
    """A normal prior on coefficients that may not fall below `lowest`."""

    centre: np.ndarray
    precision: np.ndarray
    lowest: np.ndarray

    def cost(self, beta: np.ndarray) -> float:
        return float((beta - self.centre) @ self.precision @ (beta - self.centre))

    def step(self, information: np.ndarray, gradient: np.ndarray, beta: np.ndarray) -> np.ndarray:
        """An exact least-squares fit above the floor."""
        root = cholesky(information + self.precision)
        pull = gradient - self.precision @ (beta - self.centre)
        target = root @ (beta - self.lowest) + solve_triangular(root, pull, trans="T")
        return self.lowest + nnls(root, target)[0] - beta


class _AboveFloor(Learner):
    """Fits a non-decreasing function on top of the floor."""

    prior: Prior
    least: Share

    def _fit_above(self, x: np.ndarray, y: np.ndarray, offset: np.ndarray) -> Predictor:
        raise NotImplementedError

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Predictor:
        steps = _steps(self.prior)
        floor = ramp_model(steps, floor_of(ramps(x, steps), self.prior, self.least))
        floor = replace(floor, intercept=float(logit(y.mean()) - floor.margin(x).mean()))
        above = self._fit_above(x, y, floor.margin(x))
        return Ensemble((floor, above), np.ones(2), link="logit")


class MonotoneBoosting(_AboveFloor):
    """Boosted trees in which every split keeps the higher risk on its higher side.

    They see grades to the nearest half. Finer cuts would learn to tell an estimated grade, which is
    never quite whole, from a measured one.
    """

    def __init__(
        self,
        prior: Prior,
        least: Share = LEAST_FLOOR,
        trees: int = 120,
        leaves: int = 12,
        learning_rate: float = 0.09,
        random_state: Any = None,
    ) -> None:
        self.prior = prior
        self.least = least
        self.trees = trees
        self.leaves = leaves
        self.learning_rate = learning_rate
        self.random_state = random_state

    def _fit_above(self, x: np.ndarray, y: np.ndarray, offset: np.ndarray) -> Predictor:
        lightgbm = optional_library("lightgbm")
        settings = SUBSAMPLED | {
            "monotone_constraints": [1] * x.shape[1],
            "monotone_constraints_method": "intermediate",
            "num_leaves": self.leaves,
            "learning_rate": self.learning_rate,
            "feature_fraction": 0.5,
            "min_data_in_leaf": 30,
            "lambda_l2": 10,
            "seed": draw_seed(self.random_state),
        }
        data = lightgbm.Dataset(np.round(2 * x) / 2, y, init_score=offset)
        trees = from_lightgbm(lightgbm.train(settings, data, self.trees))
        between_halves = np.floor(2 * trees.number) / 2 + 0.25
        return replace(trees, number=np.where(trees.column == LEAF, trees.number, between_halves))


class MonotoneNetwork(_AboveFloor):
    """One hidden layer of tanh units, with no negative weight."""

    def __init__(
        self,
        prior: Prior,
        least: Share = LEAST_FLOOR,
        units: int = 8,
        decay: float = 1.0,
        random_state: Any = None,
    ) -> None:
        self.prior = prior
        self.least = least
        self.units = units
        self.decay = decay
        self.random_state = random_state

    def _fit_above(self, x: np.ndarray, y: np.ndarray, offset: np.ndarray) -> Predictor:
        width, units = x.shape[1], self.units
        signed = (width + 1) * units  # the weights come first; the biases are free
        mean, scale = x.mean(axis=0), np.sqrt(_steps(self.prior))
        inputs = (x - mean) / scale

        def unpack(flat: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
            weights = flat[:signed].reshape(width + 1, units)
            return weights[:-1], weights[-1], flat[signed:-1], flat[-1]

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            into, out, bias, intercept = unpack(flat)
            hidden = np.tanh(inputs @ into + bias)
            margin = offset + intercept + hidden @ out
            error = expit(margin) - y
            back = np.outer(error, out) * (1 - hidden**2)
            gradient = np.r_[(inputs.T @ back).ravel(), error @ hidden, back.sum(0), error.sum()]
            gradient[:signed] += 2 * self.decay * flat[:signed]
            penalty = self.decay * flat[:signed] @ flat[:signed]
            return (np.logaddexp(0, margin) - y * margin).sum() + penalty, gradient

        random = np.random.default_rng(draw_seed(self.random_state))
        start = np.r_[random.uniform(0, 0.3, signed), random.normal(0, 0.5, units), 0.0]
        bounds = [(0, None)] * signed + [(None, None)] * (units + 1)
        fit = minimize(loss, start, jac=True, bounds=bounds, options={"maxiter": 150})
        into, out, bias, intercept = unpack(fit.x)
        into = into / scale[:, None]
        return Network((into,), (bias - mean @ into,), out, "tanh", float(intercept))
