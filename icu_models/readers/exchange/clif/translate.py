"""CLIF's tables as a table of stays, and a long table for each of the others."""

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.progress import track
from icu_models.readers.exchange.clif import codes
from icu_models.readers.exchange.clif.entries import TRANSLATORS, Tables
from icu_models.readers.exchange.clif.table import ClifTable
from icu_models.readers.exchange.stays import ELSEWHERE, EXCURSION, IN_ICU, Stays
from icu_models.readers.exchange.translation import Translation
from icu_models.readers.files import Member
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.formats import frame_sheet
from icu_models.variables.spelling import fold

# What a patient did not have, where a table is given and does not say so.
SHOWN_BY = {
    "medication_admin_continuous": ["norepinephrine", "sedated"],
    "respiratory_support": ["ventilated"],
    "crrt_therapy": ["renal_replacement"],
}


def translate_clif(files: list[Member], mapping: Mapping) -> Translation:
    named = _by_table(files)
    if "adt" not in named:
        raise Refusal("CLIF's table clif_adt is lacking. It says when each patient was in the ICU.")
    about: Tables = {
        n: ClifTable.read(named[n])
        for n in ("adt", "hospitalization", "patient", "input")
        if n in named
    }
    stays = Stays("CLIF", frame_sheet(named["adt"].name, _icu_periods(about)), mapping)
    translation = Translation(stays)
    for name in track([name for name in TRANSLATORS if name in named], "Reading CLIF"):
        table = about.get(name) or ClifTable.read(named[name])
        if len(table.sheet):
            translation.add(table.sheet, TRANSLATORS[name](table, stays, about))
        if name in SHOWN_BY:
            translation.none_at_first(table.sheet, stays.frame["owner"], SHOWN_BY[name])
    if unread := [file.filename for n, file in named.items() if n not in {*about, *TRANSLATORS}]:
        translation.notes.append(f"Files not used: {', '.join(unread)}.")
    return translation


def _by_table(files: list[Member]) -> dict[str, Member]:
    """A table that is kept in two formats is read once."""
    named = {file.stem.lower().removeprefix("clif_"): file for file in files}
    if len({file.name.rpartition("/")[0] for file in files if file.stem.lower() == "clif_adt"}) > 1:
        raise Refusal("There are several sets of CLIF tables. Give one folder at a time.")
    return named


def _icu_periods(tables: Tables) -> pd.DataFrame:
    adt = tables["adt"]
    adt.require("hospitalization_id", "in_dttm", "out_dttm", "location_category")
    owner = adt.text("hospitalization_id")
    periods = pd.DataFrame({"owner": owner, "hospital_stay": owner, "stay_id": owner}).assign(
        admitted_at=adt.text("in_dttm"),
        discharged_at=adt.text("out_dttm"),
        icu_type=adt.text("location_type"),
        hospital=adt.text("hospital_id"),
    )
    place = adt.category("location_category")
    away = np.where(place.isin(codes.EXCURSIONS), EXCURSION, ELSEWHERE)
    periods["place"] = np.where(place == "icu", IN_ICU, away)
    periods = periods[owner.isin(owner[place == "icu"])].astype("str")
    if periods.empty:
        raise Refusal(f"{adt.sheet.name} has no row whose location_category is icu.")
    return _with_patients(periods, tables)


def _with_patients(periods: pd.DataFrame, tables: Tables) -> pd.DataFrame:
    def looked_up(name: str, key: str, keys: pd.Series, header: str) -> pd.Series:
        if name not in tables:
            return pd.Series("", keys.index, "str")
        tables[name].require(key)
        known = dict(zip(tables[name].text(key), tables[name].text(header), strict=True))
        return keys.map(known).astype("str").fillna("")

    stay = ("hospitalization", "hospitalization_id", periods["owner"])
    person = ("patient", "patient_id", looked_up(*stay, "patient_id"))
    died, age = (
        looked_up(*stay, "discharge_category").map(_died),
        looked_up(*stay, "age_at_admission"),
    )
    return periods.assign(
        patient_id=person[2].mask(person[2] == "", periods["owner"]),
        age=age,
        date_of_birth=looked_up(*person, "birth_date").where(age == "", ""),
        sex=looked_up(*person, "sex_category"),
        died=died,
        died_at=looked_up(*person, "death_dttm").where(died == "yes", ""),
    )


def _died(discharge: str) -> str:
    """Any word that is not CLIF's is left for the reader to ask about."""
    word = fold(discharge)
    meanings = {"expired": "yes", **dict.fromkeys(codes.LEFT_ALIVE, "no")}
    return "" if word in codes.NO_OUTCOME else meanings.get(word, discharge)
