"""The demo's own rows, read apart from the product's reader, to trace a difference to its cause."""

from functools import cached_property
from pathlib import Path

import pandas as pd

from icu_models.readers.files import members


class Source:
    def __init__(self, demo: Path, ids: pd.Series) -> None:
        self._files = {member.stem.lower(): member.path for member in members([demo])}
        self._ids = ids.astype(int)

    def table(self, name: str, *columns: str) -> pd.DataFrame:
        rows = pd.read_csv(
            self._files[name], usecols=lambda column: column.lower() in columns, low_memory=False
        ).rename(columns=str.lower)
        return rows.astype({c: "M8[s]" for c in rows if c.endswith("time") or c == "dob"})

    @cached_property
    def stays(self) -> pd.DataFrame:
        """Row for row with the product's stays, with `stay` as the row's number."""
        stays = self.table("icustays", "icustay_id", "subject_id", "hadm_id", "intime")
        return stays.set_index("icustay_id").loc[self._ids].reset_index().reset_index(names="stay")

    def first_day(self, name: str, key: str, hours_before: float = 0) -> pd.DataFrame:
        """A table's entries of the first day, with `stay` and `hours`."""
        rows = self.table(name, key, "itemid", "charttime", "value").merge(self.stays)
        rows["hours"] = (rows["charttime"] - rows["intime"]).dt.total_seconds() / 3600
        return rows[rows["hours"].between(-hours_before, 24)]

    @cached_property
    def chart(self) -> pd.DataFrame:
        return self.first_day("chartevents", "icustay_id")

    def has(self, rows: pd.DataFrame) -> pd.Series:
        return self.stays["stay"].isin(rows["stay"])
