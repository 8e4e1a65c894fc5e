"""Fits the bedside model on the same averaged grades that it is later given."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from icu_models.learners.monotone import MonotoneAdditive
from icu_models.learners.super_learner import SuperLearner
from icu_models.mortality.model.bedside import Bedside, log_odds
from icu_models.mortality.model.design import BEDSIDE
from icu_models.mortality.model.gaps import Gaps
from icu_models.mortality.model.inputs import Values
from icu_models.mortality.training.design import DESIGN, LEAST_SHARES, PRIOR
from icu_models.mortality.training.similar import fit_gaps
from icu_models.predictors import Ensemble
from icu_models.predictors.base import logistic

REFITS = 200
# The very lowest and highest values are one patient's, and often a slip of the keyboard.
RANGE_TAIL = 0.001
FEWEST_WITH_A_CONDITION = 10
# A gap that opens when the patient is ventilated must not flatten, and so lower, a high risk.
FLATTENS = [not (source and source.only_if) for source in DESIGN.sources]


class BedsideLearner(SuperLearner):
    """A Super Learner on `DESIGN.graded`, whose learners never see which grades were unknown."""

    accepts_nan = True

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        graded = np.asarray(X, float)
        self.gaps_ = _similar_patients(graded, np.asarray(y))
        return super().fit(self.gaps_.filled(graded), y, groups)

    def learner_risks(self, X: ArrayLike) -> dict[str, np.ndarray]:
        graded = np.asarray(X, float)
        risks = super().learner_risks(self.gaps_.filled(graded))
        return {name: self._averaged(risk, graded) for name, risk in risks.items()}

    def to_bedside(
        self, graded: np.ndarray, died: np.ndarray, patients: np.ndarray, refits: int = REFITS
    ) -> Bedside:
        """With its interval, which spans the learners that have no weight too.

        The additive learner stands for the ensemble in the refits: it takes milliseconds to fit.
        """
        members = tuple(learner.to_predictor() for learner in self.learners_.values())
        ensemble = Ensemble(members, np.array([self.weights_[name] for name in self.learners_]))
        x = self.gaps_.filled(graded)
        additive = MonotoneAdditive(PRIOR, LEAST_SHARES).fit(x, died)
        coefficients = additive.refits(x, died, patients, refits, self.random_state)
        return Bedside(DESIGN, ensemble, self.gaps_, np.cov(coefficients, rowvar=False))

    def _risk(self, x: np.ndarray) -> np.ndarray:
        return self._averaged(super()._risk(self.gaps_.filled(x)), x)

    def _averaged(self, risk: np.ndarray, graded: np.ndarray) -> np.ndarray:
        return logistic(log_odds(risk) * self.gaps_.flattening(np.isnan(graded)))


def _similar_patients(graded: np.ndarray, died: np.ndarray) -> Gaps:
    """The grades' effects need a fit, which needs the gaps filled: so start from the prior's."""
    blank = {name: np.full(1, np.nan) for one in DESIGN.inputs.values() for name in one.columns}
    normal = DESIGN.matrix(BEDSIDE, DESIGN.features(blank))
    first = MonotoneAdditive(PRIOR, LEAST_SHARES).fit(
        fit_gaps(graded, PRIOR, normal, FLATTENS).filled(graded), died
    )
    rises = np.split(first.coefficients_[1:], np.cumsum(DESIGN.steps)[:-1])
    return fit_gaps(graded, rises, normal, FLATTENS)


def training_ranges(values: Values) -> np.ndarray:
    """Inputs by (low, high): the values that the data covers, always including the normal one."""
    ranges = []
    for one in DESIGN.inputs.values():
        given = np.concatenate([values[column] for column in one.columns])
        given, normal = given[~np.isnan(given)], one.normal_number
        if one.is_number and len(given):
            covered = np.quantile(given, [RANGE_TAIL, 1 - RANGE_TAIL], method="nearest").round(2)
        else:
            kinds, counts = np.unique(given, return_counts=True)
            covered = kinds[counts >= FEWEST_WITH_A_CONDITION]
        ranges.append([covered.min(initial=normal), covered.max(initial=normal)])
    return np.array(ranges)
