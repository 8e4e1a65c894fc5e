"""The one GCS of a window that every score and model takes."""

from enum import IntEnum

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Series, Windows


class GcsRule(IntEnum):
    """How the value was chosen."""

    NONE = 0
    AS_GIVEN = 1
    LOWEST = 2
    LOWEST_OFF_SEDATION = 3
    LAST_BEFORE_SEDATION = 4
    LAST_WHEN_VENTILATED = 5
    ONLY_UNDER_SEDATION = 6
    VERBAL_COUNTED_ONE = 7


def chosen(chart: Chart, windows: Windows, gcs: Series | None = None) -> dict[str, np.ndarray]:
    """From the chart's totals, unless other readings are given."""
    gcs, sedation = chart.series("gcs") if gcs is None else gcs, chart.spans("sedated")
    awake = gcs.where(sedation.at(gcs.at) == 0)
    lowest, before = awake.lowest(windows), awake.latest(windows.closing)
    sedation_recorded = ~np.isnan(chart.charted("sedated").age(windows.closing))
    sedated = sedation.highest(windows) > 0
    ventilated = chart.spans("ventilated").highest(windows) > 0
    found = ~np.isnan(lowest)
    rules = {
        GcsRule.LOWEST_OFF_SEDATION: (found & sedation_recorded, lowest),
        # With no record of sedation, a ventilated patient's lowest value is often anaesthesia.
        GcsRule.LAST_WHEN_VENTILATED: (found & ventilated, gcs.last(windows)),
        GcsRule.LOWEST: (found, lowest),
        GcsRule.LAST_BEFORE_SEDATION: (sedated & ~np.isnan(before), before),
        GcsRule.ONLY_UNDER_SEDATION: (sedated & (gcs.count(windows) > 0), lowest),
    }
    conditions, values = zip(*rules.values(), strict=True)
    return {
        # Two readings at one time average to a half, and the scale has whole points.
        "gcs": np.floor(np.select(conditions, values, np.nan)),
        "gcs_rule": np.select(conditions, list(rules), GcsRule.NONE),
    }
