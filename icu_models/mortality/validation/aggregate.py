"""Every analysis of a cohort's risks and outcomes, as plain JSON with no row of any patient.

A figure with an interval is {"value", "low", "high"}. Where there is too little to compute
from, an entry has a `reason` and no figures.
"""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from icu_models.metrics import ranking, reclassification
from icu_models.metrics.decision import net_benefit
from icu_models.metrics.ranking import Placements
from icu_models.mortality.plain_json import Json, as_json
from icu_models.mortality.risks import BASELINE, SUPER_LEARNERS, in_order
from icu_models.mortality.validation.performance import in_subgroup, performance, size
from icu_models.progress import track

RECLASSIFICATION_CUTS = (0.25, 0.5, 0.75)
THRESHOLDS = np.arange(1, 41) / 50
# A model that scores less of the cohort would shrink every other model's decision curve.
DECISION_COVERAGE = 0.9


def aggregate(
    died: ArrayLike,
    risks: pd.DataFrame,
    groups: pd.DataFrame | None = None,
    *,
    apparent: Collection[str] = (),
) -> Json:
    """Judge each column of `risks`, where NaN is a stay that the model did not score.

    `groups` has a column of labels for each way to split the cohort. `apparent` names the models
    that were fitted on these very stays.
    """
    if not np.isin(died, (0, 1)).all():
        raise ValueError("every stay needs a known outcome")
    y = np.asarray(died, dtype=bool)
    columns = {name: risks[name].to_numpy(dtype=float) for name in in_order(risks.columns)}
    # The later of a pair is its baseline: a score against a Super Learner, SAPS II against all.
    ranked = sorted(columns, key=lambda name: (name not in SUPER_LEARNERS, name == BASELINE))
    # Ranking is the slow part, and most pairs share the stays that each model scores.
    placements: dict[tuple[str, bytes], Placements] = {}

    def placed(name: str, rows: np.ndarray) -> Placements:
        key = name, np.packbits(rows).tobytes()
        if key not in placements:
            placements[key] = ranking.placements(y[rows], columns[name][rows])
        return placements[key]

    def compared(model: str, baseline: str) -> Json:
        rows = ~np.isnan(columns[model]) & ~np.isnan(columns[baseline])
        if (figures := size(y[rows]))["reason"]:
            return figures
        gain, p = ranking.placement_difference(placed(model, rows), placed(baseline, rows))
        moves = _reclassification(*_scored(y, columns[model], columns[baseline]))
        return figures | {"auroc_difference": gain, "p": p} | moves

    return as_json(
        {
            "stays": len(y),
            "deaths": y.sum(),
            "models": {
                name: {"apparent": name in apparent, **performance(*_scored(y, columns[name]))}
                for name in track(columns, "Judging each model")
            },
            "comparisons": [
                {"model": a, "baseline": b, **compared(a, b)}
                for place, a in enumerate(ranked, start=1)
                for b in in_order(ranked[place:])
            ],
            "decision": _decision_curves(y, columns),
            "subgroups": {
                heading: _subgroups(y, columns, labels)
                for heading, labels in ({} if groups is None else groups).items()
            },
        }
    )


def judged_models(result: Json) -> Json:
    """The models of an aggregate that have figures."""
    return {name: model for name, model in result["models"].items() if not model["reason"]}


def _scored(y: np.ndarray, *risks: np.ndarray) -> tuple[np.ndarray, ...]:
    """The outcomes and risks of the stays that all these models score."""
    rows = np.logical_and.reduce([~np.isnan(risk) for risk in risks])
    return (y, *risks) if rows.all() else (y[rows], *(risk[rows] for risk in risks))


def _reclassification(y: np.ndarray, risk: np.ndarray, baseline: np.ndarray) -> Json:
    return {
        "nri": reclassification.continuous_nri(y, baseline, risk),
        "idi": reclassification.idi(y, baseline, risk),
        "table": reclassification.reclassification_table(baseline, risk, RECLASSIFICATION_CUTS),
    }


def _decision_curves(y: np.ndarray, columns: dict[str, np.ndarray]) -> Json:
    """On one set of stays, because net benefit depends on how many died."""
    scored = {name: ~np.isnan(risk) for name, risk in columns.items()}
    reference = next(iter(scored.values()))
    names = [
        name
        for name, rows in scored.items()
        if rows.any() and rows[reference].sum() >= DECISION_COVERAGE * reference.sum()
    ]
    y, *risks = _scored(y, *(columns[name] for name in names)) if names else (y[:0],)
    figures = size(y)
    if figures["reason"]:
        return figures
    return figures | {
        "thresholds": THRESHOLDS,
        "everyone": net_benefit(y, np.ones(len(y)), THRESHOLDS).round(5),
        "models": {
            name: net_benefit(y, risk, THRESHOLDS).round(5)
            for name, risk in zip(names, risks, strict=True)
        },
    }


def _subgroups(y: np.ndarray, columns: dict[str, np.ndarray], labels: pd.Series) -> list[Json]:
    levels = pd.Categorical(labels)
    rows_of = {name: np.flatnonzero(levels.codes == i) for i, name in enumerate(levels.categories)}
    return [
        {
            "level": str(level),
            "stays": len(rows),
            "deaths": y[rows].sum(),
            "models": {
                name: in_subgroup(*_scored(y[rows], risk[rows])) for name, risk in columns.items()
            },
        }
        for level, rows in rows_of.items()
        if len(rows)
    ]
