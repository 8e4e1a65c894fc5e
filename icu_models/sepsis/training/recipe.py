"""What a score sees and learns from: all that is fixed before it is fitted."""

from dataclasses import dataclass, field, replace

import numpy as np

from icu_models.sepsis.model.feature import Feature
from icu_models.sepsis.model.feature_table import FEATURES, FLOORS, PHYSIOLOGY
from icu_models.sepsis.training.ordered_pairs import Mix


@dataclass(frozen=True, eq=False)
class Recipe:
    name: str
    table: tuple[Feature, ...]
    floors: np.ndarray
    mix: Mix = field(default_factory=Mix)
    missing_is_normal: bool = True  # or else the population's mean
    most_order: float = np.inf  # L-DSS's λO
    least_smoothness: float = 0  # its λS, as a share of λO


PLAIN = Recipe("sepsis stages", PHYSIOLOGY, np.zeros(len(PHYSIOLOGY)), missing_is_normal=False)
# Validation accuracy alone would choose a score that jumps whenever SIRS comes and goes.
FULL = Recipe("sepsis with organ support", FEATURES, FLOORS, most_order=3_000, least_smoothness=0.1)
# Trees tell who will die from fewer pairs, which leaves more for the stages. They then make more
# of hypotension, so support needs a higher floor to outweigh it.
FULL_TREES = replace(
    FULL,
    mix=Mix(0.5, 0.25, 0.25),
    floors=FLOORS * [1.5 if feature.is_support else 1 for feature in FEATURES],
)
# Another disease may have no use for an organ, so nothing has a floor.
OWN = Recipe("comparisons", FEATURES, np.zeros(len(FEATURES)))
