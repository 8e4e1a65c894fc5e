"""Rows of admission tables that are one stay, as overlapping exports leave them."""

import numpy as np
import pandas as pd

from icu_models.readers.fields.times import Scale
from icu_models.readers.tables.table import Table
from icu_models.variables.spelling import fold

ENOUGH_VALUES = 4  # for two rows with no more than a patient in common to be the same
ENOUGH_PATIENTS = 3  # with equal rows, for fewer values to do


def stay_numbers(tables: list[Table]) -> np.ndarray:
    """For the rows of all the tables, one after another, their stay in order of appearance."""
    count = sum(len(table.sheet) for table in tables)
    if len(tables) == 1 and tables[0].stay_count == count:
        return np.arange(count)
    rows = pd.concat(map(_identities, tables), ignore_index=True)
    count_of_values = rows.pop("count")
    doubled = rows["patient_id"][rows.duplicated() & (count_of_values > 1)].nunique()
    enough = 2 if doubled >= ENOUGH_PATIENTS else ENOUGH_VALUES
    is_alone = (rows["patient_id"] + rows["stay_id"] == "") | (count_of_values < enough)
    rows["alone"] = np.where(is_alone, np.arange(count), -1)
    return rows.groupby(list(rows), sort=False, dropna=False).ngroup().to_numpy()


def _identities(table: Table) -> pd.DataFrame:
    """`values` is their hash, or 0 where the rest names one stay. `count` is their number."""
    ids = {role: table.key(role) for role in ("patient_id", "stay_id")}
    rows = pd.DataFrame(
        {role: "" if cells is None else cells.per_row() for role, cells in ids.items()},
        index=pd.RangeIndex(len(table.sheet)),
    )
    admission = table.times.get("admitted_at")
    rows["admitted"] = admission.seconds if admission else np.nan
    has_id, has_date = rows["stay_id"] != "", rows["admitted"].notna()
    # A hospital encounter, like a day, can hold two ICU stays.
    names_a_stay = has_id & ("stay" in fold(table.keys.get("stay_id", "")))
    if admission and admission.scale is Scale.MOMENT:
        names_a_stay |= has_date
    # A later export may have learnt the outcome.
    fields = sorted((f for f in table.fields if f.name != "died"), key=lambda f: f.label.target)
    values = pd.DataFrame({i: f.per_row() for i, f in enumerate(fields)}, index=rows.index)
    digest = pd.util.hash_pandas_object(values.assign(row=0), index=False).to_numpy()
    rows["values"] = np.where(names_a_stay, 0, digest)
    count = np.where(has_id | has_date, ENOUGH_VALUES, values.notna().sum(axis=1))
    return rows.assign(count=np.where(table.sheet.faulty, 0, count))
