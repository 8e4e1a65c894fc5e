"""The extended model's columns: summaries of a timeline's first 24 or 48 hours.

No column counts readings, since how often a unit charts says more about the unit than the patient.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import opening_windows
from icu_models.clinical.series import Points, Series, Windows
from icu_models.clinical.worst import worst_values
from icu_models.mortality.model.inputs import DESIGN_1, Values

WINDOWS = (24, 48)
VITAL_SIGNS = [one["name"] for one in DESIGN_1["readings"] if one["summary"] == "course"]
LATE_HOURS = 12

MUST_REACH_HOUR = {24: 18, 48: 40}
FEWEST_READINGS = 15
FEWEST_VARIABLES = 3


def summaries(
    chart: Chart, table: pd.DataFrame, hours: int, readings: Iterable[Mapping[str, Any]]
) -> Values:
    """NaN where a variable was not charted. Model files name these: never change one's meaning."""
    whole = opening_windows(chart.timelines, hours)
    late = whole.closing.preceding(LATE_HOURS)
    columns = {
        "weight": np.log(table["weight"].to_numpy(float)),
        "male": np.where(table["sex"].isna(), np.nan, table["sex"] == "male"),
    }
    for one in readings:
        name, series = one["name"], _readings(chart, one["name"], one["normal"], one["width"])
        if one["summary"] == "course":
            columns |= _course(name, series, whole, late)
        elif one["summary"] == "extremes":
            columns |= _extremes(name, series, whole)
        else:
            columns[f"{name}_last"] = series.last(whole)
    return columns | _support(chart, whole, late) | _ratios(chart, whole, late)


def unscorable(chart: Chart, hours: int) -> np.ndarray:
    """Why each stay's window is too short or thin to summarise, or an empty string."""
    whole = opening_windows(chart.timelines, hours)
    charted = [chart.series(one["name"]) for one in DESIGN_1["readings"]]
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


def _readings(chart: Chart, name: str, normal: float, width: float) -> Series:
    """Readings as distances from normal, compressed so that no outlier dominates a mean."""
    series = chart.series(name)
    if name == "gcs":
        series = series.where(chart.spans("sedated").at(series.at) == 0)
    return Series(series.stay, series.hours, np.arcsinh((series.value - normal) / width))


def _extremes(name: str, series: Series, whole: Windows) -> Values:
    last = series.last(whole)
    return {
        f"{name}_charted": ~np.isnan(last),
        f"{name}_lowest": series.lowest(whole),
        f"{name}_highest": series.highest(whole),
        f"{name}_last": last,
        f"{name}_change": last - series.first(whole),
    }


def _course(name: str, series: Series, whole: Windows, late: Windows) -> Values:
    mean, late_mean = series.mean(whole), series.mean(late)
    square = Series(series.stay, series.hours, series.value**2).mean(whole)
    return _extremes(name, series, whole) | {
        f"{name}_mean": mean,
        f"{name}_spread": np.sqrt(np.maximum(square - mean**2, 0)),
        f"{name}_late_mean": late_mean,
        f"{name}_late_highest": series.highest(late),
        f"{name}_trend": late_mean - mean,
    }


def _support(chart: Chart, whole: Windows, late: Windows) -> Values:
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


def _ratios(chart: Chart, whole: Windows, late: Windows) -> Values:
    """Two ratios that clinicians read, and that trees are slow to find."""
    shock_index = chart.series("heart_rate").mean(late) / chart.series("systolic_bp").mean(late)
    urea_ratio = chart.series("bun").last(whole) / chart.series("creatinine").last(whole)
    return {"shock_index": np.log(shock_index), "urea_to_creatinine": np.log(urea_ratio)}
