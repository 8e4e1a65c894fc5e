"""Random charts score the same as a user's table and as a database."""

import numpy as np
import pandas as pd
import pytest

from icu_models.mortality.scoring import score_records
from icu_models.readers.read import read
from icu_models.readers.sources import eicu, mimic_iv
from icu_models.sepsis.trajectory import follow

STAYS, HOURS = 25, 40
ADMITTED = pd.Timestamp("2150-03-01 07:00")
COLUMNS = ["stay", "minute", "variable", "value", "until", "source"]
# By a user's name for it: the range of values, MIMIC's item, and eICU's name.
READINGS = {
    "HR": (30, 170, 220045, "heartrate"),
    "RR": (5, 40, 220210, "respiration"),
    "ABP systolic": (60, 210, 220050, "systemicsystolic"),
    "ABP diastolic": (30, 55, 220051, "systemicdiastolic"),
    "NIBP systolic": (60, 210, 220179, "noninvasivesystolic"),
    "NIBP mean": (40, 59, 220181, "noninvasivemean"),
}
TESTS = {"platelets": (10, 300, 51265, "platelets x 1000"), "sodium": (120, 160, 50983, "sodium")}
# The unit, the usual rate, and MIMIC's item.
DRUGS = {
    "norepinephrine": ("mcg/kg/min", 0.03, 221906),
    "dopamine": ("mcg/min", 160, 221662),
    "vasopressin": ("units/min", 0.01, 222315),
}
TUBES = {"left nephrostomy": 226565, "right nephrostomy": 226564}


def random_charts(seed, *, with_ends):
    """MIMIC gives every infusion an end. eICU gives none, and has monitor feeds."""
    random, rows = np.random.default_rng(seed), []

    def minutes(count, step=30):
        return step * random.choice((HOURS + 2) * 60 // step, count, replace=False)

    for stay in range(STAYS):
        rows += [(stay, minute, "HR", 80) for minute in (0, HOURS * 60)]
        fed = not with_ends and stay % 3 == 0
        for name, (low, high, *_) in (READINGS | TESTS).items():
            times = range(5, HOURS * 60, 5) if fed and name in READINGS else minutes(25)
            times = set(times) - {0, HOURS * 60}
            rows += [(stay, minute, name, random.integers(low, high)) for minute in times]
        for name, (_, usual, _) in DRUGS.items():
            for minute in minutes(random.integers(0, 9), step=60):
                until = minute + random.choice([5, 60, 300]) if with_ends else np.nan
                rate = round(usual * random.integers(with_ends, 4), 2)
                rows.append((stay, minute, name, rate, until))
        for minute in minutes(random.integers(1, 20), step=60):
            rows += [(stay, minute, "urine", random.choice([20, 40]), np.nan, t) for t in TUBES]
        for minute in minutes(3):
            until = minute + 20 if with_ends else np.nan
            rows.append((stay, minute, "fluid_bolus", random.choice([100, 500]), until))
    return pd.DataFrame([dict(zip(COLUMNS, row, strict=False)) for row in rows])


def at(minutes):
    return ADMITTED + pd.to_timedelta(minutes, unit="min")


def as_users_table(rows):
    table = rows.assign(
        patient_id=rows["stay"] + 100,
        time=at(rows["minute"]),
        end_time=at(rows["until"]),
        unit=rows["variable"].map({name: unit for name, (unit, *_) in DRUGS.items()}),
    )
    stays = pd.DataFrame({"patient_id": np.arange(STAYS) + 100, "age": 60, "weight": 80})
    return [
        stays.assign(admitted_at=ADMITTED, discharged_at=at(HOURS * 60)),
        table.drop(columns=["stay", "minute", "until"]),
    ]


def of_kind(rows, kinds, place):
    chosen = rows[rows["variable"].isin(kinds)]
    return chosen.assign(code=chosen["variable"].map({k: v[place] for k, v in kinds.items()}))


def as_mimic(rows):
    def keyed(frame):
        return frame.assign(**dict.fromkeys(("stay_id", "subject_id", "hadm_id"), frame["stay"]))

    stays = keyed(pd.DataFrame({"stay": range(STAYS)}))
    rows = keyed(rows).assign(charttime=at(rows["minute"]), valuenum=rows["value"])
    timed = rows.assign(starttime=rows["charttime"], endtime=at(rows["until"]))
    drugs, urine = of_kind(timed, DRUGS, 2), rows[rows["variable"] == "urine"]
    given = [
        drugs.assign(
            itemid=drugs["code"], rate=drugs["value"], rateuom=of_kind(rows, DRUGS, 0).code
        ),
        timed[timed["variable"] == "fluid_bolus"]
        .rename(columns={"value": "amount"})
        .assign(itemid=225158, amountuom="ml", ordercategoryname="03-IV Fluid Bolus"),
    ]
    weights = stays.assign(charttime=ADMITTED, code=226512, valuenum=80)
    charted = pd.concat([of_kind(rows, READINGS, 2), weights])
    return {
        "icustays": stays.assign(intime=ADMITTED, outtime=at(HOURS * 60)),
        "admissions": stays,
        "patients": stays.assign(anchor_age=60, anchor_year=2150),
        "chartevents": charted.rename(columns={"code": "itemid"}),
        "labevents": of_kind(rows, TESTS, 2).rename(columns={"code": "itemid"}),
        "outputevents": urine.assign(itemid=urine["source"].map(TUBES)),
        "inputevents": pd.concat(given),
    }


def as_eicu(rows):
    offsets = ("observationoffset", "labresultoffset", "infusionoffset", "intakeoutputoffset")
    rows = rows.assign(patientunitstayid=rows["stay"], **dict.fromkeys(offsets, rows["minute"]))
    place = ["patientunitstayid", "observationoffset"]
    monitor = of_kind(rows, READINGS, 3).pivot_table("value", place, "code").reset_index()
    drugs, volumes = of_kind(rows, DRUGS, 0), rows[rows["variable"].isin(["urine", "fluid_bolus"])]
    paths = ("|Output (ml)|" + volumes["source"]).fillna("|Intake (ml)|Crystalloids (ml)|NS Bolus")
    stays = pd.DataFrame({"patientunitstayid": range(STAYS), "uniquepid": range(STAYS)})
    return {
        "patient": stays.assign(age=60, admissionweight=80, unitdischargeoffset=HOURS * 60),
        "vitalperiodic": monitor,
        "vitalaperiodic": monitor,
        "lab": of_kind(rows, TESTS, 3).rename(columns={"code": "labname", "value": "labresult"}),
        "infusiondrug": drugs.assign(
            drugname=drugs["variable"] + " (" + drugs["code"] + ")", drugrate=drugs["value"]
        ),
        "intakeoutput": volumes.assign(cellpath=paths, cellvaluenumeric=volumes["value"]),
    }


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("source", "written"), [(mimic_iv, as_mimic), (eicu, as_eicu)])
def test_a_chart_scores_the_same_from_any_source(tmp_path, write_database, source, written, seed):
    rows = random_charts(seed, with_ends=source is mimic_iv)
    own = read(as_users_table(rows))
    database = read(write_database(tmp_path, source.DATABASE.schema, written(rows)))

    def results(records):
        scored, trajectory = score_records(records), follow(records, assume_infection=True)
        day = scored.first_day[["urine_per_day", "no_stop", "push_only", "monitor_feed"]]
        first = pd.concat([day, *(score.points for score in scored.scores.values())], axis=1)
        hourly = trajectory.table[["hours", "stage", "sofa", "ldss", "fluid_bolus"]]
        doses = trajectory.chart.spans("norepinephrine_equivalent").at(trajectory.grid)
        return first, hourly.assign(dose=doses)

    for ours, theirs in zip(results(own), results(database), strict=True):
        pd.testing.assert_frame_equal(ours, theirs)
    assert ours["sofa"].nunique() > 5
