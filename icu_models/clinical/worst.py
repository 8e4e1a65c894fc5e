"""The worst values of any windows of a timeline: the table that the scores read."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from icu_models.clinical import gcs, infusions, urine, vitals
from icu_models.clinical.chart import Chart
from icu_models.clinical.formulas import HIGH_OXYGEN
from icu_models.clinical.series import Windows
from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.variables.dictionary import VARIABLES, VASOPRESSORS
from icu_models.variables.variable import Kind

Columns = dict[str, np.ndarray]

GRADED_DRUGS = ("norepinephrine", "epinephrine", "dopamine")


def worst_values(chart: Chart, windows: Windows, names: Iterable[str]) -> pd.DataFrame:
    """One row per window, with the named columns (see `first_day.COLUMNS`)."""
    columns: dict[str, np.ndarray | pd.api.extensions.ExtensionArray] = {}
    for name in names:
        if name in columns:
            continue
        if name in _RULES:
            columns |= _RULES[name](chart, windows)
        elif name.endswith(("_min", "_max")):
            columns[name] = _extreme(chart, windows, *name.rsplit("_", 1))
        elif name.endswith("_si"):
            columns[name] = given_in_si(chart.stays, name)[windows.stay]
        elif VARIABLES[name].kind is Kind.STATE:
            columns[name] = _highest_in_force(chart, windows, name)
        else:
            columns[name] = per_stay(chart.stays, name).array.take(windows.stay)
    return pd.DataFrame(columns, copy=False)


def per_stay(stays: pd.DataFrame, name: str) -> pd.Series:
    """A per-stay variable, all missing where the records lack it."""
    if name in stays:
        return stays[name]
    is_text = VARIABLES[name].kind in (Kind.TEXT, Kind.CHOICE)
    return pd.Series(np.nan, index=stays.index, dtype="str" if is_text else float)


def given_in_si(stays: pd.DataFrame, flag: str) -> np.ndarray:
    # A ratio worked out from a PaO2 in kPa is in kPa.
    flags = [flag, "pao2_si"] if flag == "pao2_fio2_si" else [flag]
    found = np.zeros(len(stays), bool)
    for name in flags:
        if name in stays:
            found |= stays[name].to_numpy(float, na_value=0) > 0
    return found


def _extreme(chart: Chart, windows: Windows, name: str, side: str) -> np.ndarray:
    if VARIABLES[name].kind is Kind.INFUSION:
        return _highest_in_force(chart, windows, name)
    series = chart.series(name)
    if name in vitals.MONITORED:
        # A monitor's reading at hour 0 is its own median, and no more trusted than any other.
        for sign in vitals.PRESSURES if name in vitals.PRESSURES else (name,):
            if len(medians := chart.vital_sign(sign).medians):
                series = series.where(medians.where(medians.hours == 0).age(series.at) != 0)
    return series.lowest(windows) if side == "min" else series.highest(windows)


def _highest_in_force(chart: Chart, windows: Windows, name: str) -> np.ndarray:
    recorded = chart.recorded(name)[windows.stay]
    return np.where(recorded, chart.sustained(name).highest(windows), np.nan)


def _supported_ratio(chart: Chart, windows: Windows) -> Columns:
    ratio = chart.series("pao2_fio2")
    supported = ratio.where(chart.spans("ventilated").at(ratio.at) > 0)
    return {"pao2_fio2_supported": supported.lowest(windows)}


def _oxygenation(chart: Chart, windows: Windows) -> Columns:
    pao2, gradient = chart.series("pao2"), chart.series("aado2")
    on_low_oxygen = pao2.where(chart.fio2_at(pao2.at) < HIGH_OXYGEN)
    on_high_oxygen = gradient.where(~(chart.fio2_at(gradient.at) < HIGH_OXYGEN))
    return {
        "pao2_low_oxygen": on_low_oxygen.lowest(windows),
        "aado2_high_oxygen": on_high_oxygen.highest(windows),
    }


def _dose_unknown(chart: Chart, windows: Windows) -> Columns:
    return {"dose_unknown": chart.dose_unknown(*GRADED_DRUGS, sustained=True).highest(windows) > 0}


def _monitor_feed(chart: Chart, windows: Windows) -> Columns:
    fed = np.zeros(len(windows), bool)
    for name in vitals.MONITORED:
        if len(medians := chart.vital_sign(name).medians):
            fed |= medians.count(windows) > 0
    return {"monitor_feed": fed}


def _gcs_miscounted(chart: Chart, windows: Windows) -> Columns:
    return {"gcs_miscounted": chart.miscounted_gcs.count(windows) > 0}


def _equivalent(chart: Chart, windows: Windows) -> Columns:
    recorded, doses = chart.recorded(*VASOPRESSORS)[windows.stay], chart.sustained(EQUIVALENT)
    return {
        f"{EQUIVALENT}_max": np.where(recorded, doses.highest(windows), np.nan),
        f"{EQUIVALENT}_at_least": chart.dose_unknown(sustained=True).highest(windows) > 0,
    }


_RULES: dict[str, Callable[[Chart, Windows], Columns]] = {
    "gcs": gcs.chosen,
    "gcs_rule": gcs.chosen,
    "urine_per_day": urine.daily,
    "urine_hours": urine.daily,
    "pao2_fio2_supported": _supported_ratio,
    "pao2_low_oxygen": _oxygenation,
    "aado2_high_oxygen": _oxygenation,
    "monitor_feed": _monitor_feed,
    "gcs_miscounted": _gcs_miscounted,
    **dict.fromkeys(infusions.NOTES, infusions.flags),
    "dose_unknown": _dose_unknown,
    f"{EQUIVALENT}_max": _equivalent,
    f"{EQUIVALENT}_at_least": _equivalent,
}
