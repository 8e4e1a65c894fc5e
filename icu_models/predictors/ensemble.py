"""A weighted sum of other predictors."""

from dataclasses import dataclass

import numpy as np

from icu_models.predictors.base import Link, Predictor, require, require_numbers


@dataclass(frozen=True, eq=False)
class Ensemble(Predictor):
    """Sums its members' predictions, each after its own link, then applies the ensemble's."""

    members: tuple[Predictor, ...]
    weights: np.ndarray
    intercept: float = 0.0
    link: Link = "identity"

    @property
    def n_columns(self) -> int:
        return self.members[0].n_columns

    def _check(self) -> None:
        require(all(isinstance(member, Predictor) for member in self.members), "unknown member")
        widths = {member.n_columns for member in self.members}
        require(len(widths) == 1, "an ensemble needs members that take the same columns")
        require_numbers(self.weights, (len(self.members),), "ensemble weights")

    def _sum(self, x: np.ndarray) -> np.ndarray:
        total = np.zeros(len(x))
        for member, weight in zip(self.members, self.weights, strict=True):
            if weight:
                total += weight * member.predict(x)
        return total
