"""The bedside model's log-odds, averaged over unknown inputs, and their 95% interval.

Doubt about the fit runs from the lowest learner's answer to the highest's, and beyond each by as
far as refits on resampled patients stray. Doubt about the patient is how far the unknown inputs
move the risk among similar patients. The two add as variances do, each side on its own.
"""

from dataclasses import dataclass

import numpy as np

from icu_models.mortality.model.design import BEDSIDE, Design
from icu_models.mortality.model.gaps import Gaps
from icu_models.mortality.model.inputs import Values
from icu_models.predictors import Ensemble
from icu_models.predictors.base import in_blocks, require, require_numbers
from icu_models.predictors.ramps import ramps

Z_95 = 1.959964
LEAST_RISK = 1e-6


@dataclass(frozen=True, eq=False)
class Bedside:
    """Before any recalibration."""

    design: Design
    ensemble: Ensemble
    gaps: Gaps
    refit_covariance: np.ndarray
    """Of the refits' intercept and steps."""

    def __post_init__(self) -> None:
        require(isinstance(self.ensemble, Ensemble), "the bedside model is not an ensemble")
        terms = 1 + sum(self.design.steps)
        require_numbers(self.refit_covariance, (terms, terms), "refit covariance")

    def margin(self, graded: np.ndarray) -> np.ndarray:
        risk = self.ensemble.predict(self.gaps.filled(graded))
        return log_odds(risk) * self.gaps.flattening(np.isnan(graded))

    def bounds(
        self, values: Values, features: Values | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each stay's log-odds, and the low and high ends of their interval."""
        features = features or self.design.features(values)
        graded = self.design.graded(values, features)
        centre, of_gaps = self.margin(graded), 2 * Z_95**2 * self.gaps.variance(np.isnan(graded))
        # The fit is judged with each gap at normal, so that a gap can only add doubt.
        of_fit = self._doubt_of_fit(self.design.matrix(BEDSIDE, features))
        below, above = np.sqrt(np.square(of_fit) + of_gaps)
        return centre, centre - below, centre + above

    def _doubt_of_fit(self, graded: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        risks = np.array([learner.predict(graded) for learner in self.ensemble.members])
        centre = log_odds(self.ensemble.weights @ risks)
        strays = Z_95 * np.sqrt(np.maximum(in_blocks(self._refit_variance, graded), 0))
        lowest, highest = log_odds(risks.min(axis=0)), log_odds(risks.max(axis=0))
        return centre - lowest + strays, highest - centre + strays

    def _refit_variance(self, graded: np.ndarray) -> np.ndarray:
        terms = np.vstack([np.ones(len(graded)), ramps(graded, self.design.steps).T])
        return np.einsum("ij,ij->j", self.refit_covariance @ terms, terms)


def log_odds(risk: np.ndarray) -> np.ndarray:
    risk = risk.clip(LEAST_RISK, 1 - LEAST_RISK)
    return np.log(risk / (1 - risk))
