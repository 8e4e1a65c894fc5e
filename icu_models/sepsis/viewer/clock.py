"""Hours since admission, told in clock time where there is one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

# Times of day without dates are placed from this day on, so that the day of the year counts them.
_FIRST_DAY = pd.Timestamp("2001-01-01")


@dataclass(frozen=True)
class Clock:
    zero: pd.Timestamp | None  # None when the file has no clock times, or they are hidden
    dated: bool = True

    @classmethod
    def undated(cls, seconds_after_midnight: float) -> "Clock":
        return cls(_FIRST_DAY + pd.Timedelta(seconds=seconds_after_midnight), dated=False)

    def positions(self, hours: ArrayLike) -> list:
        """Places on a time axis. Times are text: Plotly shifts numbers to the browser's zone."""
        hours = np.asarray(hours, float)
        if self.zero is None:
            return np.round(hours, 3).tolist()
        return np.datetime_as_string(self.moments(hours)).tolist()

    def moments(self, hours: np.ndarray) -> np.ndarray:
        elapsed = np.rint(hours * 3600).astype("timedelta64[s]")
        return (np.datetime64(self.zero, "s") + elapsed).astype("datetime64[m]")

    def tell(self, hours: float) -> str:
        """For example "Tue 10 Mar 09:00", "09:00 on day 2", or "hour 31"."""
        if self.zero is None:
            return f"hour {round(hours, 1):g}"
        moment = self.moments(np.array(hours)).item()
        if not self.dated:
            return f"{moment:%H:%M} on day {(moment - _FIRST_DAY).days + 1}"
        return f"{moment:%a} {moment.day} {moment:%b %H:%M}"

    def tell_both(self, hours: float) -> str:
        """For example "Tue 10 Mar 09:00 (hour 31)", or "hour 31"."""
        elapsed = Clock(None).tell(hours)
        return elapsed if self.zero is None else f"{self.tell(hours)} ({elapsed})"
