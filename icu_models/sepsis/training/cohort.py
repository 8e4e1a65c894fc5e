"""The stays that a severity model may learn from, hour by hour."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.hourly import hour_grid
from icu_models.clinical.infection import infection_recorded
from icu_models.clinical.scores.sepsis_stage import UNKNOWN, Staging, stage_hours
from icu_models.clinical.series import Points
from icu_models.clinical.worst import per_stay
from icu_models.display.text import listed
from icu_models.errors import Refusal
from icu_models.readers.sources.combine import subset
from icu_models.readers.sources.known import SOURCES
from icu_models.readers.sources.reserved import reserved_for_testing
from icu_models.sepsis.model.signals import has_enough
from icu_models.variables.dictionary import ADULT_AGE, VASOPRESSORS
from icu_models.variables.records import Records, Timelines


@dataclass(frozen=True, eq=False)
class Cohort:
    timelines: Timelines

    @classmethod
    def of(cls, records: Records) -> "Cohort":
        """The adults whose records could be read, less the open data's reserved test stays."""
        if not isinstance(records, Timelines):
            raise Refusal(
                "L-DSS learns from timelines, with many rows per stay and a time column. "
                "This is an admission table."
            )
        stays = records.stays
        left_out = (per_stay(stays, "age") < ADULT_AGE) | (stays["problem"] != "")
        keep = ~(left_out.to_numpy() | reserved_for_testing(stays))
        if not keep.any():
            raise Refusal(
                "No stay is left to learn from: children, stays that could not be read and the "
                "open data's reserved test stays are left out. Give other stays."
            )
        return cls(records).only(keep)

    def only(self, stays: np.ndarray) -> "Cohort":
        return self if stays.all() else Cohort(subset(self.timelines, stays))

    @cached_property
    def chart(self) -> Chart:
        return Chart(self.timelines)

    @cached_property
    def grid(self) -> Points:
        return hour_grid(self.chart)

    @cached_property
    def scorable(self) -> np.ndarray:
        return has_enough(self.chart, self.grid)

    @cached_property
    def staging(self) -> Staging:
        return stage_hours(self.chart, self.grid)

    @cached_property
    def stage(self) -> np.ndarray:
        """Each hour's stage, or UNKNOWN where it has none or cannot be scored."""
        return np.where(self.scorable, self.staging.stage, UNKNOWN)

    @cached_property
    def patient(self) -> np.ndarray:
        """A number per stay, shared by the stays of one person."""
        stays = self.timelines.stays
        names = stays["person"].fillna(stays["patient_id"]) if "person" in stays else None
        return (stays["patient_id"] if names is None else names).factorize(sort=True)[0]

    @cached_property
    def records_drugs(self) -> np.ndarray:
        """For each stay, whether its chart would show a vasopressor."""
        return self.chart.recorded(*VASOPRESSORS)

    @cached_property
    def stageable(self) -> np.ndarray:
        """For each stay, whether its source records infection: if not, sepsis passes for SIRS."""
        recorded = infection_recorded(self.chart)
        return np.any([one & recorded[one].any() for one in self.by_source()], axis=0)

    @cached_property
    def died(self) -> np.ndarray:
        """For each stay 1 or 0, and NaN where the outcome is not known."""
        return per_stay(self.timelines.stays, "died").to_numpy(float)

    def by_source(self) -> list[np.ndarray]:
        """For each source, which stays are its."""
        source = self.sources.factorize(use_na_sentinel=False)[0]
        return [source == number for number in range(source.max() + 1)]

    @property
    def sources(self) -> pd.Series:
        return self.timelines.stays.reindex(columns=["source"])["source"]

    @property
    def label(self) -> str:
        labels = self.sources.unique()
        return listed([SOURCES[one].name if one in SOURCES else "Local data" for one in labels])
