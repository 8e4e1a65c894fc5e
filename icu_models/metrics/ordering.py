"""Severity ordering accuracy: how often a score orders two rows rightly. A tie counts as half."""

from itertools import combinations

import numpy as np

from icu_models.metrics.estimate import Estimate, Undefined, checked
from icu_models.metrics.ranking import placements


def pair_accuracy(scores: np.ndarray, pairs: np.ndarray) -> float:
    """Over the given pairs of rows, of which the first should score higher."""
    return float(np.sign(scores[pairs[:, 0]] - scores[pairs[:, 1]]).mean() + 1) / 2


def ordering_accuracy(scores: np.ndarray, levels: np.ndarray, subjects: np.ndarray) -> Estimate:
    """Over all pairs of rows at different levels, each combination of levels counting equally.

    That is the value which sampling equal numbers of pairs per combination tends to. Rows of one
    subject are not independent, so the interval is over subjects (Obuchowski, Biometrics
    1997;53:567).

    >>> ordering_accuracy(np.array([1, 2, 2, 3]), np.array([0, 0, 1, 1]), np.arange(4)).value
    0.875
    """
    return _over_subjects(*_influences(scores, levels, subjects), subjects).within(0, 1)


def ordering_difference(
    scores: np.ndarray, baseline: np.ndarray, levels: np.ndarray, subjects: np.ndarray
) -> Estimate:
    """The ordering accuracy of `scores` less that of `baseline`, on the same rows."""
    ours, our_pull = _influences(scores, levels, subjects)
    theirs, their_pull = _influences(baseline, levels, subjects)
    return _over_subjects(ours - theirs, our_pull - their_pull, subjects).within(-1, 1)


def _influences(
    scores: np.ndarray, levels: np.ndarray, subjects: np.ndarray
) -> tuple[float, np.ndarray]:
    """The accuracy, and how far each row moves it."""
    members = [np.flatnonzero(levels == level) for level in np.unique(levels)]
    if len(members) < 2 or any(len(np.unique(subjects[rows])) < 2 for rows in members):
        raise Undefined("it takes two levels, and two subjects at each")
    accuracies, influence = [], np.zeros(len(scores))
    for lower, higher in combinations(members, 2):
        is_higher = np.arange(len(lower) + len(higher)) >= len(lower)
        shares = placements(*checked(is_higher, scores[np.concatenate([lower, higher])]))
        accuracies.append(shares[0].mean())
        for rows, share in zip((higher, lower), shares, strict=True):
            influence[rows] += (share - share.mean()) / len(rows)
    return float(np.mean(accuracies)), influence / len(accuracies)


def _over_subjects(value: float, influence: np.ndarray, subjects: np.ndarray) -> Estimate:
    totals = np.bincount(np.unique(subjects, return_inverse=True)[1], influence)
    return Estimate.normal(value, np.sqrt(len(totals) * totals.var(ddof=1)))
