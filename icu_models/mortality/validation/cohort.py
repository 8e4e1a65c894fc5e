"""Validates every model on a user's cohort: the one path of the command, the page and the API."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.mortality.model.fingerprints import source_labels
from icu_models.mortality.risks import PUBLISHED_EQUATIONS, in_order, label
from icu_models.mortality.scoring import Scored
from icu_models.mortality.selection import Step, follow, readmission_steps
from icu_models.mortality.validation.aggregate import Json, aggregate, too_few
from icu_models.mortality.validation.columns import Columns, heading
from icu_models.mortality.validation.exclusions import Exclusion
from icu_models.mortality.validation.groups import gaps, standard_groups
from icu_models.mortality.validation.table_one import table_one

# Bilirubin and blood gases are often missing, and rightly so, for well over half of a cohort.
MOSTLY_MISSING = 0.9
SAME_PATIENTS = (
    "MIMIC-III contains the 2012 Challenge's patients, whom the fitted models were trained on. "
    "Only stays with the very same first-day values are recognised and left out, so this is not an "
    "independent validation of those models."
)


@dataclass(frozen=True, eq=False)
class Validation:
    """`result` holds aggregates only. The arrays have a row for every stay that was read."""

    result: Json
    scored: Scored
    died: np.ndarray
    patients: np.ndarray
    included: np.ndarray
    unseen: np.ndarray
    """Included, and neither trained nor recalibrated on."""

    def deaths_below(self, risk: float) -> np.ndarray:
        """The rows of the stays that died though SICULA put them under `risk`, lowest first."""
        risks = self.scored.table["sicula_risk"].to_numpy()
        rows = np.flatnonzero(self.included & self.died & (risks < risk))
        return rows[np.argsort(risks[rows], kind="stable")]


def validate_scored(
    scored: Scored,
    *,
    exclude: Sequence[Exclusion] = (),
    by: Sequence[str] = (),
    keep_readmissions: bool = False,
) -> Validation:
    stays = scored.records.stays
    if "died" not in stays or stays["died"].isna().all():
        raise Refusal(
            "No stay has a known outcome. Add a `died` column (yes or no, in hospital), or give "
            "a table of patient_id and died as the outcomes file (--outcomes)."
        )
    died, columns = (stays["died"] == 1).to_numpy(), Columns(scored)
    excluded = [exclusion.step(columns) for exclusion in exclude]
    steps = [
        *([] if keep_readmissions else readmission_steps(stays, columns.patients)),
        *excluded,
        ("Outcome unknown", stays["died"].isna().to_numpy()),
        ("Not scored: under 16, no age, or unreadable", scored.refusals != ""),
    ]
    included, flow = follow(steps, died)
    groups = standard_groups(scored, by)
    seen = _seen(scored)
    risks, apparent = _honest_risks(scored, seen, died, included)
    overlapping = list(seen) if _may_hold_training_patients(scored) else []
    result = aggregate(died[included], risks[included], groups[included], apparent=apparent) | {
        "model": scored.model.name,
        "hours": scored.hours,
        "flow": flow,
        "overlapping": overlapping,
        "by": list(dict.fromkeys(heading(columns.find(typed)) for typed in by)),
        "table_one": table_one(scored, groups, included),
        "cautions": [
            *_overlap_cautions(seen, included, apparent),
            *([SAME_PATIENTS] if overlapping else []),
            *_gap_cautions(gaps(scored.first_day)[included]),
            *_flow_cautions(stays, excluded, keep_readmissions),
        ],
    }
    unseen = included & ~seen["sicula_risk"]
    return Validation(result, scored, died, columns.patients, included, unseen)


def _risk_columns(scored: Scored) -> list[str]:
    return in_order(name for name in scored.table if name.endswith("_risk"))


def _seen(scored: Scored) -> dict[str, np.ndarray]:
    """For each fitted model, the stays that it was fitted on."""
    model, records = scored.model, scored.records
    trained = model.trained_on(records, scored.first_day)
    seen = {name: trained for name in _risk_columns(scored) if name not in PUBLISHED_EQUATIONS}
    return seen | {"sicula_risk": trained | model.recalibrated_on(records, scored.first_day)}


def _honest_risks(
    scored: Scored, seen: dict[str, np.ndarray], died: np.ndarray, included: np.ndarray
) -> tuple[pd.DataFrame, list[str]]:
    """Risks without the stays that a model has seen, and the models that have too few others."""
    risks, apparent = scored.table[_risk_columns(scored)], []
    for name, rows in seen.items():
        if (rows & included).any() and too_few(died[included & ~rows]):
            apparent.append(name)
        else:
            risks[name] = risks[name].mask(rows)
    return risks, apparent


def _overlap_cautions(
    seen: dict[str, np.ndarray], included: np.ndarray, apparent: list[str]
) -> Iterator[str]:
    alike: dict[tuple[int, bool], list[str]] = {}
    for name, rows in seen.items():
        if count := int((rows & included).sum()):
            alike.setdefault((count, name in apparent), []).append(label(name))
    for (count, is_apparent), names in alike.items():
        used = f"{count:,} of these {included.sum():,} stays were used to train or recalibrate"
        consequence = (
            "Figures marked apparent come from those stays, and are not a validation."
            if is_apparent
            else f"For these, only the other {included.sum() - count:,} stays count."
        )
        yield f"{used}: {'; '.join(names)}. {consequence}"


def _may_hold_training_patients(scored: Scored) -> bool:
    trained = {part["source"] for part in scored.model.header["data"]}
    return "challenge-2012" in trained and "mimic-iii" in set(source_labels(scored.records.stays))


def _gap_cautions(missing: pd.DataFrame) -> Iterator[str]:
    absent = [heading(name) for name, share in missing.mean().items() if share >= MOSTLY_MISSING]
    if absent:
        yield (
            f"Missing for {MOSTLY_MISSING:.0%} of the stays or more: {', '.join(absent)}. "
            "What is missing scores as normal: expect worse ranking and too few predicted deaths."
        )


def _flow_cautions(stays: pd.DataFrame, excluded: list[Step], kept: bool) -> Iterator[str]:
    if kept:
        yield "Readmissions are kept, so a death may count twice and the intervals are too narrow."
    elif (
        stays.get("readmission", pd.Series()).isna().all()
        and stays["patient_id"].duplicated().any()
    ):
        yield (
            "Some patients have several stays, and no `readmission` column says which of those "
            "are within one hospital stay. Each death counts once, but survivors' readmissions "
            "count too, which lowers the mortality. Add the column to leave them out."
        )
    for name, rows in excluded:
        if not rows.any():
            yield f"“{name}” matches no stay. Check its spelling."
