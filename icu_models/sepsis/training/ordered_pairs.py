"""The comparisons that a sepsis score learns from, drawn from charts with no expert."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from icu_models.clinical.scores.sepsis_stage import UNKNOWN
from icu_models.sepsis.training.cohort import Cohort
from icu_models.sepsis.training.sampling import outcome_pairs, stage_pairs

# Before this hour a chart is too thin to tell who will die.
FIRST_OUTCOME_HOUR = 12
# A handful of deaths would teach their own particulars.
FEWEST_OF_EACH_OUTCOME = 10

Kind = tuple[float, Callable[[int, np.random.Generator], np.ndarray]]


class Mix(NamedTuple):
    """The share of each kind of pair. A kind that the data lacks leaves its share to the others."""

    stages_without_drugs: float = 0.21
    stages_with_drugs: float = 0.22
    outcomes: float = 0.57


def ordered_pairs(
    cohort: Cohort, mix: Mix, stays: np.ndarray, count: int, random: np.random.Generator
) -> np.ndarray:
    """About `count` pairs of rows of the grid within these stays, the worse first.

    Any stretch of the result has the same mix. No pair is drawn across two kinds of chart, since
    the score would learn to tell them apart.
    """
    kinds = [*_by_stage(cohort, mix, stays), *_by_outcome(cohort, mix, stays)]
    total = sum(share for share, _ in kinds)
    drawn = [draw(round(count * share / total), random) for share, draw in kinds]
    if not drawn:
        return np.empty((0, 2), int)
    place = np.concatenate([np.arange(len(pairs)) / max(len(pairs), 1) for pairs in drawn])
    return np.concatenate(drawn)[np.argsort(place, kind="stable")]


def _by_stage(cohort: Cohort, mix: Mix, stays: np.ndarray) -> Iterator[Kind]:
    staged, drugs = stays & cohort.stageable, cohort.records_drugs
    for share, kind in ((mix.stages_without_drugs, ~drugs), (mix.stages_with_drugs, drugs)):
        stage = np.where((staged & kind)[cohort.grid.stay], cohort.stage, UNKNOWN)
        if len(np.unique(stage[stage != UNKNOWN])) > 1:
            yield share, partial(stage_pairs, stage)


def _by_outcome(cohort: Cohort, mix: Mix, stays: np.ndarray) -> list[Kind]:
    """A kind for each source, with a share in proportion to its deaths."""
    grid, found = cohort.grid, []
    usable = cohort.scorable & (grid.hours >= FIRST_OUTCOME_HOUR)
    for source in cohort.by_source():
        died = np.where(usable & (stays & source)[grid.stay], cohort.died[grid.stay], np.nan)
        deaths, survivors = (len(np.unique(grid.stay[died == outcome])) for outcome in (1, 0))
        if min(deaths, survivors) >= FEWEST_OF_EACH_OUTCOME:
            found.append((deaths, partial(outcome_pairs, grid.stay, died)))
    return [(mix.outcomes * deaths / sum(n for n, _ in found), draw) for deaths, draw in found]
