"""What the bedside model keeps so that it can give an interval, and say what is out of range."""

import numpy as np
import pandas as pd

from icu_models.learners.monotone import MonotoneAdditive
from icu_models.learners.super_learner import SuperLearner
from icu_models.mortality.model.inputs import Values
from icu_models.mortality.model.interval import Z_95, Uncertainty, log_odds
from icu_models.mortality.training.design import DESIGN, PRIOR
from icu_models.predictors import Ensemble, Predictor

REFITS = 200
# In log-odds: an input that training never saw vary is not thereby certain to be normal.
LEAST_REACH = 0.1
# The very lowest and highest values are one patient's, and often a slip of the keyboard.
RANGE_TAIL = 0.001
FEWEST_WITH_A_CONDITION = 10


def whole_library(model: SuperLearner) -> Ensemble:
    """With the learners that have no weight, since the interval spans their answers too."""
    members = tuple(learner.to_predictor() for learner in model.learners_.values())
    return Ensemble(members, np.array([model.weights_[name] for name in model.learners_]))


def fit_uncertainty(
    predictor: Predictor,
    values: Values,
    died: np.ndarray,
    patients: np.ndarray,
    seed: int,
    refits: int = REFITS,
) -> Uncertainty:
    """The additive learner stands for the ensemble in the refits: it takes milliseconds to fit."""
    x = DESIGN.graded(values)
    coefficients = MonotoneAdditive(PRIOR).fit(x, died).refits(x, died, patients, refits, seed)
    effects = _effects(predictor, values)
    shift, below, above = np.array([_reaches(effect) for effect in effects.T]).T
    together = _correlation(effects)
    return Uncertainty(
        DESIGN,
        np.cov(coefficients, rowvar=False),
        shift,
        np.outer(below, below) * together,
        np.outer(above, above) * together,
    )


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


def _effects(predictor: Predictor, values: Values) -> np.ndarray:
    """Stays by inputs: the log-odds that a stay's value adds to the normal one.

    Stays without the test count too, as 0: those who get a bilirubin are more often jaundiced.
    """

    def margin(changed: Values) -> np.ndarray:
        return log_odds(predictor.predict(DESIGN.graded(values | changed)))

    blank = np.full(len(values["age"]), np.nan)
    lacking = [margin(dict.fromkeys(one.columns, blank)) for one in DESIGN.inputs.values()]
    return margin({})[:, None] - np.column_stack(lacking)


def _reaches(effect: np.ndarray) -> tuple[float, float, float]:
    """An input's mean effect, how far below zero it can go, and how far above its mean."""
    low, high = np.quantile(effect, [0.025, 0.975])
    shift = max(effect.mean(), 0.0)
    # A rare condition lies beyond the percentile, but not beyond the standard deviation's notice.
    rare = Z_95 * effect.std() if high <= shift else 0.0
    return shift, max(-low, 0.0), max(high - shift, rare, LEAST_REACH)


def _correlation(effects: np.ndarray) -> np.ndarray:
    """Between inputs' effects, never negative, so that one more gap never narrows an interval."""
    together = pd.DataFrame(effects).corr().fillna(0.0).to_numpy(copy=True)
    np.fill_diagonal(together, 1.0)
    return together.clip(0.0, 1.0)
