"""One row per stay and whole hour."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.formulas import otherwise
from icu_models.clinical.series import Points
from icu_models.clinical.worst import worst_values


def hour_grid(chart: Chart) -> Points:
    """Every whole hour from a stay's first entry, or admission if later, to its last entry.

    No hour follows a death. A stay with no entry gets hour 0, so that it stays in the output.
    """
    fixed = chart.stays.reindex(columns=["first_hour", "last_hour"]).to_numpy(float).T
    first, last = (
        np.fmax(np.ceil(np.round(otherwise(given, charted), 4)), 0)
        for given, charted in zip(fixed, chart.extent, strict=True)
    )
    if "died_hours" in chart.stays:
        last = np.fmin(last, np.floor(chart.stays["died_hours"].to_numpy(float)))
    lengths = np.maximum(last - first + 1, 1).astype(np.int64)
    stay = np.repeat(np.arange(len(lengths)), lengths)
    into_stay = np.arange(len(stay)) - (np.cumsum(lengths) - lengths)[stay]
    return Points(stay, first[stay] + into_stay)


def preceding_day(chart: Chart, grid: Points, names: Iterable[str]) -> pd.DataFrame:
    """The worst values of the 24 hours up to each hour."""
    return worst_values(chart, grid.preceding(24), names)
