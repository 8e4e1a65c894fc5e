"""The first 24 hours of each stay as one row, from an admission table or a timeline."""

from functools import partial

import numpy as np
import pandas as pd

from icu_models.clinical import formulas
from icu_models.clinical.chart import Chart
from icu_models.clinical.formulas import HIGH_OXYGEN, otherwise
from icu_models.clinical.gcs import GcsRule
from icu_models.clinical.scores.registry import SCORES
from icu_models.clinical.series import Windows
from icu_models.clinical.vasopressors import EQUIVALENT, stated_equivalent
from icu_models.clinical.worst import GRADED_DRUGS, Columns, given_in_si, per_stay, worst_values
from icu_models.variables.dictionary import DOSE_UNKNOWN, VARIABLES, VASOPRESSORS
from icu_models.variables.records import Records, Timelines
from icu_models.variables.variable import Kind

MEASURED = (
    *("heart_rate", "respiratory_rate", "systolic_bp", "mean_arterial_pressure", "temperature"),
    *("ph", "pao2", "bun", "creatinine", "bilirubin", "sodium", "potassium", "bicarbonate"),
    *("wbc", "platelets", "hematocrit", "lactate"),
)
_PLAIN = (
    *(f"{name}_{side}" for name in MEASURED for side in ("min", "max")),
    *(f"{name}_max" for name, variable in VARIABLES.items() if variable.kind is Kind.INFUSION),
    *("ventilated", "renal_replacement", "high_flow_oxygen", "ecmo"),
    *("mechanical_circulatory_support", "delirium_drug"),
)
_WORSE_WHEN_LOWER = ("pao2_fio2_min", "pao2_fio2_supported", "pao2_low_oxygen")
_CHOSEN_TOGETHER = {"gcs": "gcs_rule", "urine_per_day": "urine_hours"}
_DOSES = ("dose_unknown", f"{EQUIVALENT}_max", f"{EQUIVALENT}_at_least")
# Each is true or false, and has its sentence in `caveats`.
_REMARKS = ("no_stop", "push_only", "monitor_feed", "gcs_miscounted")
_WINDOWED = (
    *_PLAIN,
    *_WORSE_WHEN_LOWER,
    "aado2_high_oxygen",
    *_DOSES,
    *_REMARKS,
    *_CHOSEN_TOGETHER,
)
_SI_FLAGS = ("creatinine_si", "bilirubin_si", "pao2_fio2_si", "bun_si")
_PER_STAY = tuple(
    name
    for name, variable in VARIABLES.items()
    if variable.kind in (Kind.TEXT, Kind.CHOICE, Kind.FLAG, Kind.NUMBER)
)
COLUMNS = (*_PER_STAY, *_WINDOWED, *_CHOSEN_TOGETHER.values(), *_SI_FLAGS, "hours_observed")


def first_day(records: Records, chart: Chart | None = None) -> pd.DataFrame:
    """COLUMNS and the scores' own, row for row with `records.stays`. What is unknown is NaN.

    `chart` is the records' own, where the caller has it already.
    """
    stays = records.stays
    columns = _given(stays)
    for published in SCORES.values():
        columns |= published.stated(partial(_numbers, stays), columns)
    if isinstance(records, Timelines):
        chart, day = chart or Chart(records), opening_windows(records, 24)
        _add_charted(columns, worst_values(chart, day, _WINDOWED))
        for published in SCORES.values():
            _add_own(columns, published.charted(chart, day))
        fixed_end = _numbers(stays, "last_hour")
        columns["hours_observed"] = np.fmax(otherwise(fixed_end, chart.extent[1]), 0)
    flags = {flag: given_in_si(stays, flag) for flag in _SI_FLAGS}
    static = {name: per_stay(stays, name).array for name in _PER_STAY}
    return pd.DataFrame(static | columns | flags, index=stays.index, copy=False)


def opening_windows(timelines: Timelines, hours: float) -> Windows:
    """From admission to `hours`, both included, for every stay."""
    count = len(timelines.stays)
    return Windows(np.arange(count), np.zeros(count), np.full(count, float(hours)), True)


def _numbers(stays: pd.DataFrame, column: str) -> np.ndarray:
    return stays[column].to_numpy(float) if column in stays else np.full(len(stays), np.nan)


def _given(stays: pd.DataFrame) -> Columns:
    """The first-day values that the table of stays states itself."""
    columns = {name: _numbers(stays, name) for name in _PLAIN}
    for side in ("min", "max"):
        pressures = (_numbers(stays, f"{name}_bp_{side}") for name in ("systolic", "diastolic"))
        mean = f"mean_arterial_pressure_{side}"
        columns[mean] = otherwise(columns[mean], formulas.mean_pressure(*pressures))
    # In an arrest, one pressure of 0 speaks for the other.
    pair = ("systolic_bp_min", "mean_arterial_pressure_min")
    arrest = np.where(np.any([columns[name] == 0 for name in pair], axis=0), 0, np.nan)
    columns |= {name: otherwise(columns[name], arrest) for name in pair}
    columns |= dict.fromkeys(_REMARKS, np.zeros(len(stays), bool))
    columns["hours_observed"] = _hours_in_icu(stays)
    return (
        columns
        | _given_doses({drug: columns[f"{drug}_max"] for drug in VASOPRESSORS})
        | _given_gases(stays, columns["ventilated"])
        | _given_gcs(stays, columns["ventilated"])
        | _given_urine(stays, columns["hours_observed"])
    )


def _hours_in_icu(stays: pd.DataFrame) -> np.ndarray:
    hours = np.full(len(stays), np.nan)
    for end in ("discharged_at", "died_at"):
        if "admitted_at" in stays and end in stays:
            length = ((stays[end] - stays["admitted_at"]) / pd.Timedelta(hours=1)).to_numpy(float)
            # Dates with no time of day give whole days, which say nothing of a short stay.
            has_time = (stays[end] != stays[end].dt.normalize()).to_numpy()
            hours = np.fmin(hours, np.where(has_time & (length > 0), length, np.nan))
    return hours


def _given_doses(doses: Columns) -> Columns:
    unknown = {drug: dose == DOSE_UNKNOWN for drug, dose in doses.items()}
    return {
        "dose_unknown": np.any([unknown[drug] for drug in GRADED_DRUGS], axis=0),
        f"{EQUIVALENT}_max": stated_equivalent(doses),
        f"{EQUIVALENT}_at_least": np.any(list(unknown.values()), axis=0),
    }


def _given_gases(stays: pd.DataFrame, ventilated: np.ndarray) -> Columns:
    def only_value(name: str) -> np.ndarray:
        # With two different values, nothing says which came from the lowest PaO2's gas.
        low, high = _numbers(stays, f"{name}_min"), _numbers(stays, f"{name}_max")
        return np.where(low == high, low, np.nan)

    pao2, fio2 = _numbers(stays, "pao2_min"), only_value("fio2")
    ratio = np.fmin(_numbers(stays, "pao2_fio2_min"), formulas.oxygen_ratio(pao2, fio2))
    gradient = formulas.alveolar_gradient(pao2, only_value("paco2"), fio2)
    low_oxygen = _numbers(stays, "fio2_max") < HIGH_OXYGEN
    gradient = otherwise(_numbers(stays, "aado2_max"), gradient)
    return {
        "pao2_fio2_min": ratio,
        "pao2_fio2_supported": np.where(ventilated > 0, ratio, np.nan),
        "pao2_low_oxygen": np.where(low_oxygen, pao2, np.nan),
        "aado2_high_oxygen": np.where(low_oxygen, np.nan, gradient),
    }


def _given_gcs(stays: pd.DataFrame, ventilated: np.ndarray) -> Columns:
    """As in a chart, the parts replace a total that they cannot add up to."""
    (total, eye, verbal, motor), (highest, *highest_parts) = (
        [_numbers(stays, f"gcs{part}_{side}") for part in ("", "_eye", "_verbal", "_motor")]
        for side in ("min", "max")
    )
    miscounted = (total > sum(highest_parts)) | (highest < eye + verbal + motor)
    total = np.where(miscounted, np.nan, total)
    gcs = otherwise(total, formulas.total_gcs(eye, verbal, motor, ventilated))
    rule = np.select(
        [np.isnan(gcs), np.isnan(total) & np.isnan(verbal)],
        [GcsRule.NONE, GcsRule.VERBAL_COUNTED_ONE],
        GcsRule.AS_GIVEN,
    )
    return {"gcs": gcs, "gcs_rule": rule, "gcs_miscounted": miscounted}


def _given_urine(stays: pd.DataFrame, hours_in_icu: np.ndarray) -> Columns:
    volume, daily = _numbers(stays, "urine_output_min"), _numbers(stays, "urine_daily_min")
    hours = otherwise(_numbers(stays, "urine_hours_min"), np.fmin(hours_in_icu, 24))
    hours = np.select([~np.isnan(volume), ~np.isnan(daily)], [hours, 24], np.nan)
    per_day = formulas.urine_per_day(otherwise(volume, daily), hours)
    return {"urine_per_day": per_day, "urine_hours": hours}


def _add_charted(columns: Columns, charted: pd.DataFrame) -> None:
    """Take the worse of stated and charted values, but trust a stated GCS or urine total."""
    for name in _WINDOWED:
        values = charted[name].to_numpy()
        if companion := _CHOSEN_TOGETHER.get(name):
            stated = ~np.isnan(columns[name])
            columns[name] = np.where(stated, columns[name], values)
            columns[companion] = np.where(stated, columns[companion], charted[companion])
        elif name.endswith("_min") or name in _WORSE_WHEN_LOWER:
            columns[name] = np.fmin(columns[name], values)
        else:
            columns[name] = np.fmax(columns[name], values)


def _add_own(columns: Columns, charted: Columns) -> None:
    for name, values in charted.items():
        combine = {"_min": np.fmin, "_max": np.fmax}.get(name[-4:])
        columns[name] = (combine or otherwise)(columns[name], values)
