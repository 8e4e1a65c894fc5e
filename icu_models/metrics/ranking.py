"""How well a score ranks positives above negatives. A tie counts as half.

Variances are those of DeLong, DeLong and Clarke-Pearson, Biometrics 1988;44:837.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from icu_models.metrics.estimate import Estimate, checked, standard_error

Placements = tuple[np.ndarray, np.ndarray]


def auroc(y: ArrayLike, score: ArrayLike) -> Estimate:
    """The area under the ROC curve.

    >>> auroc([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).value
    0.75
    """
    positives, negatives = placements(*checked(y, score))
    return Estimate.normal(positives.mean(), standard_error(positives, negatives)).within(0, 1)


def auroc_difference(y: ArrayLike, score: ArrayLike, baseline: ArrayLike) -> tuple[Estimate, float]:
    """The AUROC of `score` less that of `baseline` on the same cases, and its two-sided p."""
    y, score, baseline = checked(y, score, baseline)
    return placement_difference(placements(y, score), placements(y, baseline))


def placement_difference(score: Placements, baseline: Placements) -> tuple[Estimate, float]:
    positives, negatives = map(np.subtract, score, baseline)
    difference, error = positives.mean(), standard_error(positives, negatives)
    p = math.erfc(abs(difference) / error / math.sqrt(2)) if error else float(difference == 0)
    return Estimate.normal(difference, error).within(-1, 1), p


def roc_curve(y: ArrayLike, score: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """False and true positive rates, from (0, 0) to (1, 1)."""
    true, false = _flagged(y, score)
    return np.append(0, false / false[-1]), np.append(0, true / true[-1])


def precision_recall_curve(y: ArrayLike, score: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Precision and recall at each threshold, from the highest down."""
    true, false = _flagged(y, score)
    return true / (true + false), true / true[-1]


def average_precision(y: ArrayLike, score: ArrayLike) -> float:
    """The area under the precision-recall curve, in steps: interpolating would flatter it."""
    precision, recall = precision_recall_curve(y, score)
    return float(np.sum(precision * np.diff(recall, prepend=0)))


def best_min_sensitivity_precision(y: ArrayLike, score: ArrayLike) -> float:
    """The lower of sensitivity and precision, at the threshold where that is highest."""
    return float(np.minimum(*precision_recall_curve(y, score)).max())


def _tally(y: np.ndarray, score: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each case's place among the distinct scores, and the positives and negatives at each."""
    _, place, cases = np.unique(score, return_inverse=True, return_counts=True)
    positives = np.bincount(place[y], minlength=len(cases))
    return place, positives, cases - positives


def placements(y: np.ndarray, score: np.ndarray) -> Placements:
    """For each positive, then each negative: the share of the other class ranked rightly."""
    place, positives, negatives = _tally(y, score)
    negatives_below = (negatives.cumsum() - negatives / 2) / negatives.sum()
    positives_above = 1 - (positives.cumsum() - positives / 2) / positives.sum()
    return negatives_below[place[y]], positives_above[place[~y]]


def _flagged(y: ArrayLike, score: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """True and false positives at each threshold, from the highest down."""
    _, positives, negatives = _tally(*checked(y, score))
    return positives[::-1].cumsum(), negatives[::-1].cumsum()
