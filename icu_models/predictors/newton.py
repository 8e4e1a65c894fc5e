"""Penalised logistic regression by Newton's method, for the learners and the calibration tests.

scikit-learn's solvers take neither a penalty per coefficient, an offset nor a start from a smaller
model, and do not return the information matrix.
"""

from typing import NamedTuple, Protocol

import numpy as np

# On standardised columns: too small to matter, but keeps collinear or separated fits finite.
RIDGE = 1e-4
MAX_STEPS = 50
MAX_HALVINGS = 30


class Fit(NamedTuple):
    coefficients: np.ndarray
    deviance: float
    risk: np.ndarray
    information: np.ndarray
    """With the ridge, as it was before the last step."""
    converged: bool


class Penalty(Protocol):
    """A penalty or bound that is not smooth, and so takes its own step."""

    def cost(self, beta: np.ndarray) -> float: ...

    def step(
        self, information: np.ndarray, gradient: np.ndarray, beta: np.ndarray
    ) -> np.ndarray: ...


def deviance(margin: np.ndarray, y: np.ndarray, weight: float | np.ndarray = 1.0) -> float:
    return _risk_and_deviance(margin, y, weight)[1]


def _risk_and_deviance(
    margin: np.ndarray, y: np.ndarray, weight: float | np.ndarray
) -> tuple[np.ndarray, float]:
    softplus = np.log(1 + np.exp(-np.abs(margin))) + margin.clip(0, np.inf)
    return np.exp(margin - softplus), 2 * float(np.sum(weight * (softplus - y * margin)))


def newton(
    design: np.ndarray,
    y: np.ndarray,
    ridge: float | np.ndarray = RIDGE,
    start: np.ndarray | None = None,
    penalty: Penalty | None = None,
    tolerance: float = 1e-3,
    offset: float | np.ndarray = 0.0,
    weight: float | np.ndarray = 1.0,
) -> Fit:
    """Minimise deviance + Σ ridge·β² + the penalty, until a step gains less than `tolerance`."""

    def evaluate(beta: np.ndarray) -> tuple[np.ndarray, float, float]:
        risk, misfit = _risk_and_deviance(design @ beta + offset, y, weight)
        loss = misfit + np.sum(ridge * beta**2) + (penalty.cost(beta) if penalty else 0)
        return risk, misfit, loss

    beta = np.zeros(design.shape[1]) if start is None else start
    risk, misfit, loss = evaluate(beta)
    for _ in range(MAX_STEPS):
        weighted = design * np.sqrt(weight * risk * (1 - risk))[:, None]
        information = weighted.T @ weighted + np.eye(len(beta)) * ridge
        gradient = (weight * (y - risk)) @ design - ridge * beta
        if penalty:
            step = penalty.step(information, gradient, beta)
        else:
            step = np.linalg.solve(information, gradient)
        before = loss
        for _ in range(MAX_HALVINGS):
            risk, misfit, loss = evaluate(beta + step)
            if loss <= before + 1e-9:
                break
            step = step / 2
        beta = beta + step
        if converged := before - loss < tolerance:
            break
    return Fit(beta, misfit, risk, information, converged)
