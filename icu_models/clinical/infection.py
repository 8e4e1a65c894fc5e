"""When infection is suspected: as the record says, or else from cultures and antibiotics.

Seymour and others, JAMA 2016;315:762. doi:10.1001/jama.2016.0288
"""

from dataclasses import dataclass

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points, Series, Windows

ANTIBIOTIC_WITHIN = 72  # hours after a culture
CULTURE_WITHIN = 24  # hours after an antibiotic


@dataclass(frozen=True, eq=False)
class Infection:
    """`present` has one value per point, and the rest have one per stay."""

    present: np.ndarray
    recorded: np.ndarray  # the record can say yes or no
    assumed: np.ndarray  # it cannot, and the user has said yes
    paired_from: np.ndarray  # the hour at which a culture and an antibiotic set it, or NaN

    @property
    def known(self) -> np.ndarray:
        return self.recorded | self.assumed


def infection_at(chart: Chart, points: Points, assume: bool = False) -> Infection:
    """`assume` applies to stays whose record cannot say."""
    # A discharge code says whether there was infection, and the first pair says from when.
    coded = chart.stays.reindex(columns=["infection_in_hindsight"]).to_numpy(float)[:, 0] > 0
    paired_from = np.where(chart.recorded("infection") & ~coded, np.nan, first_pair(chart))
    recorded = infection_recorded(chart)
    assumed = assume & ~recorded
    stated = (chart.spans("infection").at(points) > 0) & np.isnan(paired_from)[points.stay]
    present = stated | (points.hours >= paired_from[points.stay]) | assumed[points.stay]
    return Infection(present, recorded, assumed, paired_from)


def infection_recorded(chart: Chart) -> np.ndarray:
    """Antibiotics in a file with no cultures neither show infection nor rule it out."""
    return chart.recorded("infection") | (chart.recorded("antibiotic") & chart.recorded("culture"))


def first_pair(chart: Chart) -> np.ndarray:
    """For each stay, the hour of the earlier entry of its first culture and antibiotic, or NaN."""
    first = np.full(len(chart.stays), np.nan)
    cultures, antibiotics = given(chart, "culture"), given(chart, "antibiotic")
    orders = ((cultures, antibiotics, ANTIBIOTIC_WITHIN), (antibiotics, cultures, CULTURE_WITHIN))
    for earlier, later, hours in orders:
        following = Windows(earlier.stay, earlier.hours, earlier.hours + hours, includes_start=True)
        paired = earlier.where(later.count(following) > 0)
        np.fmin.at(first, paired.stay, paired.hours)
    return first


def given(chart: Chart, name: str) -> Series:
    """The cultures taken or the antibiotics given, without the entries that say no."""
    entries = chart.charted(name)
    return entries.where(entries.value > 0)
