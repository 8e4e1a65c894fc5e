"""Severity ordering accuracy: how often a score orders two rows rightly. A tie counts as half."""

from itertools import combinations

import numpy as np

from icu_models.metrics.estimate import Estimate, Undefined, checked
from icu_models.metrics.ranking import placements
from icu_models.metrics.subjects import share_with_variance, subject_error, t_interval


def pair_accuracy(scores: np.ndarray, pairs: np.ndarray) -> float:
    """Over the given pairs of rows, of which the first should score higher."""
    return float(_credit(scores, pairs).mean())


def pair_accuracy_interval(scores: np.ndarray, pairs: np.ndarray, subjects: np.ndarray) -> Estimate:
    """The same, allowing for pairs that share a subject. `subjects` numbers each row's."""
    credit, (first, second) = _credit(scores, pairs), subjects[pairs].T
    if len(np.union1d(first, second)) < 2:
        raise Undefined("it takes two subjects")
    influence, two = (credit - credit.mean()) / len(credit), first != second
    totals = np.bincount(np.append(first, second[two]), np.append(influence, influence[two]))
    # A pair of two subjects is in two totals, and its own variance must count once.
    variance = totals @ totals - influence[two] @ influence[two]
    return share_with_variance(credit.mean(), variance, len(credit))


def ordering_accuracy(scores: np.ndarray, levels: np.ndarray, subjects: np.ndarray) -> Estimate:
    """Over all pairs of rows at different levels, each combination of levels counting equally.

    That is the value which sampling equal numbers of pairs per combination tends to. Rows of one
    subject are not independent, so the interval is over subjects (Obuchowski, Biometrics
    1997;53:567).

    >>> ordering_accuracy(np.array([1, 2, 2, 3]), np.array([0, 0, 1, 1]), np.arange(4)).value
    0.875
    """
    freedom = _freedom(levels, subjects)
    accuracy, influence = _influences(scores, levels)
    return t_interval(accuracy, subject_error(influence, subjects), freedom).within(0, 1)


def ordering_difference(
    scores: np.ndarray, baseline: np.ndarray, levels: np.ndarray, subjects: np.ndarray
) -> Estimate:
    """The ordering accuracy of `scores` less that of `baseline`, on the same rows."""
    freedom = _freedom(levels, subjects)
    ours, our_pull = _influences(scores, levels)
    theirs, their_pull = _influences(baseline, levels)
    error = subject_error(our_pull - their_pull, subjects)
    return t_interval(ours - theirs, error, freedom).within(-1, 1)


def _credit(scores: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    return (np.sign(scores[pairs[:, 0]] - scores[pairs[:, 1]]) + 1) / 2


def _freedom(levels: np.ndarray, subjects: np.ndarray) -> int:
    """The level with the fewest subjects limits what is known."""
    counts = [len(np.unique(subjects[levels == level])) for level in np.unique(levels)]
    if len(counts) < 2 or min(counts) < 2:
        raise Undefined("it takes two levels, and two subjects at each")
    return min(counts) - 1


def _influences(scores: np.ndarray, levels: np.ndarray) -> tuple[float, np.ndarray]:
    """The accuracy, and how far each row moves it."""
    members = [np.flatnonzero(levels == level) for level in np.unique(levels)]
    accuracies, influence = [], np.zeros(len(scores))
    for lower, higher in combinations(members, 2):
        is_higher = np.arange(len(lower) + len(higher)) >= len(lower)
        shares = placements(*checked(is_higher, scores[np.concatenate([lower, higher])]))
        accuracies.append(shares[0].mean())
        for rows, share in zip((higher, lower), shares, strict=True):
            influence[rows] += (share - share.mean()) / len(rows)
    return float(np.mean(accuracies)), influence / len(accuracies)
