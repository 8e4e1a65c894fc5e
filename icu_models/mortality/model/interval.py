"""The 95% interval of the bedside risk, in log-odds.

Doubt about the fit runs from the lowest learner's answer to the highest's, and beyond each by as
far as refits on resampled patients stray. Doubt about the patient is how far the unmeasured inputs
move the risk across the training patients. The two add as variances do, each side on its
own. So nothing is drawn at random when scoring, and one more gap can only widen the interval.
"""

from dataclasses import dataclass

import numpy as np

from icu_models.mortality.model.design import Design
from icu_models.predictors import Ensemble
from icu_models.predictors.base import in_blocks, require, require_numbers
from icu_models.predictors.ramps import ramps

Z_95 = 1.959964
LEAST_RISK = 1e-6
ARRAYS = ("refit_covariance", "unmeasured_shift", "unmeasured_below", "unmeasured_above")


@dataclass(frozen=True, eq=False)
class Uncertainty:
    design: Design
    refit_covariance: np.ndarray
    """Of the refits' intercept and steps."""
    unmeasured_shift: np.ndarray
    """For each input, the mean rise in log-odds from its normal value to patients' own."""
    unmeasured_below: np.ndarray
    """Inputs by inputs: products of how far each can lower the risk, times their correlation."""
    unmeasured_above: np.ndarray
    """The same for how far each can raise it beyond its shift."""

    def __post_init__(self) -> None:
        terms, inputs = 1 + sum(self.design.steps), len(self.design.inputs)
        require_numbers(self.refit_covariance, (terms, terms), "refit covariance")
        require_numbers(self.unmeasured_shift, (inputs,), "shifts for unmeasured inputs")
        for reach in (self.unmeasured_below, self.unmeasured_above):
            require_numbers(reach, (inputs, inputs), "reaches of unmeasured inputs")
            require(min(reach.min(), self.unmeasured_shift.min()) >= 0, "a negative uncertainty")

    def bounds(
        self, ensemble: Ensemble, graded: np.ndarray, unmeasured: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each stay's log-odds, and the low and high ends of their interval."""
        risks = np.array([learner.predict(graded) for learner in ensemble.members])
        centre = log_odds(ensemble.weights @ risks)
        strays = Z_95 * np.sqrt(np.maximum(in_blocks(self._refit_variance, graded), 0))
        fit_below = centre - log_odds(risks.min(axis=0)) + strays
        fit_above = log_odds(risks.max(axis=0)) - centre + strays
        lacking = unmeasured.astype(float)
        below = np.sqrt(fit_below**2 + _quadratic(lacking, self.unmeasured_below))
        above = np.sqrt(fit_above**2 + _quadratic(lacking, self.unmeasured_above))
        return centre, centre - below, centre + above + lacking @ self.unmeasured_shift

    def _refit_variance(self, graded: np.ndarray) -> np.ndarray:
        terms = np.column_stack([np.ones(len(graded)), ramps(graded, self.design.steps)])
        return _quadratic(terms, self.refit_covariance)


def _quadratic(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return np.einsum("ij,ij->i", rows @ matrix, rows)


def log_odds(risk: np.ndarray) -> np.ndarray:
    risk = risk.clip(LEAST_RISK, 1 - LEAST_RISK)
    return np.log(risk / (1 - risk))
