"""Risks for stays that neither the learners nor their weights saw."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from icu_models.learners.folds import assign_folds
from icu_models.learners.outer import OuterValidation
from icu_models.mortality.evidence.conditions import Condition
from icu_models.mortality.training.bedside import BedsideLearner
from icu_models.mortality.training.cohort import Cohort, Rows
from icu_models.mortality.training.recipe import fit_models

# With fewer, holding out whole hospitals would leave folds of very different sizes.
HOSPITALS_PER_FOLD = 2


class HeldOut:
    """Collects risks as each part of a cohort is held out. NaN is a stay that got none."""

    def __init__(self, cohort: Cohort, conditions: Sequence[Condition] = ()) -> None:
        self.cohort = cohort
        self.conditions = conditions
        self.by_model: dict[str, OuterValidation] = defaultdict(
            lambda: OuterValidation(cohort.died, cohort.patients)
        )
        self.bedside: list[BedsideLearner] = []
        self.by_condition: dict[str, dict[str, np.ndarray]] = defaultdict(self._columns)

    @property
    def risks(self) -> pd.DataFrame:
        return pd.DataFrame({name: one.ensemble for name, one in self.by_model.items()})

    def hold_out(self, test: np.ndarray, folds: int) -> None:
        """Fit every model on the other stays, and score these."""
        for name, model in fit_models(self.cohort, ~test, folds).items():
            rows = _rows_of(self.cohort.designs[name], test)
            self.by_model[name].add_fold(model, rows.x, rows.stay)
            if isinstance(model, BedsideLearner):
                self.bedside.append(model)
            for condition in self.conditions:
                if name in condition.designs:
                    design = _rows_of(condition.designs[name], test)
                    risks = self.by_condition[condition.label][name]
                    if len(design.x):
                        risks[design.stay] = model.predict_proba(design.x)[:, 1]

    def _columns(self) -> dict[str, np.ndarray]:
        return defaultdict(lambda: np.full(len(self.cohort), np.nan))


def by_hospital(cohort: Cohort, folds: int) -> np.ndarray:
    """The stays whose source has enough hospitals to hold out whole ones."""
    hospitals = pd.Series(cohort.hospitals).where(cohort.hospitals >= 0)
    enough = hospitals.groupby(cohort.sources).transform("nunique") >= HOSPITALS_PER_FOLD * folds
    return (enough & hospitals.notna()).to_numpy()


def outer_folds(cohort: Cohort, folds: int) -> np.ndarray:
    """A fold per stay, which keeps each patient together, and each hospital where it can."""
    linked, people = by_hospital(cohort, folds), cohort.patients.max() + 1
    size = people + cohort.hospitals.max() + 1
    links = (cohort.patients[linked], people + cohort.hospitals[linked])
    graph = coo_array((np.ones(linked.sum()), links), shape=(size, size))
    groups = connected_components(graph, directed=False)[1][cohort.patients]
    return assign_folds(cohort.died, groups, folds, cohort.seed)


def _rows_of(design: Rows, stays: np.ndarray) -> Rows:
    return design.where(stays[design.stay] & ~design.copy)
