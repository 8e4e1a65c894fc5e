"""The Super Learner's combiner (R's method.CC_LS)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import nnls

ROUNDING = 1e-10


def convex_weights(predictions: ArrayLike, y: ArrayLike) -> np.ndarray:
    """The weights, non-negative and summing to 1, whose mix of columns has least squared error.

    As the weights sum to 1, the mix's errors are the same mix of the columns' errors E. The
    solution u of min |Eu|² + (1 - Σu)², u ≥ 0, is a multiple of the best weights (Lawson and
    Hanson 1974, chapter 23). So the answer is exact, unlike a rescaled fit of y on the columns,
    and duplicate columns do no harm.
    """
    errors = np.asarray(predictions, dtype=float) - np.asarray(y, dtype=float)[:, None]
    triangle = np.linalg.qr(errors / np.sqrt(len(errors)), mode="r")
    system = np.vstack([triangle, np.ones(errors.shape[1])])
    weights, _ = nnls(system, np.append(np.zeros(len(triangle)), 1.0), maxiter=100 * len(system))
    weights[weights < ROUNDING] = 0.0
    return weights / weights.sum()
