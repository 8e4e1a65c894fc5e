"""The stretch of time that an entry of a timeline speaks for."""

import numpy as np
import pandas as pd

from icu_models.readers.fields.field import Field
from icu_models.readers.tables.table import Table

DAY_HOURS = 24


def volume_hours(
    table: Table, field: Field, hours: np.ndarray, ends: np.ndarray | None
) -> np.ndarray:
    """For each cell, the hours up to its own end, or else since the previous entry.

    A stay's first urine was collected since admission; any other first entry gets one hour.
    """
    covered = hours - _neighbour(table, field, hours, 1)["hours"].to_numpy()
    since_admission = (field.name == "urine_output") & (hours > 0) & (hours <= DAY_HOURS)
    covered = np.where(np.isnan(covered), np.where(since_admission, hours, 1), covered)
    return covered if ends is None else np.where(ends > hours, ends - hours, covered)


def follows_lost_entry(table: Table, field: Field, hours: np.ndarray) -> np.ndarray:
    return _neighbour(table, field, hours, 1)["lost"].eq(True).to_numpy()


def next_lost_entry(table: Table, field: Field, hours: np.ndarray) -> np.ndarray:
    """For each cell, the time of the following entry if that was left out, and otherwise NaN."""
    following = _neighbour(table, field, hours, -1)
    return following["hours"].where(following["lost"].eq(True)).to_numpy()


def _neighbour(table: Table, field: Field, hours: np.ndarray, back: int) -> pd.DataFrame:
    """The `hours` of an adjacent entry in each cell's stay, and whether its value was `lost`."""
    cells = pd.DataFrame({"stay": table.stay[field.rows], "hours": hours, "lost": field.lost})
    place = ["stay", "hours"]
    entries = cells[field.present | field.lost].groupby(place)["lost"].all().reset_index("hours")
    adjacent = entries.groupby("stay").shift(back).set_index(entries["hours"], append=True)
    return adjacent.reindex(pd.MultiIndex.from_frame(cells[place]))
