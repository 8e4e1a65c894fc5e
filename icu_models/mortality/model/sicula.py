"""The fitted mortality models of one file: SICULA, its Super Learners and their comparators.

Pirracchio et al., Lancet Respir Med 2015;3:42. doi:10.1016/S2213-2600(14)70239-5
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import first_day
from icu_models.clinical.scores.score import Score
from icu_models.errors import Refusal
from icu_models.mortality.model.design import (
    BEDSIDE,
    FIRST_DAY_MODELS,
    extended_name,
    first_day_designs,
)
from icu_models.mortality.model.fingerprints import fingerprints, recognised, source_labels
from icu_models.mortality.model.grades import grades
from icu_models.mortality.model.header import check_header
from icu_models.mortality.model.inputs import INPUTS, Values, given_values, unmeasured
from icu_models.mortality.model.interval import LEAST_RISK, Uncertainty, log_odds
from icu_models.mortality.model.summaries import WINDOWS, summaries, unscorable
from icu_models.predictors import Ensemble, ModelFile
from icu_models.predictors.base import logistic, require, require_numbers
from icu_models.progress import track
from icu_models.variables.records import Records, Timelines

KIND = "sicula"
SHIPPED = Path(__file__).parents[2] / "trained" / "sicula.icumodel"
# Fewer digits than a float has, so that a patient scores the same alone and in any batch.
DECIMALS = 10


@dataclass(frozen=True, eq=False)
class SiculaModel:
    file: ModelFile

    def __post_init__(self) -> None:
        check_header(self.file.header)
        needed = [*(one.name for one in fields(Uncertainty)), "ranges", "trained", "recalibrated"]
        require(all(name in self.file.arrays for name in needed), "a part is missing")
        require(all(name in self.file.predictors for name in FIRST_DAY_MODELS), "a part is missing")

    @classmethod
    def load(cls, source: Path | str | bytes | None = None) -> "SiculaModel":
        """A model file's path or content; by default, the shipped model."""
        if source is None:
            return _shipped()
        file = ModelFile.load(Path(source) if isinstance(source, str) else source, KIND)
        model = cls(file.check())
        # A faulty upload is refused now, not at first use.
        _ = model.bedside, model.uncertainty, model.ranges
        return model

    def to_bytes(self) -> bytes:
        return self.file.to_bytes()

    @property
    def header(self) -> Mapping[str, Any]:
        return self.file.header

    @property
    def name(self) -> str:
        """The version to show beside every risk."""
        notes = self.header["recalibration"]["notes"]
        return self.header["name"] + (f", recalibrated: {'; '.join(notes)}" if notes else "")

    @cached_property
    def bedside(self) -> Ensemble:
        """The form's Super Learner, before any recalibration."""
        ensemble = self.file.predictors[BEDSIDE]
        require(isinstance(ensemble, Ensemble), "the bedside model is not an ensemble")
        return cast(Ensemble, ensemble)

    @cached_property
    def uncertainty(self) -> Uncertainty:
        return Uncertainty(*(self.file.arrays[one.name] for one in fields(Uncertainty)))

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """For each input, the values that the training data covers."""
        ranges = self.file.arrays["ranges"]
        require_numbers(ranges, (len(INPUTS), 2), "training ranges")
        return {name: (low, high) for name, (low, high) in zip(INPUTS, ranges, strict=True)}

    def risks(self, table: pd.DataFrame, scores: dict[str, Score]) -> pd.DataFrame:
        """Every first-day model's risk, for a first-day table and its published scores."""
        columns: dict[str, np.ndarray] = {}
        designs = first_day_designs(table, scores)
        for name, design in track(designs.items(), "Estimating risks"):
            if name == BEDSIDE:
                columns |= self._with_interval(design, unmeasured(given_values(table)))
            else:
                columns[name] = self._predict(name, design).round(DECIMALS)
        return pd.DataFrame(columns, index=table.index)

    def bedside_risk(self, table: pd.DataFrame) -> pd.DataFrame:
        """The form's risk and its 95% interval."""
        values = given_values(table)
        return pd.DataFrame(self._with_interval(grades(values), unmeasured(values)), table.index)

    def risk_of(self, values: Values) -> np.ndarray:
        """The form's risk alone."""
        return self._calibrated(log_odds(self._predict(BEDSIDE, grades(values))))

    def extended_risk(self, timelines: Timelines, table: pd.DataFrame, hours: int) -> pd.DataFrame:
        """The risk from everything in the first `hours`, or the reason that there is none."""
        if hours not in WINDOWS:
            raise Refusal(f"The extended model takes the first 24 or 48 hours, not {hours}.")
        risk, name = np.full(len(table), np.nan), extended_name(hours)
        if name not in self.file.predictors:
            reason = f"this model was trained without enough {hours}-hour timelines"
            return pd.DataFrame({"extended_risk": risk, "reason": reason}, table.index)
        chart = Chart(timelines)
        reasons = unscorable(chart, hours)
        if (scored := reasons == "").any():
            design = summaries(chart, table, hours).to_numpy(float)
            risk[scored] = self._predict(name, design[scored]).round(DECIMALS)
        return pd.DataFrame({"extended_risk": risk, "reason": reasons}, table.index)

    def trained_on(self, records: Records, table: pd.DataFrame | None = None) -> np.ndarray:
        """For each stay, whether training saw it or another stay of that person."""
        sources = [part["source"] for part in self.header["data"]]
        return self._recognised(records, table, "trained", sources)

    def recalibrated_on(self, records: Records, table: pd.DataFrame | None = None) -> np.ndarray:
        """For each stay, whether a recalibration used it."""
        sources = self.header["recalibration"]["sources"]
        return self._recognised(records, table, "recalibrated", sources)

    def recalibrated(
        self,
        intercept: float,
        slope: float,
        description: str,
        records: Records | None = None,
        used: np.ndarray | None = None,
    ) -> "SiculaModel":
        """The model whose bedside log-odds are `intercept + slope ×` this one's.

        It remembers the `used` stays of `records`, so as not to be validated on them.
        """
        if not (math.isfinite(intercept) and math.isfinite(slope) and slope > 0):
            raise Refusal(
                "Recalibration needs a positive slope: with any other, sicker patients would not "
                "get higher risks. Check that the outcomes are the right way round."
            )
        before, seen = self.header["recalibration"], self.file.arrays["recalibrated"]
        sources = set(before["sources"])
        if records is not None:
            rows = slice(None) if used is None else np.asarray(used, bool)
            seen = np.union1d(seen, fingerprints(first_day(records))[rows])
            sources |= set(source_labels(records.stays)[rows])
        recalibration = {
            "intercept": float(intercept + slope * before["intercept"]),
            "slope": float(slope * before["slope"]),
            "notes": [*before["notes"], description],
            "sources": sorted(sources),
        }
        header = {**self.header, "recalibration": recalibration}
        arrays = {**self.file.arrays, "recalibrated": seen}
        return SiculaModel(replace(self.file, header=header, arrays=arrays))

    def _recognised(
        self, records: Records, table: pd.DataFrame | None, array: str, sources: list[str]
    ) -> np.ndarray:
        table = first_day(records) if table is None else table
        return recognised(table, source_labels(records.stays), self.file.arrays[array], sources)

    def _predict(self, name: str, design: np.ndarray) -> np.ndarray:
        return self.file.predictors[name].predict(design).clip(LEAST_RISK, 1 - LEAST_RISK)

    def _with_interval(self, graded: np.ndarray, lacking: np.ndarray) -> dict[str, np.ndarray]:
        bounds = self.uncertainty.bounds(self.bedside, graded, lacking)
        names = (BEDSIDE, "sicula_low", "sicula_high")
        return dict(zip(names, map(self._calibrated, bounds), strict=True))

    def _calibrated(self, margin: np.ndarray) -> np.ndarray:
        line = self.header["recalibration"]
        return logistic(line["intercept"] + line["slope"] * margin).round(DECIMALS)


@cache
def _shipped() -> SiculaModel:
    return SiculaModel(ModelFile.load(SHIPPED, KIND))
