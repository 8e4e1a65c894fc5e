"""Broken lines over graded columns: a ramp climbs from 0 to 1 between two whole grades."""

from collections.abc import Sequence

import numpy as np

from icu_models.predictors.base import Link
from icu_models.predictors.linear import Basis, Factor, Linear, Shape


def ramps(x: np.ndarray, steps: Sequence[int]) -> np.ndarray:
    """A column per step, where `steps` counts the steps of each column of `x`."""
    starts = np.concatenate([np.arange(count) for count in steps])
    climbed = np.repeat(x.T, steps, axis=0).astype(float, copy=False)
    climbed -= starts[:, None]
    return climbed.clip(0.0, 1.0, out=climbed).T


def ramp_model(
    steps: Sequence[int], rises: np.ndarray, intercept: float = 0.0, link: Link = "identity"
) -> Linear:
    """`intercept + ramps(x, steps) @ rises`, written as hinges."""
    terms = [
        [Factor(column, Shape.ABOVE, grade)]
        for column, count in enumerate(steps)
        for grade in range(count + 1)
    ]
    slopes = np.split(rises, np.cumsum(steps)[:-1])
    bends = np.concatenate([np.diff(slope, prepend=0.0, append=0.0) for slope in slopes])
    return Linear(Basis.of(len(steps), terms), bends, float(intercept), link)
