"""What in a cohort's data could make its verdict wrong."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from icu_models.clinical.contradictions import as_lines
from icu_models.clinical.scores.registry import SCORES
from icu_models.clinical.scores.score import Rules
from icu_models.display.text import counted
from icu_models.mortality.plain_json import Json
from icu_models.mortality.selection import Step
from icu_models.mortality.validation.columns import heading
from icu_models.mortality.validation.own_risk import OwnRisk
from icu_models.variables.records import ROUTINE, Records, Timelines

# Of the stays, or of the deaths.
LARGE_SHARE = 0.05
MOST_COLUMNS_NAMED = 5
SCORED = {name for published in SCORES.values() for name in published.variables}


def reversed_ranking(figures: Json, model: str) -> Iterator[str]:
    if "auroc" in figures and figures["auroc"]["high"] < 0.5:
        yield (
            f"Survivors have the higher risks by {model}. Check that the outcome is the right way "
            "round, and that the risk is of death and not of survival."
        )


def unknown_outcomes(
    unknown: np.ndarray, eligible: int, judged: np.ndarray, died: np.ndarray, risk: np.ndarray
) -> Iterator[str]:
    """The SMR's range if the `unknown` stays all survived or all died."""
    count, scored = int(unknown.sum()), unknown & ~np.isnan(risk)
    share = count / max(eligible, 1)
    if share >= LARGE_SHARE:
        said = f"No outcome is known for {counted(count, 'stay')} ({share:.0%})."
        if scored.any() and (expected := risk[judged | scored].sum()):
            least = died[judged].sum()
            said += (
                f" The SMR would be {least / expected:.2f} if they all survived, and "
                f"{(least + scored.sum()) / expected:.2f} if they all died."
            )
        yield said


def unscored(known: np.ndarray, died: np.ndarray, risk: np.ndarray, model: str) -> Iterator[str]:
    """The sickest, who die before anything is measured, are often the ones without a risk."""
    rows = known & np.isnan(risk)
    if rows.any():
        stays, deaths = rows.sum() / known.sum(), died[rows].sum() / max(died[known].sum(), 1)
        if max(stays, deaths) >= LARGE_SHARE:
            yield (
                f"{model} gives no risk for {counted(int(rows.sum()), 'stay')} ({stays:.0%}), "
                f"which hold {deaths:.0%} of the deaths. They are not in its figures."
            )


def discarded(records: Records, judged: np.ndarray) -> Iterator[str]:
    found = records.report.discards
    found = found[found["stay"].isin(np.flatnonzero(judged)) & ~found["cause"].isin(ROUTINE)]
    stays = found["stay"].nunique()
    if stays and stays >= LARGE_SHARE * judged.sum():
        most = found.groupby("column")["stay"].nunique().nlargest(MOST_COLUMNS_NAMED)
        yield (
            f"Values could not be used in {counted(stays, 'stay')} ({stays / judged.sum():.0%}), "
            f"most often: {', '.join(f'{name} ({count:,})' for name, count in most.items())}. "
            "Those stays were scored without them. Correct the file before trusting the result."
        )
    if isinstance(records, Timelines) and (lost := _lost_shares(records)):
        yield f"Charted values that could not be used: {', '.join(lost)}."


def _lost_shares(records: Timelines) -> list[str]:
    """A database's losses are counted by variable, and not by stay."""
    lost: Counter[str] = Counter()
    for (name, cause), count in records.report.discard_counts.items():
        lost[name] += count * (cause not in ROUTINE)
    shares = {
        name: count / (count + len(records.observations[name]))
        for name, count in lost.most_common()
        if count and name in records.observations and name in SCORED
    }
    return [
        f"{heading(name)} {share:.0%}" for name, share in shares.items() if share >= LARGE_SHARE
    ]


def contradicted(found: Rules, judged: np.ndarray, *, often: bool) -> list[str]:
    """The values that cannot all be true: those in a large share of the stays, or the others."""
    counted_in = {sentence: rows & judged for sentence, rows in found.items()}
    least = LARGE_SHARE * judged.sum()
    return as_lines({s: rows for s, rows in counted_in.items() if (rows.sum() >= least) == often})


def own_risk_cautions(own: OwnRisk) -> Iterator[str]:
    if count := int(own.unusable.sum()):
        yield f"The column {own.name} has {counted(count, 'value')} that cannot be a risk."
    if own.may_be_points:
        yield (
            f"The column {own.name} holds whole numbers, which were read as percentages. "
            "If they are a score's points, its expected deaths mean nothing."
        )


def flow_cautions(stays: pd.DataFrame, excluded: list[Step], kept: bool) -> Iterator[str]:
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
