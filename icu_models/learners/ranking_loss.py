"""What the linear and the boosted ranker share: the Huber hinge, and the pairs they learn from."""

import numpy as np
from numpy.typing import ArrayLike


def huber(shortfall: np.ndarray, width: float) -> np.ndarray:
    """The hinge max(0, a), rounded off where |a| <= width."""
    rounded = np.clip(shortfall + width, 0, 2 * width)
    return rounded**2 / (4 * width) + np.maximum(shortfall - width, 0)


def huber_slope(shortfall: np.ndarray, width: float) -> np.ndarray:
    return np.clip((shortfall + width) / (2 * width), 0, 1)


def check_settings(lambda_order: float, lambda_smooth: float, huber_width: float) -> None:
    if not (lambda_order > 0 and lambda_smooth >= 0 and 0 < huber_width < 1):
        raise ValueError("Need lambda_order > 0, lambda_smooth >= 0 and 0 < huber_width < 1.")


def checked_floor(floor: ArrayLike, positive: bool, columns: int) -> np.ndarray:
    """The least weight of each column."""
    floor = np.broadcast_to(np.asarray(floor, dtype=float), columns).copy()
    if not (floor >= 0).all() or (floor.any() and not positive):
        raise ValueError("A floor must be 0 or more, and needs positive=True.")
    return floor


def checked_pairs(pairs: ArrayLike, rows: int) -> np.ndarray:
    """At least one pair of row numbers, as an (n, 2) array."""
    pairs = np.asarray(pairs)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or not len(pairs) or pairs.dtype.kind not in "iu":
        raise ValueError("Pairs must be whole numbers in an array of shape (n, 2), with n >= 1.")
    if pairs.min() < 0 or pairs.max() >= rows:
        raise ValueError(f"Pairs must name rows of X, from 0 to {rows - 1}.")
    return pairs


def checked_steps(
    steps: ArrayLike | None, gaps: ArrayLike, rows: int
) -> tuple[np.ndarray, np.ndarray]:
    """The smoothness pairs, of which there may be none, and the time between the two of each."""
    if steps is None or not np.size(steps):
        return np.empty((0, 2), dtype=int), np.empty(0)
    steps = checked_pairs(steps, rows)
    gaps = np.broadcast_to(np.asarray(gaps, dtype=float), len(steps))
    if not (gaps > 0).all():
        raise ValueError("The time between consecutive rows must be positive.")
    return steps, gaps
