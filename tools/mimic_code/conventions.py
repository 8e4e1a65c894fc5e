"""Where mimic-code chooses otherwise than this project.

A convention is shown to be the cause when our own scores, given it, reach mimic-code's points. A
circumstance is weaker evidence: the stay's source rows hold what the two read differently.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import opening_windows
from icu_models.clinical.series import Points, Series, Windows
from icu_models.clinical.worst import worst_values
from icu_models.variables.dictionary import DRUGS, UNGRADED_VASOPRESSORS
from tools.mimic_code.source import Source

SAME = "same"
UNEXPLAINED = "unexplained"
AFTER_THE_STAY = "it reads on after ICU discharge or death"

_TESTS = ("bun", "creatinine", "bilirubin", "sodium", "potassium", "bicarbonate", "wbc")
_EARLY = (
    *(f"{name}_{side}" for name in (*_TESTS, "platelets") for side in ("min", "max")),
    *("paco2_min", "pao2_fio2_min", "pao2_fio2_supported"),
)
_GASES = ("pao2_fio2", "respiratory", "breathing")
_BLOOD = (*_TESTS, *_GASES, "coagulation", "liver", "renal")
_COMA = ("gcs", "neurological")

# A cause, the components that it can touch, and a first-day table or a flag per stay.
Convention = tuple[str, tuple[str, ...], pd.DataFrame]
Circumstance = tuple[str, tuple[str, ...], pd.Series]


def conventions(chart: Chart, table: pd.DataFrame, source: Source) -> Iterator[Convention]:
    day = opening_windows(chart.timelines, 24)
    early = worst_values(chart, Windows(day.stay, day.start - 6, day.end, True), _EARLY)
    yield "it takes blood tests from 6 h before admission", _BLOOD, table.assign(**early)

    urine = chart.series("urine_output")
    summed = table.assign(urine_per_day=np.where(urine.count(day) > 0, urine.total(day), np.nan))
    yield "it does not scale urine to 24 h", ("urine_output", "renal"), summed

    gcs = chart.series("gcs")
    yield "it counts a GCS under sedation", _COMA, table.assign(gcs=gcs.lowest(day))
    tubed = _with_a_tube(source)
    tube = pd.MultiIndex.from_arrays([gcs.stay, gcs.hours.round(4)]).isin(tubed)
    raised = Series(gcs.stay, gcs.hours, np.where(tube, 15, gcs.value)).lowest(day)
    yield "it gives GCS 15 to a patient with a breathing tube", _COMA, table.assign(gcs=raised)

    ratio = chart.series("pao2_fio2")
    supported = chart.spans("ventilated").at(ratio.at) > 0
    counted = ~supported | (ratio.value < 200)
    fresh = chart.series("fio2").age(ratio.at) <= 4
    for cause, kept in {
        "its SOFA ignores a ventilated PaO2/FiO2 of 200 to 400": counted,
        "it pairs a gas only with an FiO2 of the last 4 h": counted & fresh,
    }.items():
        gases = table.assign(
            pao2_fio2_min=ratio.where(kept).lowest(day),
            pao2_fio2_supported=ratio.where(kept & supported).lowest(day),
        )
        yield cause, ("respiratory",), gases

    without = table.assign(**{f"{drug}_max": 0.0 for drug in UNGRADED_VASOPRESSORS})
    yield "its SOFA ignores phenylephrine and vasopressin", ("cardiovascular",), without

    brief = table.assign(**{f"{drug}_max": chart.spans(drug).highest(day) for drug in DRUGS})
    yield "it counts a drug that ran for under an hour", ("cardiovascular",), brief

    born = source.stays.merge(source.table("patients", "subject_id", "dob"), how="left")
    years = table.assign(age=(born["intime"].dt.year - born["dob"].dt.year).astype(float))
    yield "it takes age as a difference of calendar years", ("age",), years

    surgical = table.assign(admission_type=_by_first_service(source))
    yield "it goes by the first service, and only by *SURG", ("admission_type",), surgical


def circumstances(chart: Chart, table: pd.DataFrame, source: Source) -> Iterator[Circumstance]:
    yield AFTER_THE_STAY, ("heart_rate", "systolic_bp", *_TESTS), table["hours_observed"] < 24

    rows = source.chart
    cuff = rows[rows["itemid"].isin([455, 220179])]
    lower = pd.to_numeric(cuff["value"]) < table["systolic_bp_min"].to_numpy()[cuff["stay"]]
    yield (
        "it keeps a cuff pressure beside an arterial one",
        ("systolic_bp",),
        source.has(cuff[lower]),
    )

    tests = source.first_day("labevents", "subject_id", hours_before=6)
    arterial = tests.loc[tests["value"] == "ART", ["stay", "hours"]].assign(arterial=True)
    gases = tests[tests["itemid"] == 50821].merge(arterial, how="left")
    masked = rows["value"].str.contains("bipap|cpap mask", case=False) | rows["itemid"].isin(
        [64, 68, 225949, 227577, 227579]
    )
    yield "we count ventilation by mask from more items", _GASES, source.has(rows[masked])
    unlabelled = source.has(gases[gases["arterial"].isna()])
    yield "it takes some gases for arterial that are not labelled so", _GASES, unlabelled
    yield "it times the start and end of ventilation otherwise", _GASES, _at_an_edge(chart, table)

    output = source.first_day("outputevents", "icustay_id")
    drained = source.has(output[output["itemid"].isin([41184, 44676])])
    yield "it leaves out a nephrostomy that is charted as a drain", ("renal",), drained

    pumps = source.table("inputevents_mv", "icustay_id", "itemid", "starttime", "rate")
    pumps = pumps.merge(source.stays)
    excess = pumps["rate"] / pumps["itemid"].map({221906: 0.1, 221662: 5})
    first_day = pumps["starttime"] <= pumps["intime"] + pd.Timedelta(days=1)
    dust = source.has(pumps[first_day & excess.between(1, 1.01, "right")])
    yield "it keeps the pump's rounding, as 5.001 for a dose of 5", ("cardiovascular",), dust

    yield "it fills in a part of the GCS, and we do not", _COMA, source.has(_partial_gcs(source))


def _at_an_edge(chart: Chart, table: pd.DataFrame) -> pd.Series:
    """Whether the worst ventilated gas was drawn within three hours of starting or stopping."""
    ratio, ventilated = chart.series("pao2_fio2"), chart.spans("ventilated")
    worst = ratio.where(ratio.value == table["pao2_fio2_supported"].to_numpy()[ratio.stay])
    off = [ventilated.at(Points(worst.stay, worst.hours + shift)) == 0 for shift in (-3, 3)]
    return pd.Series(table.index.isin(worst.stay[np.any(off, axis=0)]))


def _with_a_tube(source: Source) -> pd.MultiIndex:
    rows = source.chart[source.chart["value"].isin(["1.0 ET/Trach", "No Response-ETT"])]
    return pd.MultiIndex.from_arrays([rows["stay"], rows["hours"].round(4)])


def _partial_gcs(source: Source) -> pd.DataFrame:
    parts = source.chart[source.chart["itemid"].isin([184, 454, 723, 220739, 223900, 223901])]
    counts = parts.dropna(subset="value").groupby(["stay", "hours"], as_index=False).size()
    return counts[counts["size"] < 3]


def _by_first_service(source: Source) -> np.ndarray:
    services = source.table("services", "hadm_id", "transfertime", "curr_service")
    first = services.sort_values("transfertime").drop_duplicates("hadm_id")
    admissions = source.table("admissions", "hadm_id", "admission_type")
    stays = source.stays.merge(first, how="left").merge(admissions, how="left")
    planned = np.where(stays["admission_type"] == "ELECTIVE", "scheduled", "unscheduled")
    return np.where(stays["curr_service"].str.contains("SURG"), planned + "_surgical", "medical")
