"""The PhysioNet/CinC Challenge 2019 (Reyna et al.): hourly rows from two hospital systems."""

from collections import defaultdict

import numpy as np
import pandas as pd

from icu_models.readers import limits
from icu_models.readers.files import Member
from icu_models.readers.sources.joined import Ledger, header_and_body
from icu_models.variables.records import Timelines

LABEL = "challenge-2019"

# All are in the dictionary's default units. Lactate and magnesium are too, though they are
# documented as mg/dL and mmol/dL: their medians are 1.8 and 2.0.
COLUMNS = {
    "HR": "heart_rate",
    "O2Sat": "spo2",
    "Temp": "temperature",
    "SBP": "systolic_bp",
    "MAP": "mean_arterial_pressure",
    "DBP": "diastolic_bp",
    "Resp": "respiratory_rate",
    "BaseExcess": "base_excess",
    "HCO3": "bicarbonate",
    "FiO2": "fio2",
    "pH": "ph",
    "PaCO2": "paco2",
    "SaO2": "sao2",
    "AST": "ast",
    "BUN": "bun",
    "Alkalinephos": "alkaline_phosphatase",
    "Calcium": "calcium",
    "Chloride": "chloride",
    "Creatinine": "creatinine",
    "Glucose": "glucose",
    "Lactate": "lactate",
    "Magnesium": "magnesium",
    "Phosphate": "phosphate",
    "Potassium": "potassium",
    "Bilirubin_total": "bilirubin",
    "TroponinI": "troponin_i",
    "Hct": "hematocrit",
    "Hgb": "hemoglobin",
    "PTT": "ptt",
    "WBC": "wbc",
    "Fibrinogen": "fibrinogen",
    "Platelets": "platelets",
}
DESCRIPTORS = {"Age": "age", "Gender": "sex", "Unit1": "icu_type", "SepsisLabel": "infection"}
# Ionised calcium, in mmol/L or mg/dL, shares the column. Total calcium is hardly ever this low.
LOWEST_TOTAL_CALCIUM = 5.8
# Hospital B writes 100 for any age from 90.
OLDEST = 90
FIRST_OF_HOSPITAL_B = 100_001

NOTES = [
    "A 2019 stay counts as infected throughout when its SepsisLabel is ever 1. That is hindsight: "
    "it sets the stage, and never the score."
]


def read(members: list[Member]) -> Timelines:
    """One stay per .psv file."""
    ledger = Ledger(members, LABEL)
    table = _rows(ledger)
    places = table[["stay", "row", "hours"]]
    described = dict.fromkeys(DESCRIPTORS, places[:0].assign(value=np.nan))
    for column in table.columns.drop([*places, "ICULOS"]):
        name = (COLUMNS | DESCRIPTORS).get(column)
        if name is None:
            ledger.unused(column)
            continue
        cells = ledger.numbers(places.assign(value=table[column]), column)
        cells = ledger.possible(_in_one_unit(ledger, cells, column), column, name)
        if column in DESCRIPTORS:
            described[column] = cells
        else:
            ledger.observe(name, cells)
    stays = _stays(ledger, places, described)
    label = described["SepsisLabel"]
    infected = (label["value"] == 1).groupby(label["stay"]).max().astype(float)
    infection = pd.DataFrame({"hours": stays["first_hour"], "value": infected})
    ledger.observe("infection", infection.rename_axis("stay").reset_index())
    return ledger.timelines(stays, NOTES)


def _rows(ledger: Ledger) -> pd.DataFrame:
    layouts: dict[bytes, dict[int, bytes]] = defaultdict(dict)
    for stay, member in enumerate(ledger.members):
        header, body = header_and_body(member)
        layouts[header][stay] = body
    tables = [
        ledger.parse(bodies, header.decode("utf-8-sig", "replace").strip().split("|"), "|")
        for header, bodies in layouts.items()
    ]
    table = pd.concat([t.loc[:, ~t.columns.duplicated("last")] for t in tables], ignore_index=True)
    clock = table["ICULOS"]
    table["hours"] = pd.to_numeric(clock, errors="coerce").astype(float)
    timed = table["hours"].between(0, limits.MAX_STAY_HOURS)
    ledger.discard(table[~timed].assign(value=clock[~timed]), "ICULOS", "no usable time")
    return table if timed.all() else table[timed]


def _in_one_unit(ledger: Ledger, cells: pd.DataFrame, column: str) -> pd.DataFrame:
    value = cells["value"]
    if column == "Calcium":
        return ledger.without(cells, value < LOWEST_TOTAL_CALCIUM, column, "ionised, not total")
    if column == "FiO2":
        return cells.assign(value=value.mask(value.between(21, 100), value / 100))
    return cells


def _stays(
    ledger: Ledger, places: pd.DataFrame, described: dict[str, pd.DataFrame]
) -> pd.DataFrame:
    stays = ledger.stays()
    number = stays["patient_id"].str.extract(r"^p(\d{6})$", expand=False).astype(float)
    hours = places.groupby("stay")["hours"]
    edges = [0, FIRST_OF_HOSPITAL_B - 1, np.inf]
    stays = stays.assign(
        person=LABEL + " " + stays["patient_id"],
        record_number=number,
        hospital=pd.cut(number, edges, labels=["A", "B"]).astype("str"),
        age=ledger.per_stay(described["Age"]).clip(upper=OLDEST),
        sex=ledger.per_stay(described["Gender"]).map({0: "female", 1: "male"}).astype("str"),
        icu_type=ledger.per_stay(described["Unit1"]).map({0: "surgical", 1: "medical"}),
        first_hour=hours.min(),
        last_hour=hours.max(),
    )
    stays.loc[stays["first_hour"].isna(), "problem"] = "no row has an hour in ICULOS"
    return stays.astype({"icu_type": "str"})
