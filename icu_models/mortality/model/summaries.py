"""The extended model's design matrix: summaries of a timeline's first 24 or 48 hours.

No column counts readings, since how often a unit charts says more about the unit than the patient.
"""

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import opening_windows
from icu_models.clinical.scores.saps2 import saps2
from icu_models.clinical.series import Points, Series, Windows
from icu_models.clinical.worst import worst_values
from icu_models.mortality.model.grades import SIDES, grades
from icu_models.mortality.model.inputs import given_values
from icu_models.variables.dictionary import VARIABLES

WINDOWS = (24, 48)
VITAL_SIGNS = (
    *("heart_rate", "respiratory_rate", "systolic_bp", "diastolic_bp", "mean_arterial_pressure"),
    *("temperature", "spo2", "gcs", "fio2"),
)
TESTS = (
    *("pao2", "paco2", "pao2_fio2", "ph", "sao2", "lactate", "bun", "creatinine", "sodium"),
    *("potassium", "bicarbonate", "glucose", "magnesium", "wbc", "platelets", "hematocrit"),
    "bilirubin",
)
RARE_TESTS = (
    *("albumin", "ast", "alt", "alkaline_phosphatase", "troponin_i", "troponin_t", "inr", "ptt"),
    *("calcium", "phosphate", "chloride"),
)
LATE_HOURS = 12

MUST_REACH_HOUR = {24: 18, 48: 40}
FEWEST_READINGS = 15
FEWEST_VARIABLES = 3

Columns = dict[str, np.ndarray]


def summaries(chart: Chart, table: pd.DataFrame, hours: int) -> pd.DataFrame:
    """One row per stay, NaN where a variable was not charted. `table` is the first day's."""
    whole = opening_windows(chart.timelines, hours)
    late = whole.closing.preceding(LATE_HOURS)
    columns = _admission(table)
    for name in VITAL_SIGNS:
        columns |= _course(name, _readings(chart, name), whole, late)
    for name in TESTS:
        columns |= _extremes(name, _readings(chart, name), whole)
    for name in RARE_TESTS:
        columns[f"{name}_last"] = _readings(chart, name).last(whole)
    columns |= _support(chart, whole, late) | _ratios(chart, whole, late)
    return pd.DataFrame(columns, index=table.index)


def unscorable(chart: Chart, hours: int) -> np.ndarray:
    """Why each stay's window is too short or thin to summarise, or an empty string."""
    whole = opening_windows(chart.timelines, hours)
    charted = [chart.series(name) for name in (*VITAL_SIGNS, *TESTS, *RARE_TESTS)]
    times = [Series(series.stay, series.hours, series.hours) for series in charted]
    first = np.fmin.reduce([series.lowest(whole) for series in times])
    last = np.fmax.reduce([series.highest(whole) for series in times])
    counts = np.array([series.count(whole) for series in charted])
    reach = MUST_REACH_HOUR[hours]
    reasons = {
        f"the record is too short: nothing is measured from hour {reach} to {hours}": (
            ~(last >= reach)
        ),
        f"the record is too short: it covers under {hours // 3} of the first {hours} hours": (
            last - first < hours // 3
        ),
        f"the record is too thin: under {FEWEST_VARIABLES} kinds of measurement in {hours} hours": (
            (counts > 0).sum(axis=0) < FEWEST_VARIABLES
        ),
        f"the record is too thin: under {FEWEST_READINGS} readings in {hours} hours": (
            counts.sum(axis=0) < FEWEST_READINGS
        ),
    }
    return np.select(list(reasons.values()), list(reasons), "").astype(object)


def _readings(chart: Chart, name: str) -> Series:
    """Readings as distances from normal, compressed so that no outlier dominates a mean."""
    series, variable = chart.series(name), VARIABLES[name]
    if name == "gcs":
        series = series.where(chart.spans("sedated").at(series.at) == 0)
    assert variable.normal is not None and variable.normal_range is not None
    width = {"gcs": 8.0, "fio2": 0.4}.get(name, np.ptp(variable.normal_range))
    return Series(series.stay, series.hours, np.arcsinh((series.value - variable.normal) / width))


def _extremes(name: str, series: Series, whole: Windows) -> Columns:
    last = series.last(whole)
    return {
        f"{name}_charted": ~np.isnan(last),
        f"{name}_lowest": series.lowest(whole),
        f"{name}_highest": series.highest(whole),
        f"{name}_last": last,
        f"{name}_change": last - series.first(whole),
    }


def _course(name: str, series: Series, whole: Windows, late: Windows) -> Columns:
    mean, late_mean = series.mean(whole), series.mean(late)
    square = Series(series.stay, series.hours, series.value**2).mean(whole)
    return _extremes(name, series, whole) | {
        f"{name}_mean": mean,
        f"{name}_spread": np.sqrt(np.maximum(square - mean**2, 0)),
        f"{name}_late_mean": late_mean,
        f"{name}_late_highest": series.highest(late),
        f"{name}_trend": late_mean - mean,
    }


def _admission(table: pd.DataFrame) -> Columns:
    graded = grades(given_values(table))
    return {f"grade_{place}_{side.name}": graded[:, place] for place, side in enumerate(SIDES)} | {
        "saps2": saps2(table).total,
        "weight": np.log(table["weight"].to_numpy(float)),
        "male": np.where(table["sex"].isna(), np.nan, table["sex"] == "male"),
    }


def _support(chart: Chart, whole: Windows, late: Windows) -> Columns:
    """Urine, and treatments, which count as not given where they are not charted."""
    end = int(whole.end.max(initial=0))
    hourly = Points(np.repeat(whole.stay, end), np.tile(np.arange(1.0, end + 1), len(whole)))
    running = {
        "ventilated": chart.spans("ventilated").at(hourly) > 0,
        "renal_replacement": chart.spans("renal_replacement").at(hourly) > 0,
        "vasopressor": chart.vasopressor_running(hourly),
    }
    columns = {}
    for name, on in running.items():
        by_hour = on.reshape(len(whole), end)
        columns[f"{name}_share"] = by_hour.sum(axis=1) / max(end, 1)
        columns[f"{name}_at_end"] = by_hour[:, -1:].sum(axis=1)
    for label, windows in {"urine": whole, "urine_late": late}.items():
        per_day = worst_values(chart, windows, ["urine_per_day"])["urine_per_day"].to_numpy()
        columns |= {label: np.arcsinh(per_day / 500), f"{label}_charted": ~np.isnan(per_day)}
    return columns


def _ratios(chart: Chart, whole: Windows, late: Windows) -> Columns:
    """Two ratios that clinicians read, and that trees are slow to find."""
    shock_index = chart.series("heart_rate").mean(late) / chart.series("systolic_bp").mean(late)
    urea_ratio = chart.series("bun").last(whole) / chart.series("creatinine").last(whole)
    return {"shock_index": np.log(shock_index), "urea_to_creatinine": np.log(urea_ratio)}
