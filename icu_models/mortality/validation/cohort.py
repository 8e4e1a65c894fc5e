"""Validates every model on a user's cohort: the one path of the command, the page and the API."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import GIVEN, find_model, in_order, label
from icu_models.mortality.scoring import Scored
from icu_models.mortality.selection import follow, readmission_steps
from icu_models.mortality.validation import audit, doubts, gaps, periods
from icu_models.mortality.validation.about import origin, units_in_words
from icu_models.mortality.validation.aggregate import aggregate
from icu_models.mortality.validation.columns import Columns
from icu_models.mortality.validation.exclusions import Exclusion
from icu_models.mortality.validation.groups import (
    UNIT_COLUMNS,
    split_by,
    standard_groups,
    unit_labels,
)
from icu_models.mortality.validation.own_risk import OwnRisk, own_risk
from icu_models.mortality.validation.seen import Seen
from icu_models.mortality.validation.table_one import table_one
from icu_models.readers.yields import require_measurements


@dataclass(frozen=True, eq=False)
class Validation:
    """`result` holds aggregates only. The others have a row for every stay that was read."""

    result: Json
    scored: Scored
    risks: pd.DataFrame
    died: np.ndarray
    patients: np.ndarray
    included: np.ndarray
    unseen: np.ndarray
    """Included and given a risk by SICULA, which was neither trained nor recalibrated on it."""


def validate_scored(
    scored: Scored,
    *,
    exclude: Sequence[Exclusion] = (),
    by: Sequence[str] = (),
    keep_readmissions: bool = False,
    risk: Sequence[str] = (),
    lead: str | None = None,
    units: str | None = None,
    name: str = "",
) -> Validation:
    """`risk` names the file's own risk columns. The first leads, unless `lead` names a model."""
    stays = scored.records.stays
    if "died" not in stays or stays["died"].isna().all():
        raise Refusal(
            "No stay has a known outcome. Add a `died` column (yes or no, in hospital), or give "
            "a table of patient_id and died as the outcomes file (--outcomes)."
        )
    columns = Columns(scored)
    died, unknown = columns.died == 1, np.isnan(columns.died)
    ours, own = models(scored, columns, risk)
    given = scored.table[ours].assign(**{key: one.risk for key, one in own.items()})
    lead = find_model(lead, [*own, *ours]) if lead else next(iter([*own, *ours]))

    excluded = [exclusion.step(columns) for exclusion in exclude]
    chosen = [*([] if keep_readmissions else readmission_steps(stays, columns.patients)), *excluded]
    refused = (scored.refusals != "") | (not ours)
    unscored = refused & given[list(own)].isna().all(axis=1).to_numpy()
    why = "under 16, no age, or unreadable" if ours else "no predicted risk"
    steps = [*chosen, ("Outcome unknown", unknown), (f"Not scored: {why}", unscored)]
    eligible, (included, flow) = follow(chosen, died)[0], follow(steps, died)

    seen = Seen(scored, ours, died, included)
    risks, lead_risk = seen.hidden(given), given[lead].to_numpy()
    judged = included & risks[lead].notna().to_numpy()
    compared = [model for model in ours if risks[model][included].notna().any()]
    lacks = gaps.lacking(scored, compared, included & ~refused) if compared else {}

    def said_of(names: list[str]) -> list[str]:
        return [
            *seen.cautions(names),
            *gaps.gap_cautions({n: lacks[n] for n in names if n in lacks}),
            *(line for n in names if n in own for line in doubts.own_risk_cautions(own[n])),
        ]

    groups = standard_groups(scored, by, columns)
    result = aggregate(died[included], risks[included], groups[included], apparent=seen.apparent)
    result |= origin(scored) | {
        "name": name.strip(),
        "lead": lead,
        "own": {key: "percentages" if one.is_percent else "fractions" for key, one in own.items()},
        "flow": flow,
        "overlapping": seen.overlapping,
        "lacking": lacks,
        "by": list(dict.fromkeys(split_by(columns, typed)[0] for typed in by)),
        "table_one": table_one(scored, groups, included, columns) if ours else [],
        "completeness": gaps.completeness(scored.first_day, judged)
        if judged.any() and ours
        else {},
        **_audit(columns, died, lead_risk, judged, by, units),
        "doubts": [
            *doubts.reversed_ranking(result["models"][lead], label(lead)),
            *doubts.unknown_outcomes(eligible & unknown, eligible.sum(), judged, died, lead_risk),
            *doubts.unscored(eligible & ~unknown, died, lead_risk, label(lead)),
            *(doubts.discarded(scored.records, judged) if lead in ours else ()),
            *doubts.contradicted(scored.doubts, judged, often=True),
            *said_of([lead]),
            *doubts.flow_cautions(stays, excluded, keep_readmissions),
        ],
        "cautions": [
            *said_of([model for model in given if model != lead]),
            *doubts.contradicted(scored.doubts, judged, often=False),
        ],
    }
    unseen = included & scored.table["sicula_risk"].notna().to_numpy()
    unseen &= ~seen.rows.get("sicula_risk", included)
    return Validation(result, scored, risks, died, columns.patients, included, unseen)


def put_to_use(
    risk: Sequence[str], by: Sequence[str], units: str | None, exclude: Sequence[Exclusion]
) -> list[str]:
    """The columns that these options read, though the reader may not know them."""
    return [*risk, *by, *([units] if units else UNIT_COLUMNS), *(rule.column for rule in exclude)]


def models(
    scored: Scored, columns: Columns, risk: Sequence[str]
) -> tuple[list[str], dict[str, OwnRisk]]:
    """The product's models, unless the file has no physiology, and the file's own risks."""
    ours = in_order(name for name in scored.table if name.endswith("_risk"))
    ours = ours if gaps.has_physiology(scored.first_day) else []
    if not ours and not risk:
        try:
            require_measurements(scored.records)
            said = "None of the measurements that the scores take was read."
        except Refusal as refusal:
            said = str(refusal)
        raise Refusal(f"{said} To audit by a risk in the file, choose it as your own (--risk).")
    found = [own_risk(columns, typed) for typed in risk]
    return ours, {one.name + GIVEN * (one.name in ours): one for one in found}


def _audit(
    columns: Columns,
    died: np.ndarray,
    risk: np.ndarray,
    rows: np.ndarray,
    by: Sequence[str],
    units: str | None,
) -> Json:
    moments = columns.admitted[rows]
    asked = [length for length in map(columns.period, by) if length]
    length = asked[0] if asked else periods.charted_length(moments)
    column, labels = unit_labels(columns, units, rows)
    return {
        "time": audit.over_time(died[rows], risk[rows], moments, length),
        "units": units_in_words(column, labels, columns.patients[rows]),
        "funnel": audit.funnel(died[rows], risk[rows], labels, columns.patients[rows]),
    }
