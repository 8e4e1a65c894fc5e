"""What changes when one model's risks replace another's (Pencina, Stat Med 2008 and 2011)."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from icu_models.metrics.estimate import Estimate, checked, class_difference


def reclassification_table(
    initial: np.ndarray, updated: np.ndarray, cuts: Sequence[float]
) -> np.ndarray:
    """Counts, by initial band in rows and updated band in columns. A cut opens its band."""
    bands = len(cuts) + 1
    row, column = (np.sum([risk >= cut for cut in cuts], axis=0) for risk in (initial, updated))
    return np.bincount(row * bands + column, minlength=bands**2).reshape(bands, bands)


def share_reclassified(table: ArrayLike) -> np.ndarray:
    """For each initial band, the share that left it; NaN where it was empty."""
    counts = np.asarray(table)
    totals = counts.sum(axis=1)
    return 1 - counts.diagonal() / np.where(totals > 0, totals, np.nan)


def continuous_nri(y: ArrayLike, initial: ArrayLike, updated: ArrayLike) -> Estimate:
    """The net share of positives moved up, plus the net share of negatives moved down."""
    y, initial, updated = checked(y, initial, updated)
    moves = np.sign(updated - initial)
    positives, negatives = moves[y], moves[~y]
    # The multinomial variance, which divides by n and not n − 1.
    error = math.sqrt(positives.var() / len(positives) + negatives.var() / len(negatives))
    return Estimate.normal(positives.mean() - negatives.mean(), error).within(-2, 2)


def idi(y: ArrayLike, initial: ArrayLike, updated: ArrayLike) -> Estimate:
    """The integrated discrimination improvement: the gain in discrimination slope."""
    y, initial, updated = checked(y, initial, updated)
    return class_difference(y, updated - initial)
