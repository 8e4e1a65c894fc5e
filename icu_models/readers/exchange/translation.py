"""An export's stays and entries, handed to the reader as the sheets of a few stays at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from icu_models.readers.exchange.recognise import Needed
from icu_models.readers.exchange.stays import HOUR, Stays
from icu_models.readers.labels import label_of
from icu_models.readers.sheets.cells import Cells
from icu_models.readers.sheets.formats import frame_sheet
from icu_models.readers.sheets.sheet import Sheet
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import Kind

ENTRIES_PER_BATCH = 1_500_000
WEIGHT_HOURS = 30 * 24
OUTCOME = "hospital discharge status"  # reports name it as the source of the outcome
IDS = ["patient_id", "stay_id"]


class Translation:
    def __init__(self, stays: Stays) -> None:
        self.stays = stays
        self.notes: list[str] = []
        self._tables: list[tuple[Sheet, pd.DataFrame]] = []
        self._count(stays.name, "ICU stays with no time of admission", stays.undated)

    def add(self, source: Sheet, entries: pd.DataFrame) -> pd.DataFrame:
        """`entries` are indexed by their rows in `source`.

        They have `owner`, `start` and perhaps `end`, in seconds, and the columns of a long table.
        They come back with their `stay`, which is -1 for none.
        """
        entries = _with_earlier_weights(entries, self.stays)
        start = entries["start"].to_numpy(float)
        end = entries["end"].to_numpy(float) if "end" in entries else None
        stay, start = self.stays.find(entries["owner"], start, end)
        zero = self.stays.frame["start"].to_numpy()[stay]
        columns = {h: entries[h].array for h in entries if h not in ("owner", "start", "end")}
        untimed = np.isnan(start).sum()
        start -= zero  # in place, since there may be many millions
        start /= HOUR
        columns |= {"stay": stay, "time (h)": start}
        if end is not None:
            columns["end_time (h)"] = (end - zero) / HOUR
        placed = pd.DataFrame(columns, entries.index, copy=False)
        self._count(source.name, "entries with no time of day", untimed)
        self._count(source.name, "entries in no ICU stay", (stay < 0).sum() - untimed)
        self._tables.append((replace(source, columns={}, notes=()), placed))
        return placed

    def none_at_first(self, source: Sheet, owners: Iterable[str], treatments: list[str]) -> None:
        """Silence means no treatment, for those whose record would show it."""
        shown = set(owners)
        stay = np.flatnonzero([owner in shown for owner in self.stays.frame["owner"].tolist()])
        units = [f"{one} ({VARIABLES[one].unit})".removesuffix(" ()") for one in treatments]
        nothing = dict.fromkeys(["time (h)", "end_time (h)", *units], 0.0)
        self._tables.append(
            (Sheet(source.name, {}, source.rows), pd.DataFrame({"stay": stay, **nothing}))
        )

    def keep_only(self, needed: Needed) -> None:
        """Forget the measurements and volumes that the work in hand has no use for."""
        for place, (source, table) in enumerate(self._tables):
            if "variable" not in table or "end_time (h)" in table:
                continue
            names = table["variable"].astype("category").cat
            labels = [label_of(name, self.stays.mapping) for name in names.categories]
            of_a_moment = np.array([one.kind in (Kind.MEASUREMENT, Kind.VOLUME) for one in labels])
            variable = pd.factorize(np.array([f"{one.name} {one.variant}" for one in labels]))[0]
            stay, codes = table["stay"].to_numpy(), names.codes.to_numpy()
            judged = (stay >= 0) & of_a_moment.astype(bool)[codes]
            hours = np.where(judged, table["time (h)"].to_numpy(), np.nan)
            kept = ~judged | needed(stay, hours, variable.astype(codes.dtype)[codes])
            self._tables[place] = (source, table[kept])

    def batches(self, *, whole: bool) -> Iterator[Iterator[Sheet]]:
        count = len(self.stays.frame)
        entries = sum(np.bincount(t["stay"] + 1, minlength=count + 1) for _, t in self._tables)
        before = np.cumsum(np.broadcast_to(entries, count + 1)[1:]) // ENTRIES_PER_BATCH
        starts = np.flatnonzero(np.diff(before) * (not whole)) + 1
        return (self._sheets(*stays) for stays in pairwise([0, *starts, count]))

    @cached_property
    def _facts(self) -> pd.DataFrame:
        """Every batch has each column that any stay fills, since results share one header."""
        stays = self.stays.frame.drop(columns=["owner", "hospital_stay", "start", "end"])
        stays[OUTCOME] = stays.pop("died").replace({"yes": "died", "no": "survived"})
        return stays.loc[:, (stays != "").any()]

    def _sheets(self, first: int, stop: int) -> Iterator[Sheet]:
        sheet = frame_sheet(f"{self.stays.name} stays", self._facts[first:stop])
        yield replace(sheet, rows=sheet.rows + first, notes=tuple(self.notes))
        for source, table in self._tables:
            stay = table["stay"].to_numpy()
            places = np.flatnonzero((stay >= first) & (stay < stop))
            is_a_run = len(places) and places[-1] - places[0] < len(places)
            rows = table.iloc[slice(places[0], places[-1] + 1) if is_a_run else places]
            stay = rows.pop("stay").to_numpy() - first
            columns = {str(header): Cells.from_arrow(pa.array(rows[header])) for header in rows}
            columns = {header: cells for header, cells in columns.items() if cells.filled.any()}
            columns |= {header: sheet.columns[header].take(stay) for header in IDS}
            if len(rows):
                yield replace(source, columns=columns, rows=rows.index.to_numpy())

    def _count(self, name: str, what: str, count: int) -> None:
        if count:
            self.notes.append(f"{name}: left out {what}: {count:,}.")


def _with_earlier_weights(entries: pd.DataFrame, stays: Stays) -> pd.DataFrame:
    """A stay with no weight of its own takes the last before it: doses and urine need one."""
    names = entries["variable"].unique() if "variable" in entries else []
    if not (names := [name for name in names if label_of(name, stays.mapping).name == "weight"]):
        return entries
    weights = entries[entries["variable"].isin(names) & entries["start"].notna()]
    weights = weights[weights["status"] == ""] if "status" in weights else weights
    weighed, _ = stays.find(weights["owner"], weights["start"].to_numpy(float), None)
    earlier = pd.merge_asof(
        stays.frame[["owner", "start"]].drop(weighed[weighed >= 0]).sort_values("start"),
        weights.astype({"owner": "str"}).reset_index(names="row").sort_values("start"),
        on="start",
        by="owner",
        tolerance=WEIGHT_HOURS * HOUR,
    ).dropna(subset="row")
    if earlier.empty:
        return entries
    earlier = earlier.astype({"row": int}).set_index("row").astype(entries.dtypes)
    return pd.concat([entries, earlier.assign(end=np.nan) if "end" in entries else earlier])
