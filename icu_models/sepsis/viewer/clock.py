"""Hours since admission, told in clock time where there is one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Clock:
    zero: pd.Timestamp | None  # None when the file has no clock times, or they are hidden

    def positions(self, hours: ArrayLike) -> list:
        """Places on a time axis. Times are text: Plotly shifts numbers to the browser's zone."""
        hours = np.asarray(hours, float)
        if self.zero is None:
            return np.round(hours, 3).tolist()
        return np.datetime_as_string(self.moments(hours)).tolist()

    def moments(self, hours: np.ndarray) -> np.ndarray:
        return np.datetime64(self.zero, "m") + np.rint(hours * 60).astype("timedelta64[m]")

    def tell(self, hours: float) -> str:
        """For example "Tue 10 Mar 09:00", or "hour 31"."""
        if self.zero is None:
            return f"hour {round(hours, 1):g}"
        moment = self.moments(np.array(hours)).item()
        return f"{moment:%a} {moment.day} {moment:%b %H:%M}"

    def tell_both(self, hours: float) -> str:
        """For example "Tue 10 Mar 09:00 (hour 31)", or "hour 31"."""
        elapsed = Clock(None).tell(hours)
        return elapsed if self.zero is None else f"{self.tell(hours)} ({elapsed})"
