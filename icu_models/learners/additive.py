"""A generalised additive model (Hastie and Tibshirani 1986, doi:10.1214/ss/1177013604)."""

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import brentq

from icu_models.learners.base import Learner
from icu_models.learners.terms import Standardised
from icu_models.predictors import Basis, Factor, Linear, Shape
from icu_models.predictors.newton import RIDGE, newton

KNOTS = 8
MOST_LEVELS_OF_A_CATEGORY = 4


class AdditiveModel(Learner):
    """A cubic smoothing spline of `degrees` degrees of freedom per continuous column (R's gam)."""

    def __init__(self, degrees: float = 2.0) -> None:
        self.degrees = degrees

    def _fit(self, x: np.ndarray, y: np.ndarray) -> Linear:
        lines = Standardised.of(x)
        risk = newton(lines.design, y, ridge=1.0).risk
        curves = [
            _Curve(x, column, risk * (1 - risk), self.degrees)
            for column in range(x.shape[1])
            if len(np.unique(x[:, column])) > MOST_LEVELS_OF_A_CATEGORY and self.degrees > 1
        ]
        design = np.hstack([lines.design, *(curve.design for curve in curves)])
        ridges = [np.full(x.shape[1] + 1, RIDGE), *(curve.ridge for curve in curves)]
        fit = newton(np.asfortranarray(design), y, np.concatenate(ridges))

        straight, *bends = np.split(fit.coefficients, np.cumsum([*map(len, ridges)])[:-1])
        line = lines.to_linear(straight)
        terms = [[Factor(column)] for column in range(x.shape[1])]
        weights = [line.weights]
        for curve, bend in zip(curves, bends, strict=True):
            terms += curve.terms
            weights.append(curve.to_terms @ bend)
        return Linear(Basis.of(x.shape[1], terms), np.concatenate(weights), line.intercept, "logit")


class _Curve:
    """How one column's natural cubic spline departs from a line, as penalised columns.

    The spline is set by its second derivatives at the inner knots, whose roughness is a
    tridiagonal form (Green and Silverman 1994, section 2.1). Rotating them to be orthogonal in
    both roughness and information turns the penalty into a ridge.
    """

    def __init__(self, x: np.ndarray, column: int, weights: np.ndarray, degrees: float) -> None:
        values = x[:, column]
        knots = np.quantile(np.unique(values), np.linspace(0, 1, KNOTS))
        self.terms = [[Factor(column, Shape.ABOVE, knot)] * 3 for knot in knots]
        gaps = np.diff(knots) / np.ptp(knots)
        to_cubes = np.diff(np.diff(np.eye(KNOTS), axis=0) / gaps[:, None], axis=0).T
        to_cubes /= 6 * np.ptp(knots) ** 3
        beside = np.diag(gaps[1:-1] / 6, 1)
        roughness = np.diag((gaps[:-1] + gaps[1:]) / 3) + beside + beside.T
        splines = Basis.of(x.shape[1], self.terms).expand(x) @ to_cubes

        root = np.sqrt(weights)[:, None]
        line = np.linalg.qr(np.vander(values - values.mean(), 2) * root)[0]
        bent = splines * root - line @ (line.T @ (splines * root))
        information, rotation = eigh(bent.T @ bent, roughness)
        # The wiggliest directions are shrunk to nothing; leaving them out saves most of the work.
        kept = np.flatnonzero(information > 1e-9 * information[-1])[-(int(degrees) + 2) :]
        shares = information[kept] / information[-1]
        rotation = rotation[:, kept] / np.sqrt(information[-1])
        self.to_terms = to_cubes @ rotation
        self.design = splines @ rotation
        self.ridge = np.full(len(kept), _ridge_for(shares, min(degrees - 1, len(kept) - 0.5)))


def _ridge_for(information: np.ndarray, degrees: float) -> float:
    """The ridge that leaves `degrees` effective coefficients."""

    def excess(log_ridge: float) -> float:
        return float(np.sum(information / (information + np.exp(log_ridge))) - degrees)

    return float(np.exp(brentq(excess, -40, 40)))
