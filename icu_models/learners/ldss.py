"""L-DSS: a linear score learned from ordered pairs, smooth over time.

Dyagilev and Saria, "Learning a Severity Score for Sepsis: A Novel Approach based on Clinical
Comparisons", equation 3.
"""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular
from scipy.optimize import brentq, nnls
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted, validate_data

from icu_models.learners.ranking_loss import (
    check_settings,
    checked_floor,
    checked_pairs,
    checked_steps,
    huber,
    huber_slope,
)

# Few enough that their rows stay in the CPU's cache.
BLOCK_PAIRS = 1024


@dataclass(frozen=True)
class Objective:
    """Equation 3, as ½ w'Qw + cost × Σ L_h(1 - w'd) over the pairs' differences d.

    The norm and the smoothness term are both quadratic in w, so they are folded into Q once.
    """

    differences: np.ndarray
    quadratic: np.ndarray
    cost: float
    width: float

    def shortfall(self, weights: np.ndarray) -> np.ndarray:
        return 1 - self.differences @ weights

    def value(self, weights: np.ndarray, shortfall: np.ndarray) -> float:
        ordering = self.cost * huber(shortfall, self.width).sum()
        return float(weights @ self.quadratic @ weights / 2 + ordering)

    def gradient(self, weights: np.ndarray, shortfall: np.ndarray) -> np.ndarray:
        pull = huber_slope(shortfall, self.width) @ self.differences
        return self.quadratic @ weights - self.cost * pull

    def hessian(self, shortfall: np.ndarray) -> np.ndarray:
        curved = self.differences.compress(np.abs(shortfall) <= self.width, axis=0)
        return self.quadratic + self.cost / (2 * self.width) * (curved.T @ curved)

    def line_search(self, weights: np.ndarray, shortfall: np.ndarray, step: np.ndarray) -> float:
        """The share of `step`, at most all of it, at which the objective is lowest."""
        gain, bend = self.differences @ step, self.quadratic @ step

        def slope(share: float) -> float:
            pull = huber_slope(shortfall - share * gain, self.width) @ gain
            return (weights + share * step) @ bend - self.cost * pull

        return 1.0 if slope(1) <= 0 else brentq(slope, 0, 1, xtol=1e-14, rtol=1e-3)


class LDSS(BaseEstimator):
    """A linear severity score, fitted by Newton-Raphson with a line search.

    `lambda_order` and `lambda_smooth` are the paper's λO and λS, and `huber_width` its h. With
    `positive`, no weight may be below its `floor`, which is one number or one for each column,
    and each Newton step respects that bound.

    >>> X = [[0.0, 1.0], [1.0, 1.0], [2.0, 0.0]]
    >>> LDSS().fit(X, [[1, 0], [2, 1]]).predict(X).argsort().tolist()
    [0, 1, 2]
    """

    def __init__(
        self,
        lambda_order: float = 100.0,
        lambda_smooth: float = 0.0,
        huber_width: float = 0.5,
        positive: bool = False,
        tol: float = 1e-10,
        max_iter: int = 200,
        floor: ArrayLike = 0.0,
    ) -> None:
        self.lambda_order = lambda_order
        self.lambda_smooth = lambda_smooth
        self.huber_width = huber_width
        self.positive = positive
        self.tol = tol
        self.max_iter = max_iter
        self.floor = floor

    def fit(
        self, X: ArrayLike, pairs: ArrayLike, steps: ArrayLike | None = None, gaps: ArrayLike = 1.0
    ) -> Self:
        """Learn from `pairs` of rows of X, the more severe first.

        `steps` are pairs of consecutive rows of one subject, `gaps` apart in time.
        """
        objective = self.objective(
            validate_data(self, X, dtype=float, order="C"), pairs, steps, gaps
        )
        weights = floor = checked_floor(self.floor, self.positive, self.n_features_in_)
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            shortfall = objective.shortfall(weights)
            gradient = objective.gradient(weights, shortfall)
            step = self._newton_step(weights - floor, gradient, objective.hessian(shortfall))
            if -gradient @ step <= self.tol * objective.value(weights, shortfall):
                break
            weights = weights + objective.line_search(weights, shortfall, step) * step
        else:
            warnings.warn("L-DSS did not converge: raise max_iter.", ConvergenceWarning, 2)
        self.coef_ = weights
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=float, reset=False) @ self.coef_

    def objective(
        self, X: np.ndarray, pairs: ArrayLike, steps: ArrayLike | None = None, gaps: ArrayLike = 1.0
    ) -> Objective:
        """The function that `fit` minimises."""
        check_settings(self.lambda_order, self.lambda_smooth, self.huber_width)
        pairs = checked_pairs(pairs, len(X))
        steps, gaps = checked_steps(steps, gaps, len(X))
        quadratic = np.eye(X.shape[1])
        if self.lambda_smooth and len(steps):
            for block in gen_batches(len(steps), BLOCK_PAIRS):
                rates = _differences(X, steps[block]) * (1 / gaps[block, None])
                quadratic += 2 * self.lambda_smooth / len(steps) * (rates.T @ rates)
        differences = np.empty((len(pairs), X.shape[1]))
        for block in gen_batches(len(pairs), BLOCK_PAIRS):
            differences[block] = _differences(X, pairs[block])
        return Objective(differences, quadratic, self.lambda_order / len(pairs), self.huber_width)

    def _newton_step(
        self, excess: np.ndarray, gradient: np.ndarray, hessian: np.ndarray
    ) -> np.ndarray:
        if not self.positive:
            return -np.linalg.solve(hessian, gradient)
        # The quadratic model's minimum above the floor is a non-negative least-squares fit.
        root = np.linalg.cholesky(hessian)
        target = root.T @ excess - solve_triangular(root, gradient, lower=True)
        return nnls(root.T, target)[0] - excess


def _differences(X: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    differences = X.take(pairs[:, 0], axis=0)
    differences -= X.take(pairs[:, 1], axis=0)
    return differences
