"""Every analysis of the mortality models on one cohort, as aggregates that identify nobody."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from icu_models.clinical.scores.registry import WITH_EQUATION
from icu_models.clinical.scores.saps2 import saps2, saps2_risk
from icu_models.learners.outer import DISCRETE, ENSEMBLE
from icu_models.metrics.calibration import observed_expected
from icu_models.metrics.ranking import auroc
from icu_models.mortality.evidence import conditions
from icu_models.mortality.evidence.contrasts import contrasts
from icu_models.mortality.evidence.coverage import coverage_checks
from icu_models.mortality.evidence.held_out import HeldOut, by_hospital, outer_folds
from icu_models.mortality.plain_json import Json, as_json
from icu_models.mortality.scoring import score_records
from icu_models.mortality.training.cohort import Cohort, is_trainable
from icu_models.mortality.validation.aggregate import aggregate
from icu_models.mortality.validation.groups import standard_groups
from icu_models.mortality.validation.performance import too_few
from icu_models.mortality.validation.table_one import table_one
from icu_models.progress import track
from icu_models.readers.sources.known import SOURCES

BLANKED = "a third of the variables blanked"
ONE_VALUE = "one value per variable"
APACHE_IV = "apache_iva_risk"


@dataclass(frozen=True)
class Plan:
    outer_folds: int = 10
    inner_folds: int = 10
    simulations: int = 10


def reproduce(cohort: Cohort, plan: Plan) -> Json:
    blanked = conditions.a_third_blanked(cohort.table, cohort.seed)
    held_out = HeldOut(
        cohort,
        [
            conditions.first_day_condition(BLANKED, blanked),
            conditions.first_day_condition(ONE_VALUE, conditions.one_value_each(cohort.table)),
            *conditions.gap_conditions(cohort.table),
            *conditions.timeline_conditions(cohort),
        ],
    )
    fold = outer_folds(cohort, plan.outer_folds)
    for one in track(np.unique(fold), "Outer cross-validation"):
        held_out.hold_out(fold == one, plan.inner_folds)
    studies = _Studies(cohort, plan)
    main = cohort.sources == studies.sources[0]
    return as_json(
        {
            "cohort": cohort.digest,
            "seed": cohort.seed,
            "outer_folds": plan.outer_folds,
            "inner_folds": plan.inner_folds,
            "data": cohort.describe(),
            "flow": cohort.flow,
            "studies": [
                *studies.cross_validation(held_out),
                studies.blanked(held_out, blanked),
                *studies.external(),
            ],
            "learners": _learners(held_out, main),
            "gaps": [row for source in studies.sources for row in _with_gaps(held_out, source)],
            "contrasts": list(contrasts(held_out.bedside)),
            "checks": list(coverage_checks(cohort, plan.simulations, plan.inner_folds)),
        }
    )


class _Studies:
    def __init__(self, cohort: Cohort, plan: Plan) -> None:
        self.cohort, self.plan = cohort, plan
        self.sources = [part["source"] for part in cohort.describe()]
        self.scored = score_records(cohort.records)
        self.groups = standard_groups(self.scored)
        self.whole_hospitals = by_hospital(cohort, plan.outer_folds)
        self.published = pd.DataFrame(
            {one.risk_column: self.scored.published[one.risk_column] for one in WITH_EQUATION}
        )
        if APACHE_IV in cohort.records.extras:
            recorded = pd.to_numeric(cohort.records.extras[APACHE_IV], errors="coerce")
            self.published["apache4_risk"] = recorded.where(recorded.between(0, 1))

    def cross_validation(self, held_out: HeldOut) -> Iterator[Json]:
        for place, source in enumerate(self.sources, start=1):
            rows = self.cohort.sources == source
            method = (
                f"{self.plan.outer_folds}-fold outer cross-validation of the whole procedure, with "
                f"{self.plan.inner_folds} inner folds, holding out {self._unit(rows)}."
            )
            if len(self.sources) > 1:
                method += " Each fold's models learn from the remaining stays of every source."
            yield {
                "key": "cross_validation" + (f"_{place}" if place > 1 else ""),
                "title": f"{_name(source)}, {self._unit(rows)} held out",
                "method": method,
                "aggregate": self._judge(self.published.join(held_out.risks), rows, self.groups),
                "table_one": table_one(self.scored, self.groups, rows),
            }

    def blanked(self, held_out: HeldOut, table: pd.DataFrame) -> Json:
        """On the source with the most hospitals, where there is one."""
        source = max(self.cohort.describe(), key=lambda part: part["hospitals"])["source"]
        rows = self.cohort.sources == source
        risks = {"saps2_risk": saps2_risk(saps2(table).total), **held_out.by_condition[BLANKED]}
        return {
            "key": "blanked",
            "title": f"{_name(source)}, {BLANKED}",
            "method": (
                f"The outer cross-validation, holding out {self._unit(rows)}. Each held-out stay "
                f"loses {conditions.BLANKED_VARIABLES} of the 17 variables at random, never its "
                "age, for SAPS II as for SICULA."
            ),
            "aggregate": self._judge(pd.DataFrame(risks), rows),
        }

    def external(self) -> Iterator[Json]:
        """Trained on the largest source alone, and judged on the others."""
        cohort, home, others = self.cohort, _name(self.sources[0]), self.sources[1:]
        away = cohort.sources != self.sources[0]
        if others and is_trainable(cohort.died[~away], cohort.patients[~away]):
            held_out = HeldOut(cohort)
            held_out.hold_out(away, self.plan.inner_folds)
            yield {
                "key": "external",
                "title": f"From {home} to {' and '.join(map(_name, others))}",
                "method": f"External validation before pooling: trained on {home} alone.",
                "aggregate": self._judge(self.published.join(held_out.risks), away),
            }

    def _unit(self, rows: np.ndarray) -> str:
        return "whole hospitals" if self.whole_hospitals[rows].all() else "patients"

    def _judge(
        self, risks: pd.DataFrame, rows: np.ndarray, groups: pd.DataFrame | None = None
    ) -> Json:
        scoring = risks[rows].dropna(axis="columns", how="all")
        return aggregate(self.cohort.died[rows], scoring, None if groups is None else groups[rows])


def _name(source: str) -> str:
    return SOURCES[source].name if source in SOURCES else source or "Your stays"


def _learners(held_out: HeldOut, rows: np.ndarray) -> Json:
    """The paper's Figure 3, for each model that has a library. A weight is the folds' mean."""
    cohort = held_out.cohort
    libraries: Json = {}
    for model, outer in held_out.by_model.items():
        weights, scored = outer.weights.mean(), rows & ~np.isnan(outer.ensemble)
        if len(weights) == 1 or too_few(cohort.died[scored] == 1):
            continue
        errors = outer.summary(scored)
        libraries[model] = table = []
        for name in [*weights.index, DISCRETE, ENSEMBLE]:
            error, error_se = errors.loc[name]
            risk = outer.risks[name][scored]
            ranks = None if np.isnan(error) else auroc(cohort.died[scored], risk).value
            figures = {"error": error, "error_se": error_se, "auroc": ranks}
            table.append({"name": name, **figures, "weight": weights.get(name)})
    return libraries


def _with_gaps(held_out: HeldOut, source: str) -> Iterator[Json]:
    rows = held_out.cohort.sources == source
    for condition, models in held_out.by_condition.items():
        for model, risk in models.items():
            scored = rows & ~np.isnan(risk)
            died = held_out.cohort.died[scored]
            if not too_few(died == 1):
                yield {
                    "source": _name(source),
                    "condition": condition,
                    "whole_columns": condition in conditions.GAP_PATTERNS,
                    "model": model,
                    "stays": scored.sum(),
                    "auroc": auroc(died, risk[scored]),
                    "observed_expected": observed_expected(died, risk[scored]),
                }
