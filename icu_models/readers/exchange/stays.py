"""ICU stays from periods in a unit, and each entry placed in its stay by whose it is and when."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from icu_models.errors import Refusal
from icu_models.readers import limits
from icu_models.readers.fields.field import Field
from icu_models.readers.fields.times import Scale, read_times
from icu_models.readers.labels import Label
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.sheet import Sheet

HOUR = 3600
HOURS_BEFORE_ADMISSION = 24
# A move between beds or units is often charted as an end and, a little later, a start.
TRANSFER_HOURS = 1
IN_ICU, EXCURSION, ELSEWHERE = "icu", "excursion", "elsewhere"


class Stays:
    """The ICU stays of an export.

    `periods` has a row for each stretch in an ICU: its `owner` (what the entries name), the
    `hospital_stay` that it is part of, and the columns of an admission table. It may have others,
    told apart by `place`: an EXCURSION, such as a trip to theatre, joins the stretches on either
    side of it, and time ELSEWHERE ends one that was never closed.
    """

    def __init__(self, name: str, periods: Sheet, mapping: Mapping) -> None:
        self.name, self.mapping = name, mapping
        times = _moments(periods, ("admitted_at", "discharged_at"), mapping)
        self._usual_offset = pd.Series(times[0][1]).dropna().median()
        frame = pd.DataFrame({header: cells.per_row() for header, cells in periods.columns.items()})
        frame["start"], frame["end"] = (self.instants(*each) for each in times)
        frame["place"] = frame.get("place", IN_ICU)
        self.undated = int((frame["start"].isna() & (frame["place"] == IN_ICU)).sum())
        self.frame = _joined(frame.dropna(subset="start"))
        if self.frame.empty:
            raise Refusal(f"{name}: no ICU stay has a date and time of admission.")
        self._owners = pd.Index(self.frame["owner"].unique())

    def instants(self, seconds: np.ndarray, offset: np.ndarray | float) -> np.ndarray:
        """Seconds on the admissions' wall clock, on which a time without a zone is taken to be."""
        shift = np.nan_to_num(offset - self._usual_offset)
        return seconds - shift if shift.any() else seconds

    def instants_in(self, sheet: Sheet, *headers: str) -> list[np.ndarray]:
        return [self.instants(*times) for times in _moments(sheet, headers, self.mapping)]

    def find(
        self, whose: pd.Series, start: np.ndarray, end: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each entry's stay, or -1: the owner's first stay that has not ended, if it is near.

        With it comes the entry's start, which is no earlier than the day before admission.
        """
        named = whose.astype("category").cat
        known, codes = self._owners.get_indexer(named.categories), named.codes.to_numpy()
        stays, never = self.frame, 2.0**35
        owners = self._owners.get_indexer(stays["owner"])
        ends = stays["end"].fillna(stays["start"] + limits.MAX_STAY_HOURS * HOUR)
        left = ends.groupby(owners).cummax().to_numpy()
        # Most entries are in their owner's first stay. Only the others are searched for.
        first = np.where(known < 0, -1, np.searchsorted(owners, known)).astype(np.int32)
        stay = first[codes]
        later = np.flatnonzero(~(start <= left[first][codes]))
        owner = known[codes[later]]
        found = np.searchsorted(owners * never + left, owner * never + start[later])
        found = np.minimum(found, len(stays) - 1)
        stay[later] = np.where((owners[found] == owner) & (start[later] <= left[found]), found, -1)
        opens = (stays["start"].to_numpy() - HOURS_BEFORE_ADMISSION * HOUR)[stay]
        stay[(start if end is None else np.fmax(start, end)) < opens] = -1
        return stay, np.maximum(start, opens, out=opens)


def _moments(
    sheet: Sheet, headers: Iterable[str], mapping: Mapping
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each column's seconds on the wall and offsets from UTC. A date alone gives no seconds."""
    fields = {h: [Field.of(sheet, h, Label("admitted_at"), sheet.columns[h])] for h in headers}
    return [
        (np.where(times.scale is Scale.MOMENT, times.seconds, np.nan), times.offset)
        for times in read_times(fields, mapping).values()
    ]


def _joined(periods: pd.DataFrame) -> pd.DataFrame:
    """One row for periods that touch or overlap, in order of owner and time."""
    periods = periods.sort_values(["owner", "start", "end"], ignore_index=True)
    # A period that was never closed ends where the next of its hospital stay begins.
    following = periods.groupby(["owner", "hospital_stay"])[["start", "admitted_at"]].shift(-1)
    unclosed = periods["end"].isna() & following["start"].notna()
    periods.loc[unclosed, "end"] = following["start"]
    periods.loc[unclosed, "discharged_at"] = following["admitted_at"]
    periods = periods[periods["place"] != ELSEWHERE]
    owner, ends = periods["owner"], periods["end"]
    reached = ends.groupby(owner).cummax().groupby(owner).shift()
    # Two encounters that each have a number are one stay only if nothing lies between them.
    slack = TRANSFER_HOURS * HOUR * (periods["stay_id"] == periods["stay_id"].shift())
    opens = ~(periods["start"] <= reached + slack)
    opens |= periods["hospital_stay"] != periods["hospital_stay"].shift()
    inside = periods.pop("place") == IN_ICU
    stay = opens.cumsum()[inside]
    last = ends[inside].fillna(np.inf).groupby(stay).idxmax()
    stays = periods[inside][~stay.duplicated()].reset_index(drop=True)
    stays["end"] = ends[last].to_numpy()
    stays["discharged_at"] = periods["discharged_at"][last].array
    again = stays.groupby(["owner", "hospital_stay"]).cumcount() > 0
    stays["readmission"] = np.where(again, "yes", "no")
    copy = stays.groupby(["patient_id", "stay_id"]).cumcount() + 1
    stays["stay_id"] += ("-" + copy.astype("str")).where(copy > 1, "")
    return stays
