"""SOFA-2, 0 to 24, on the worst values of 24 hours.

Ranzani and others, JAMA 2025. doi:10.1001/jama.2025.20516
The table was rebuilt from public implementations; letters name the notes under it.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from icu_models.clinical import formulas, gcs, urine
from icu_models.clinical.chart import Chart
from icu_models.clinical.pumps import total_rate
from icu_models.clinical.scores.score import (
    Bands,
    Component,
    Published,
    Reading,
    Score,
    Stated,
    above,
    banded,
    in_si,
)
from icu_models.clinical.series import Series, Windows
from icu_models.clinical.spans import Spans
from icu_models.clinical.worst import Columns
from icu_models.variables.dictionary import DOSE_UNKNOWN, DRUGS
from icu_models.variables.variable import tidy


def _up_to(cuts: tuple[float, ...], points: tuple[int, ...], name: str = "", *si: float) -> Bands:
    """Every band of this table includes its upper limit."""
    return Bands(tuple(map(above, cuts)), points, tuple(above(in_si(name, cut)) for cut in si))


GCS = Bands((6, 9, 13, 15), (4, 3, 2, 1, 0))
MOTOR_AS_GCS = np.array([3, 4, 6, 9, 13, 15])  # a total that scores as each response does
GAS_RATIO = _up_to((75, 150, 225, 300), (4, 3, 2, 1, 0), "pao2_fio2", 10, 20, 30, 40)
OXIMETER_RATIO = _up_to((120, 200, 250, 300), (4, 3, 2, 1, 0))
MOST_WITHOUT_SUPPORT = 2
FLAT_SPO2 = 98
FIO2_HOURS_OFF_SUPPORT = 4
MEAN_PRESSURE = Bands((70,), (1, 0))
CATECHOLAMINES = ("norepinephrine", "epinephrine")
OTHER_AGENTS = tuple(drug for drug in DRUGS if drug not in CATECHOLAMINES)
SUM = _up_to((0.2, 0.4), (2, 3, 4))
SUM_BESIDE_ANOTHER = _up_to((0.2,), (3, 4))
DOPAMINE_ALONE = _up_to((20, 40), (2, 3, 4))
BILIRUBIN = _up_to((1.2, 3, 6, 12), (0, 1, 2, 3, 4), "bilirubin", 20.6, 51.3, 102.6, 205)
CREATININE = _up_to((1.2, 2, 3.5), (0, 1, 2, 3), "creatinine", 110, 170, 300)
URINE = {6: (0.5, 1), 12: (0.5, 2), 24: (0.3, 3)}  # by hours: under this in mL/kg/h, the points
LONGEST_SESSION, BETWEEN_SESSIONS = 12, 72  # hours of intermittent dialysis
PLATELETS = _up_to((50, 80, 100, 150), (4, 3, 2, 1, 0))
CARRIED = ("platelets_min", "bilirubin_max", "creatinine_max")

INPUTS = (
    *(*CARRIED, "bilirubin_si", "creatinine_si", "pao2_fio2_min", "pao2_fio2_si", "ecmo"),
    *("mean_arterial_pressure_min", "mechanical_circulatory_support", "delirium_drug", "weight"),
    *(*(f"{drug}_max" for drug in OTHER_AGENTS), "dose_unknown", "renal_replacement"),
    *("urine_per_day", "potassium_max", "ph_min", "bicarbonate_min"),
)


def sofa2(table: pd.DataFrame) -> Score:
    """Score a table of worst values that has INPUTS and this file's own columns."""
    components = {
        "respiratory": Component("Respiratory", _lungs(table)),
        "coagulation": Component("Coagulation", _blood_test(table, "platelets_min", PLATELETS)),
        "liver": Component("Liver", _blood_test(table, "bilirubin_max", BILIRUBIN)),
        "cardiovascular": Component("Cardiovascular", _circulation(table)),
        "neurological": Component("Neurological", _brain(table)),
        "renal": Component("Renal", _kidneys(table)),
    }
    lacks_weight = table["weight"].isna().to_numpy() & (table["urine_per_day"].to_numpy() < 1000)
    notes = {
        "A running drug's dose is unknown: SOFA-2 is at least this": (
            table["dose_unknown"].to_numpy(bool) & (components["cardiovascular"].points < 4)
        ),
        "No weight: SOFA-2 cannot score the low urine output, and is at least this": (
            lacks_weight & (components["renal"].points < 3)
        ),
    }
    return Score("SOFA-2", components, notes)


def _only(where: np.ndarray, reading: Reading) -> Reading:
    return replace(reading, points=np.where(where, reading.points, np.nan))


def _positive(table: pd.DataFrame, variable: str, bands: Bands, column: str = "") -> Reading:
    (reading,) = banded(table, variable, bands, column or variable)
    return _only(reading.value > 0, reading)


def _blood_test(table: pd.DataFrame, column: str, bands: Bands) -> list[Reading]:
    return banded(table, column.rpartition("_")[0], bands, column, f"{column}_carried")


def _brain(table: pd.DataFrame) -> list[Reading]:
    (total,) = banded(table, "gcs", GCS, "gcs_or_motor")
    by_motor = table["gcs_from_motor"].to_numpy() > 0
    motor = Reading("gcs_motor", np.searchsorted(MOTOR_AS_GCS, total.value) + 1.0, total.points)
    delirium = _positive(table, "delirium_drug", Bands((), (1,)))
    return [_only(~by_motor, total), _only(by_motor, motor), delirium]


def _lungs(table: pd.DataFrame) -> list[Reading]:
    readings, has_gas = [], table["pao2_fio2_min"].notna().to_numpy()
    for name, bands, used in (("pao2", GAS_RATIO, has_gas), ("spo2", OXIMETER_RATIO, ~has_gas)):
        columns = (f"{name}_fio2_min", f"{name}_fio2_advanced_min")
        lowest, supported = banded(table, f"{name}_fio2", bands, *columns)
        capped = replace(lowest, points=np.minimum(lowest.points, MOST_WITHOUT_SUPPORT))
        readings += [_only(used, capped), _only(used, supported)]
    return [*readings, _positive(table, "ecmo", Bands((), (4,)))]


def _circulation(table: pd.DataFrame) -> list[Reading]:
    return [
        *banded(table, "mean_arterial_pressure", MEAN_PRESSURE, "mean_arterial_pressure_min"),
        _positive(table, "catecholamines", SUM, "catecholamines_max"),
        _positive(table, "catecholamines", SUM_BESIDE_ANOTHER, "catecholamines_beside_another_max"),
        _positive(table, "dopamine", DOPAMINE_ALONE, "dopamine_alone_max"),
        *(
            _positive(table, drug, Bands((), (2,)), f"{drug}_max")
            for drug in OTHER_AGENTS
            if (table[f"{drug}_max"].to_numpy() > 0).any()
        ),
        _positive(table, "mechanical_circulatory_support", Bands((), (4,))),
    ]


def _kidneys(table: pd.DataFrame) -> list[Reading]:
    readings = _blood_test(table, "creatinine_max", CREATININE)
    failing = np.fmax(*(reading.points for reading in readings)) > 0
    stated_hours, weight = (table[name].to_numpy(float) for name in ("urine_hours", "weight"))
    for hours, (least, points) in URINE.items():
        whole = np.where(stated_hours >= hours, table["urine_per_day"], np.nan)
        daily = np.fmin(table[f"urine_over_{hours}h_min"].to_numpy(), whole)
        rate = np.where(daily == 0, 0, tidy(daily / 24 / weight))
        scored = np.where((daily == 0) & (hours >= 12), 3, np.where(rate < least, points, 0))
        readings.append(_only(~np.isnan(rate), Reading("urine_output", daily, scored)))
        failing |= rate < 0.3
    # Note p: a patient who meets the criteria for renal replacement scores as if on it.
    acidotic = (table["ph_min"].to_numpy() <= 7.2) & (table["bicarbonate_min"].to_numpy() <= 12)
    for name, column, meets in (
        ("potassium", "potassium_max", table["potassium_max"].to_numpy() >= 6),
        ("ph", "ph_min", acidotic),
    ):
        readings.append(
            Reading(name, table[column].to_numpy(), np.where(failing & meets, 4, np.nan))
        )
    states = ("renal_replacement", "between_dialyses")
    return readings + [_positive(table, states[0], Bands((), (4,)), state) for state in states]


def _oximeter_ratio(spo2: np.ndarray, fio2: np.ndarray) -> np.ndarray:
    return formulas.oxygen_ratio(np.where(spo2 < FLAT_SPO2, spo2, np.nan), fio2)


def _motor_as_gcs(motor: np.ndarray) -> np.ndarray:
    return np.append(np.nan, MOTOR_AS_GCS)[np.nan_to_num(motor).astype(int)]


def _untestable(verbal: np.ndarray, ventilated: np.ndarray) -> np.ndarray:
    """Note d. Charts give an intubated patient's verbal response as 1, or leave it out."""
    return (ventilated > 0) & ~(verbal > 1)


def _stated(given: Stated, day: Columns) -> Columns:
    """From an admission table, whose drugs are taken as running together."""
    advanced = np.fmax(day["ventilated"], day["high_flow_oxygen"]) > 0
    fio2 = np.where(given("fio2_min") == given("fio2_max"), given("fio2_min"), np.nan)
    ratio = _oximeter_ratio(given("spo2_min"), fio2)
    doses = {drug: np.nan_to_num(day[f"{drug}_max"]) for drug in DRUGS}
    known = tidy(sum(doses[drug] * (doses[drug] > DOSE_UNKNOWN) for drug in CATECHOLAMINES))
    both = np.fmax(known, np.fmax(*(doses[drug] for drug in CATECHOLAMINES)))
    running = sum(dose > 0 for dose in doses.values())
    motor = _motor_as_gcs(given("gcs_motor_min"))
    untestable = _untestable(given("gcs_verbal_min"), day["ventilated"])
    by_motor = ~np.isnan(motor) & (np.isnan(day["gcs"]) | untestable)
    return {
        "gcs_or_motor": np.where(by_motor, motor, day["gcs"]),
        "gcs_from_motor": np.where(by_motor, 1, day["gcs"] * 0),
        "pao2_fio2_advanced_min": np.where(advanced, day["pao2_fio2_min"], np.nan),
        "spo2_fio2_min": ratio,
        "spo2_fio2_advanced_min": np.where(advanced, ratio, np.nan),
        "catecholamines_max": both,
        "catecholamines_beside_another_max": both * (sum(doses[d] for d in OTHER_AGENTS) > 0),
        "dopamine_alone_max": doses["dopamine"] * (running == 1),
        **dict.fromkeys(_ONLY_CHARTED, np.full(len(ratio), np.nan)),
    }


_ONLY_CHARTED = (
    *(f"{column}_carried" for column in CARRIED),
    *(f"urine_over_{hours}h_min" for hours in URINE),
    "between_dialyses",
)


def _charted(chart: Chart, windows: Windows) -> Columns:
    parts = (_charted_brain, _charted_lungs, _charted_drugs, _charted_kidneys, _carried)
    return {name: values for part in parts for name, values in part(chart, windows).items()}


def _charted_brain(chart: Chart, windows: Windows) -> Columns:
    totals, motor = chart.series("gcs"), chart.series("gcs_motor")
    verbal = chart.series("gcs_verbal").latest(motor.at, valid_hours=0)
    intubated = motor.where(_untestable(verbal, chart.spans("ventilated").at(motor.at)))
    tested = totals.where(intubated.age(totals.at) != 0)
    alone = intubated.completed_by(motor.where(~(totals.age(motor.at) <= 24)))
    either = tested.completed_by(Series(alone.stay, alone.hours, _motor_as_gcs(alone.value)))
    worst = _gcs_in(chart, windows, either)
    worst_total = _gcs_in(chart, windows, tested) if len(alone) else worst
    return {"gcs_or_motor": worst, "gcs_from_motor": (worst != worst_total) + worst * 0}


def _gcs_in(chart: Chart, windows: Windows, readings: Series) -> np.ndarray:
    """Note b: after the first day, a GCS that was not repeated stands."""
    awake = readings.where((readings.hours >= 0) & (chart.spans("sedated").at(readings.at) == 0))
    last = np.floor(awake.latest(windows.opening))
    return formulas.otherwise(gcs.chosen(chart, windows, readings)["gcs"], last)


def _charted_lungs(chart: Chart, windows: Windows) -> Columns:
    support = Spans.union(chart.spans("ventilated"), chart.spans("high_flow_oxygen"))
    gas, spo2, fio2 = chart.series("pao2_fio2"), chart.series("spo2"), chart.charted("fio2")
    spo2 = spo2.where(spo2.value < FLAT_SPO2)
    advanced = support.at(spo2.at) > 0
    # Oxygen by mask is changed without a word, and a ventilator's setting ends with it.
    by_mask = fio2.where(support.at(fio2.at) == 0).age(spo2.at)
    current = advanced | (by_mask == fio2.age(spo2.at)) & (by_mask <= FIO2_HOURS_OFF_SUPPORT)
    ratio = np.where(current, _oximeter_ratio(spo2.value, chart.fio2_at(spo2.at)), np.nan)
    ratios, known = Series(spo2.stay, spo2.hours, ratio), ~np.isnan(ratio)
    return {
        "pao2_fio2_advanced_min": gas.where(support.at(gas.at) > 0).lowest(windows),
        "spo2_fio2_min": ratios.where(known).lowest(windows),
        "spo2_fio2_advanced_min": ratios.where(known & advanced).lowest(windows),
    }


def _charted_drugs(chart: Chart, windows: Windows) -> Columns:
    running = {drug: chart.sustained(drug) for drug in DRUGS}
    both = total_rate(*(running[drug] for drug in CATECHOLAMINES))
    others = Spans.union(*(running[drug] for drug in OTHER_AGENTS))
    dopamine = running.pop("dopamine")
    alone = dopamine.without(Spans.union(*running.values()))
    return {
        "catecholamines_max": both.highest(windows),
        "catecholamines_beside_another_max": both.during(others).highest(windows),
        "dopamine_alone_max": dopamine.during(alone).highest(windows),
    }


def _charted_kidneys(chart: Chart, windows: Windows) -> Columns:
    at, columns = chart.series("urine_output").at, {}
    for hours in URINE:
        volume, covered = urine.collected(chart, at.preceding(hours))
        daily = formulas.urine_per_day(volume, np.where(tidy(covered) >= hours, covered, np.nan))
        columns[f"urine_over_{hours}h_min"] = Series.ordered(at, daily).lowest(windows)
    # Note q: intermittent dialysis counts between its sessions, until it is charted as stopped.
    runs = chart.spans("renal_replacement")
    sessions = runs.where(runs.end - runs.start <= LONGEST_SESSION)
    recent = sessions.highest(windows.closing.preceding(BETWEEN_SESSIONS))
    stopped = chart.charted("renal_replacement").latest(windows.closing) == 0
    return columns | {"between_dialyses": np.where(stopped | (recent == 0), np.nan, 1)}


def _carried(chart: Chart, windows: Windows) -> Columns:
    """Note b: after the first day, a blood test that was not repeated stands."""
    columns = {}
    for column in CARRIED:
        tests = chart.series(column.rpartition("_")[0])
        last = tests.where(tests.hours >= 0).latest(windows.opening)
        columns[f"{column}_carried"] = np.where(tests.count(windows) == 0, last, np.nan)
    return columns


SOFA2 = Published(
    "sofa2",
    "SOFA-2",
    2025,
    24,
    sofa2,
    "#6F4E9C",
    "pentagon",
    variables=(
        *("pao2_fio2", "ventilated", "platelets", "bilirubin", "mean_arterial_pressure", "gcs"),
        *("creatinine", "urine_output"),
    ),
    modifiers=(
        *(*DRUGS, "renal_replacement", "high_flow_oxygen", "ecmo", "spo2", "weight"),
        *("mechanical_circulatory_support", "delirium_drug"),
    ),
    inputs=INPUTS,
    by_organ=True,
    stated=_stated,
    charted=_charted,
)
