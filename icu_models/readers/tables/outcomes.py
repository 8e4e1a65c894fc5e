"""Outcomes from a table of their own, added to records of any kind."""

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.sheet import Sheet
from icu_models.readers.tables.account import account
from icu_models.readers.tables.roster import Roster
from icu_models.readers.tables.stays import one_value
from icu_models.readers.tables.table import understand
from icu_models.readers.tables.values import leave_out_bad_rows, read_cells
from icu_models.variables.records import Records


def add_outcomes(records: Records, sheets: list[Sheet], mapping: Mapping) -> int:
    """Fill in `died` where the records lack it. Returns the number of stays that were found."""
    stays, report = records.stays, records.report
    tables = [understand(sheet, mapping) for sheet in sheets]
    tables = [t for t in tables if "died" in t.names and t.keys.keys() & {"patient_id", "stay_id"}]
    if not tables:
        raise Refusal("The outcomes need two columns, patient_id and died. Name them so.")
    roster = _roster(
        stays, {text for t in tables if (ids := t.key("patient_id")) for text in ids.texts}
    )
    for table in tables:
        table.fields = [field for field in table.fields if field.name == "died"]
        table.times = {name: t for name, t in table.times.items() if name == "admitted_at"}
        read_cells([table], mapping, report.notes)
        roster.place(table, may_add=False)
        for field in table.fields:
            field.values[table.stay[field.rows] < 0] = np.nan  # other patients' outcomes
        leave_out_bad_rows(table, roster)
    given = one_value([(table, field) for table in tables for field in table.fields], roster)
    given[list(roster.problems)] = np.nan
    own = stays["died"].to_numpy(dtype=float) if "died" in stays else np.full(len(stays), np.nan)
    stays["died"] = np.where(np.isnan(own), given, own)
    counts = {
        "have no outcome": int(stays["died"].isna().sum()) - len(roster.problems),
        "match outcomes that disagree, or several rows; add a stay_id": len(roster.problems),
        "share one outcome with another stay of that patient": sum(len(t.shared) for t in tables),
        "have another outcome in the data itself, which was kept": (np.abs(own - given) > 0).sum(),
    }
    added = account(tables, [f"{n:,} of the stays {what}." for what, n in counts.items() if n > 0])
    report.notes += added.notes
    report.meanings |= added.meanings
    report.columns = pd.concat([report.columns, added.columns], ignore_index=True)
    if len(added.discards):
        report.discards = pd.concat([report.discards, added.discards], ignore_index=True)
    return int((~np.isnan(given)).sum()) + len(roster.problems)


def _roster(stays: pd.DataFrame, listed: set[str]) -> Roster:
    patients = stays["patient_id"]
    if "record_number" in stays:  # a PhysioNet record keeps its number when its file is renamed
        numbers = stays["record_number"].astype("Int64").astype("str")
        patients = patients.mask(~patients.isin(listed) & numbers.isin(listed), numbers)
    blank = pd.Series(None, index=stays.index, dtype="str")
    stay_ids = stays.get("stay_id", blank).astype("str").fillna("")
    admitted = pd.to_datetime(stays.get("admitted_at", blank)) - pd.Timestamp(0)
    seconds = [None if each != each else each for each in admitted.dt.total_seconds().tolist()]
    return Roster(patients.tolist(), list(zip(stay_ids, seconds, strict=True)))
