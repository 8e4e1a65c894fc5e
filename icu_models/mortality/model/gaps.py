"""Averages the risk over what each unknown input is in similar patients, without drawing any.

A grade's effect is the log-odds that it adds. Each unknown effect is predicted from the others by
a regression with no negative weight, so a worse known value never makes an unknown one better. The
model then runs once, on the grades that have those mean effects. The mean of a risk lies nearer to
one half than the risk of the mean, by an amount that depends only on which inputs are unknown.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from icu_models.predictors.base import in_blocks, require, require_numbers

# Unknown effects predict each other in turn. More rounds move a thin record's log-odds by 0.01.
ROUNDS = 4
# logistic(x) is close to the normal distribution function at x times the root of this.
LOGISTIC_TO_NORMAL = np.pi / 8
MOST_GRADES = 63


class Gaps:
    """Runs a model file's description of similar patients. Matrices hold NaN for the unknown."""

    def __init__(self, description: Mapping[str, Any], steps: Sequence[int]) -> None:
        self.description = description
        grades = description["grades"]
        self.effects = [np.array(one["effects"], float) for one in grades]
        self.mean, self.residual, self.above, self.weights, self.flattens = (
            np.array([one[key] for one in grades], float)
            for key in ("mean", "residual_variance", "share_above", "weights", "flattens")
        )
        require([len(one) - 1 for one in self.effects] == list(steps), "effects of other grades")
        require(len(steps) <= MOST_GRADES, "too many grades")
        require_numbers(self.weights, (len(steps), len(steps)), "weights for unknown inputs")
        require(all((np.diff(one) > 0).all() for one in self.effects), "an effect does not rise")
        least = min(self.weights.min(), self.residual.min(), description["usual_variance"])
        require(((self.above >= 0) & (self.above <= 1)).all(), "a share is not between 0 and 1")
        require(least >= 0, "a negative weight or variance for unknown inputs")

    def filled(self, graded: np.ndarray) -> np.ndarray:
        """With each unknown grade at its mean effect in similar patients."""
        unknown, filled = np.isnan(graded), graded.copy(order="F")
        places = np.flatnonzero(unknown.any(axis=0))
        predicted = in_blocks(partial(self._predicted, places), graded)
        for place, effects in zip(places, predicted.T, strict=True):
            rows, at_knots = np.flatnonzero(unknown[:, place]), self.effects[place]
            filled[rows, place] = np.interp(effects[rows], at_knots, range(len(at_knots)))
        return filled

    def variance(self, unknown: np.ndarray) -> np.ndarray:
        """Of the log-odds among similar patients, as two rows: from below the mean, and from above.

        One more gap can only raise either.
        """
        bits = 1 << np.arange(unknown.shape[1], dtype=np.int64)
        pattern, patterns = pd.factorize(unknown @ bits)
        lacking = (patterns[:, None] & bits) > 0
        shares = lacking * self.residual
        for _ in range(ROUNDS):
            shares = lacking * (self.residual + shares @ self.weights.T)
        return np.array([shares @ (1 - self.above), shares @ self.above])[:, pattern]

    def flattening(self, unknown: np.ndarray) -> np.ndarray:
        """The factor on the log-odds. The learners allow for the gaps usual in their training."""
        usual = self.description["usual_variance"]
        own = self.variance(unknown & (self.flattens > 0)).sum(axis=0)
        return np.sqrt((1 + LOGISTIC_TO_NORMAL * usual) / (1 + LOGISTIC_TO_NORMAL * own))

    def _predicted(self, places: np.ndarray, graded: np.ndarray) -> np.ndarray:
        """The effects of the grades at `places`, with the unknown ones predicted."""
        unknown, weights, mean = np.isnan(graded.T), self.weights[places], self.mean[places, None]
        away = effects_of(graded, self.effects).T - self.mean[:, None]
        away[unknown] = 0.0
        known, lacking = away[places], unknown[places]
        for _ in range(ROUNDS):
            # An effect is never below 0, which is its grade's harmless end.
            away[places] = known + lacking * np.maximum(weights @ away, -mean)
        return (mean + away[places]).T


def effects_of(graded: np.ndarray, effects: Sequence[np.ndarray]) -> np.ndarray:
    """`effects` holds, for each column, the log-odds added at each whole grade."""
    columns = zip(graded.T, effects, strict=True)
    return np.array([np.interp(grade, np.arange(len(at)), at) for grade, at in columns]).T
