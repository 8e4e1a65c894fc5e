"""The PhysioNet/CinC Challenge 2012 (Silva et al.): the first 48 hours of MIMIC-II stays."""

import numpy as np
import pandas as pd

from icu_models.readers import limits
from icu_models.readers.files import Member
from icu_models.readers.sources.joined import Ledger, header_and_body
from icu_models.variables.records import Timelines

LABEL = "challenge-2012"
MISSING = -1

# All are in the dictionary's default units. Mg is too: it is documented as mmol/L, but its median
# of 2.0 is mg/dL.
PARAMETERS = {
    "HR": "heart_rate",
    "RespRate": "respiratory_rate",
    "SysABP": "systolic_bp",
    "DiasABP": "diastolic_bp",
    "MAP": "mean_arterial_pressure",
    "NISysABP": "systolic_bp",
    "NIDiasABP": "diastolic_bp",
    "NIMAP": "mean_arterial_pressure",
    "Temp": "temperature",
    "GCS": "gcs",
    "PaO2": "pao2",
    "PaCO2": "paco2",
    "FiO2": "fio2",
    "pH": "ph",
    "SaO2": "sao2",
    "Lactate": "lactate",
    "BUN": "bun",
    "Creatinine": "creatinine",
    "Bilirubin": "bilirubin",
    "Na": "sodium",
    "K": "potassium",
    "HCO3": "bicarbonate",
    "Glucose": "glucose",
    "Mg": "magnesium",
    "Albumin": "albumin",
    "AST": "ast",
    "ALT": "alt",
    "ALP": "alkaline_phosphatase",
    "TroponinI": "troponin_i",
    "TroponinT": "troponin_t",
    "WBC": "wbc",
    "Platelets": "platelets",
    "HCT": "hematocrit",
    "Urine": "urine_output",
    "MechVent": "ventilated",
}
DESCRIPTORS = {
    "RecordID": "stay_id",
    "Age": "age",
    "Gender": "sex",
    "ICUType": "icu_type",
    "Weight": "weight",
}
PRESSURES = ("systolic_bp", "diastolic_bp", "mean_arterial_pressure")
ICU_TYPES = {1: "coronary care", 2: "cardiac surgery", 3: "medical", 4: "surgical"}
ADMISSION_TYPES = {1: "medical", 2: "scheduled_surgical", 3: "medical", 4: "unscheduled_surgical"}
# Record numbers run on from one set to the next.
SET_EDGES = (132538, 142673, 152864, 163037)
# MechVent is charted only while ventilated; 97% of its entries follow the last within this time.
VENTILATION_HOURS = 6.0

NOTES = [
    "The 2012 records have no admission type. Cardiac surgery units count as scheduled surgery, "
    "surgical units as unscheduled surgery, and the others as medical.",
    f"Each MechVent entry counts as {VENTILATION_HOURS:.0f} hours of ventilation.",
]


def read(members: list[Member]) -> Timelines:
    """One stay per record file."""
    ledger = Ledger(members, LABEL)
    described = dict.fromkeys(DESCRIPTORS, pd.Series(np.nan, index=range(len(members))))
    for parameter, cells in _entries(ledger).groupby("parameter", sort=False):
        name = (PARAMETERS | DESCRIPTORS).get(parameter)
        if name is None:
            ledger.unused(parameter)
            continue
        cells = ledger.numbers(cells[["stay", "row", "hours", "value"]], parameter)
        cells = cells[cells["value"] != MISSING]
        if parameter in DESCRIPTORS:
            # Later weights are not known at admission.
            cells = ledger.possible(cells[cells["hours"] == 0], parameter, name)
            described[parameter] = ledger.per_stay(cells)
        else:
            ledger.observe(name, _shaped(ledger.possible(cells, parameter, name), parameter))
    ledger.observe("ventilated", _unventilated_at_first(ledger))
    return ledger.timelines(_stays(ledger, described), NOTES)


def add_outcomes(stays: pd.DataFrame, members: list[Member]) -> None:
    """Fill `died` from Outcomes files, by the number inside each record."""
    if not members:
        return
    ledger = Ledger(members, LABEL)
    bodies = {place: header_and_body(member)[1] for place, member in enumerate(members)}
    table = ledger.parse(bodies, ["record", "saps", "sofa", "days", "survival", "died"], ",")
    table = table[["record", "died"]].apply(pd.to_numeric, errors="coerce").dropna()
    died = table[table["died"].isin([0, 1])].groupby("record")["died"].max()
    ours = stays["source"] == LABEL
    stays.loc[ours, "died"] = stays.loc[ours, "record_number"].map(died).astype(float)


def _entries(ledger: Ledger) -> pd.DataFrame:
    # With its colon made a comma, a time is two numbers.
    bodies = {
        stay: header_and_body(member)[1].replace(b":", b",")
        for stay, member in enumerate(ledger.members)
    }
    table = ledger.parse(bodies, ["hour", "minute", "parameter", "value"], ",")
    table = table[table["value"].notna()]
    clock = table[["hour", "minute"]].apply(pd.to_numeric, errors="coerce")
    table["hours"] = clock["hour"] + clock["minute"] / 60
    untimed = ~table["hours"].between(0, limits.MAX_STAY_HOURS)
    table = ledger.without(table, untimed, "Time", "no usable time")
    return ledger.without(table, table["parameter"].isna(), "Parameter", "no parameter is named")


def _shaped(cells: pd.DataFrame, parameter: str) -> pd.DataFrame:
    if PARAMETERS[parameter] in PRESSURES:
        return cells.assign(cuff=parameter.startswith("NI"), checked=True)
    if parameter in ("HR", "RespRate", "Temp"):
        return cells.assign(checked=True)
    if parameter == "Urine":
        # Equal entries of one time are from two tubes.
        return cells.assign(origin=np.arange(1, len(cells) + 1))
    if parameter == "MechVent":
        on = cells[cells["value"] == 1]
        return on.assign(holds=VENTILATION_HOURS)
    return cells


def _unventilated_at_first(ledger: Ledger) -> pd.DataFrame:
    stays = np.arange(len(ledger.members))
    for entries in ledger.observations.get("ventilated", []):
        stays = np.setdiff1d(stays, entries["stay"][entries["hours"] == 0])
    return pd.DataFrame({"stay": stays, "hours": 0.0, "value": 0.0})


def _stays(ledger: Ledger, described: dict[str, pd.Series]) -> pd.DataFrame:
    stays = ledger.stays()
    number = described["RecordID"]
    return stays.assign(
        person=LABEL
        + " "
        + number.astype("str").str.removesuffix(".0").fillna(stays["patient_id"]),
        record_number=number,
        challenge_set=pd.cut(number, SET_EDGES, labels=list("ABC")).astype("str"),
        age=described["Age"],
        weight=described["Weight"],
        sex=described["Gender"].map({0: "female", 1: "male"}).astype("str"),
        icu_type=described["ICUType"].map(ICU_TYPES).astype("str"),
        admission_type=described["ICUType"].map(ADMISSION_TYPES).astype("str"),
    )
