"""The paper's trends around shock and treatment, for the viewer and the experiments alike.

`scores` go row for row with an hourly `grid`. Results have one row per event.
"""

import numpy as np
import pandas as pd

from icu_models.clinical.series import Points, Series
from icu_models.variables.variable import tidy

WINDOW_HOURS = 6
LEAD_HOURS = 3 * WINDOW_HOURS
TREATMENT_HOURS = 5


def hours_around(
    grid: Points, scores: np.ndarray, events: Points, offsets: np.ndarray
) -> np.ndarray:
    """A row per event: the score at each offset from the last whole hour at or before it."""
    hours = np.floor(tidy(events.hours))[:, None] + offsets
    points = Points(np.repeat(events.stay, len(offsets)), hours.ravel())
    series = Series(grid.stay, grid.hours, np.asarray(scores, float))
    return series.latest(points, valid_hours=0).reshape(hours.shape)


def before_onset(grid: Points, scores: np.ndarray, onsets: Points) -> pd.DataFrame:
    """The mean score 18 to 13, 12 to 7 and 6 to 1 hours before onset, with Δ1 and Δ2."""
    lead_up = hours_around(grid, scores, onsets, np.arange(-LEAD_HOURS, 0))
    early, middle, late = map(_mean, np.split(lead_up, 3, axis=1))
    means = {"mean_12_18": early, "mean_6_12": middle, "mean_0_6": late}
    deltas = {"delta1": tidy(late - middle), "delta2": tidy(late - 2 * middle + early)}
    return pd.DataFrame(means | deltas)


def around_treatment(grid: Points, scores: np.ndarray, times: Points) -> pd.DataFrame:
    """The score at treatment and its means over five hours either side, with the three deltas.

    The score at treatment is that of the last whole hour, which the treatment cannot have moved.
    """
    around = hours_around(grid, scores, times, np.arange(-TREATMENT_HOURS, TREATMENT_HOURS + 1))
    before, after = _mean(around[:, :TREATMENT_HOURS]), _mean(around[:, -TREATMENT_HOURS:])
    at = around[:, TREATMENT_HOURS]
    return pd.DataFrame(
        {
            "hour": np.floor(tidy(times.hours)),
            "mean_before": before,
            "at": at,
            "mean_after": after,
            "delta_prior": tidy(at - before),
            "delta_post": tidy(after - at),
            "delta_treat": tidy((after - at) - (at - before)),
        }
    )


def isolated(times: Points, hours: float = TREATMENT_HOURS) -> np.ndarray:
    """Whether each of these ordered events has no other of its stay within `hours`."""
    apart = np.diff(times.key, prepend=-(2**62), append=2**62) > hours * 3600
    return apart[:-1] & apart[1:]


def _mean(window: np.ndarray) -> np.ndarray:
    """Of each row's scored hours, if at least half are scored."""
    scored = np.isfinite(window).sum(axis=1)
    return np.nansum(window, axis=1) / np.where(2 * scored >= window.shape[1], scored, np.nan)
