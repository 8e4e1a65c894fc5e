"""The paper's sampling: patients into three parts, and hours into pairs."""

from enum import IntEnum
from itertools import combinations

import numpy as np

from icu_models.clinical.series import Points


class Part(IntEnum):
    DEVELOPMENT = 0  # fits the weights
    VALIDATION = 1  # chooses λO and λS
    TEST = 2


def split_patients(patients: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each entry's Part: 60% of patients train and 40% test, and the 60% split two to one."""
    names, patient = np.unique(patients, return_inverse=True)
    place = (random.permutation(len(names)) + 0.5) / max(len(names), 1)
    return np.searchsorted([0.4, 0.6], place)[patient]


def stage_pairs(stage: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """About `count` pairs of rows, the higher stage first, equally many for each two stages.

    The kinds of pair take turns, so any stretch of the result is balanced too. Rows with a
    negative stage are never drawn.
    """
    rows = [np.flatnonzero(stage == level) for level in np.unique(stage[stage >= 0])]
    kinds = list(combinations(rows, 2))
    each = count // len(kinds)
    drawn = [(random.choice(higher, each), random.choice(lower, each)) for lower, higher in kinds]
    return np.array(drawn).transpose(2, 0, 1).reshape(-1, 2)


def outcome_pairs(
    stay: np.ndarray, died: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Pairs of rows: of a stay that ended in death, then of a survivor's.

    Rows where `died` is NaN are never drawn. Every stay is as likely, however long it is.
    """

    def drawn(rows: np.ndarray) -> np.ndarray:
        share = 1 / np.bincount(stay[rows])[stay[rows]]
        return random.choice(rows, count, p=share / share.sum())

    return np.column_stack([drawn(np.flatnonzero(died == outcome)) for outcome in (1, 0)])


def smoothness_pairs(
    grid: Points, usable: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """Up to `count` pairs of consecutive usable hours of one stay."""
    earlier = np.flatnonzero(usable[:-1] & usable[1:] & (np.diff(grid.stay) == 0))
    earlier = random.choice(earlier, min(count, len(earlier)), replace=False)
    return np.column_stack([earlier + 1, earlier])
