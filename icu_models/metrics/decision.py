"""Decision curves (Vickers and Elkin, Med Decis Making 2006;26:565)."""

import numpy as np
from numpy.typing import ArrayLike

from icu_models.metrics.estimate import checked


def net_benefit(y: ArrayLike, risk: ArrayLike, thresholds: np.ndarray) -> np.ndarray:
    """True positives per case, less false ones weighted by each threshold's odds.

    A case is flagged when its risk is at or above the threshold.
    """
    y, risk = checked(y, risk)
    true, false = (
        len(risks) - np.searchsorted(np.sort(risks), thresholds) for risks in (risk[y], risk[~y])
    )
    return (true - false * thresholds / (1 - thresholds)) / len(y)
