"""The one signal that joins several variables: how many of the four signs of SIRS are present.

A sum of separate features cannot say that two mild signs together mean more than either alone.
"""

from collections.abc import Mapping

import numpy as np

from icu_models.clinical.scores.sepsis_stage import sirs_criteria
from icu_models.clinical.series import Points, Series
from icu_models.sepsis.model.current import Current
from icu_models.sepsis.model.derived import SIRS_INPUTS

_UNMEASURED = dict.fromkeys(SIRS_INPUTS, np.array([np.nan]))


def sirs_signs(current: Mapping[str, Current], points: Points) -> Current:
    """The count at each point. Two signs make SIRS, so it fades with the second freshest."""
    signs = np.zeros((4, len(points)))
    for name in SIRS_INPUTS:
        one = current[name]
        criteria = sirs_criteria(_UNMEASURED | {name: one.readings.value})
        for sign, met in zip(signs, criteria.values(), strict=True):
            if met.any():
                np.maximum(sign, np.append(met, False)[one.row] * one.freshness, out=sign)
    # The second highest of four, in a fraction of the time that sorting takes.
    higher, lower = np.maximum(signs[:2], signs[2:]), np.minimum(signs[:2], signs[2:])
    second = np.maximum(higher.min(axis=0), lower.max(axis=0))
    count = Series(points.stay, points.hours, (signs > 0).sum(axis=0, dtype=float))
    return Current(count, count, np.arange(len(points)), np.where(second > 0, second, 1))
