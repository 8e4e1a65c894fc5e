"""Learns what an unknown input is in similar patients, from the stays in which it is known."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls

from icu_models.mortality.model.gaps import Gaps, effects_of

# In log-odds. An effect has to rise with its grade, so that one can be turned back into the other.
LEAST_RISE = 0.005
# Imaginary stays whose effects are unrelated, which steady a small cohort.
PRIOR_STAYS = 20
# In log-odds: an input that never varied in training is not thereby certain to be normal.
LEAST_DEVIATION = 0.02
# It converges slowly where few stays have an input.
ITERATIONS = 100
DIGITS = 6


def fit_gaps(
    graded: np.ndarray, rises: Sequence[np.ndarray], normal: np.ndarray, flattens: Sequence[bool]
) -> Gaps:
    """For each column: its rises in log-odds from grade to grade, and its normal value's grade."""
    effects = [np.r_[0, np.maximum(one, LEAST_RISE).cumsum()].round(DIGITS) for one in rises]
    seen = effects_of(graded, effects)
    mean, covariance = _moments(seen, effects_of(normal, effects)[0])
    above, below = (
        np.nansum(np.maximum(away, 0) ** 2, axis=0) + PRIOR_STAYS * LEAST_DEVIATION**2
        for away in (seen - mean, mean - seen)
    )
    grades = []
    for place, at_knots in enumerate(effects):
        weights, residual = _regression(covariance, place)
        grades.append(
            {
                "effects": at_knots.tolist(),
                "mean": round(max(float(mean[place]), 0.0), DIGITS),
                "weights": weights.round(DIGITS).tolist(),
                "residual_variance": round(residual, DIGITS),
                "share_above": round(float((above / (above + below))[place]), DIGITS),
                "flattens": bool(flattens[place]),
            }
        )
    steps = [len(one) for one in rises]
    usual = Gaps({"grades": grades, "usual_variance": 0}, steps).variance(
        np.isnan(graded) & flattens
    )
    return Gaps(
        {"grades": grades, "usual_variance": round(float(usual.sum(axis=0).mean()), DIGITS)}, steps
    )


def _moments(effects: np.ndarray, normal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and covariance of all stays, by expectation-maximisation.

    Those of the measured stays alone would be wrong, since the sicker are tested more.
    """
    count, width = effects.shape
    unknown, identity = np.isnan(effects), np.eye(width)
    patterns, pattern, sizes = np.unique(unknown, axis=0, return_inverse=True, return_counts=True)
    both_unknown = patterns[:, :, None] & patterns[:, None, :]
    known = np.maximum((~unknown).sum(axis=0), 1)
    mean = normal + np.nansum(effects - normal, axis=0) / known
    spread = np.nansum((effects - mean) ** 2, axis=0) / known
    covariance = prior = np.diag(spread + LEAST_DEVIATION**2)
    for _ in range(ITERATIONS):
        precision = np.linalg.inv(covariance)
        doubt = np.linalg.inv(np.where(both_unknown, precision, identity)) * both_unknown
        away = np.where(unknown, 0.0, effects - mean)
        pull = away @ precision
        for place in np.flatnonzero(patterns.any(axis=0)):
            rows = np.flatnonzero(unknown[:, place])
            away[rows, place] = -np.einsum("ij,ij->i", doubt[pattern[rows], place], pull[rows])
        mean, away = mean + away.mean(axis=0), away - away.mean(axis=0)
        products = away.T @ away + np.tensordot(sizes, doubt, 1)
        covariance = (products + PRIOR_STAYS * prior) / (count + PRIOR_STAYS)
    return mean, covariance + LEAST_DEVIATION**2 * identity


def _regression(covariance: np.ndarray, place: int) -> tuple[np.ndarray, float]:
    """One column's weights on the others, none negative, and the variance that they leave."""
    others = np.arange(len(covariance)) != place
    root = cholesky(covariance[np.ix_(others, others)])
    weights = np.zeros(len(covariance))
    weights[others] = nnls(root, solve_triangular(root, covariance[others, place], trans="T"))[0]
    left = np.where(others, -weights, 1.0)
    return weights, float(left @ covariance @ left)
