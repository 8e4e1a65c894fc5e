"""The fitted mortality models of one file: SICULA, its Super Learners and their comparators.

Pirracchio et al., Lancet Respir Med 2015;3:42. doi:10.1016/S2213-2600(14)70239-5
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import first_day
from icu_models.clinical.scores.score import Score
from icu_models.errors import Refusal
from icu_models.mortality.model.bedside import LEAST_RISK, Bedside
from icu_models.mortality.model.design import BEDSIDE, FIRST_DAY_MODELS, Design, extended_name
from icu_models.mortality.model.fingerprints import fingerprints, recognised, source_labels
from icu_models.mortality.model.gaps import Gaps
from icu_models.mortality.model.header import checked_header
from icu_models.mortality.model.inputs import Values
from icu_models.mortality.model.summaries import WINDOWS, unscorable
from icu_models.predictors import Ensemble, ModelFile
from icu_models.predictors.base import distinct_rows, logistic, require, require_numbers
from icu_models.predictors.model_file import refusing
from icu_models.progress import track
from icu_models.readers.read import read
from icu_models.variables.records import Records, Timelines

KIND = "sicula"
SHIPPED = Path(__file__).parents[2] / "trained" / "sicula.icumodel"
# Fewer digits than a float has, so that a patient scores the same alone and in any batch.
DECIMALS = 10
NO_PHYSIOLOGY = "No SICULA risk: none of its vital signs or tests was given"
UNFIT = "This model file describes its inputs wrongly, or needs a newer icu-models"


class SiculaModel:
    def __init__(self, file: ModelFile) -> None:
        self.file = replace(file, header=checked_header(file.header))
        needed = ["refit_covariance", "ranges", "trained", "recalibrated"]
        require(all(name in file.arrays for name in needed), "a part is missing")
        require(BEDSIDE in file.predictors, "a part is missing")
        with refusing(UNFIT):
            self.design = Design(self.header["design"])

    @classmethod
    def load(cls, source: Path | str | bytes | None = None) -> "SiculaModel":
        """A model file's path or content; by default, the shipped model."""
        if source is None:
            return _shipped()
        file = ModelFile.load(Path(source) if isinstance(source, str) else source, KIND)
        model = cls(file.check())
        # A faulty upload is refused now, not at first use.
        _ = model.bedside, model.ranges
        model._try_every_matrix()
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

    @property
    def population(self) -> str:
        """Where the similar patients were, to follow the word "in"."""
        notes = self.header["recalibration"]["notes"]
        return f"the ICU of the recalibration ({notes[-1]})" if notes else self.header["population"]

    @cached_property
    def bedside(self) -> Bedside:
        with refusing(UNFIT):
            gaps = Gaps(self.header["gaps"], self.design.steps)
        ensemble = cast(Ensemble, self.file.predictors[BEDSIDE])
        return Bedside(self.design, ensemble, gaps, self.file.arrays["refit_covariance"])

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """For each input, the values that the training data covers."""
        ranges = self.file.arrays["ranges"]
        require_numbers(ranges, (len(self.design.inputs), 2), "training ranges")
        return {
            name: (low, high) for name, (low, high) in zip(self.design.inputs, ranges, strict=True)
        }

    def risks(self, table: pd.DataFrame, scores: dict[str, Score]) -> pd.DataFrame:
        """Every first-day model's risk, or NaN: with no physiology, or if the file lacks it."""
        risks: Values = {}
        columns = self.design.first_day(table, scores)
        for name in track(FIRST_DAY_MODELS, "Estimating risks"):
            if name == BEDSIDE:
                risks |= self._with_interval(self.design.given(table), columns)
            elif name in self.file.predictors:
                risks[name] = self._predict(name, self.design.matrix(name, columns)).round(DECIMALS)
            else:
                risks[name] = np.full(len(table), np.nan)
        return self._where_assessed(risks, table)

    def bedside_risk(self, table: pd.DataFrame) -> pd.DataFrame:
        """The form's risk and its 95% interval."""
        return self._where_assessed(self._with_interval(self.design.given(table)), table)

    def risk_of(self, values: Values) -> np.ndarray:
        """The form's risk alone."""
        return self._calibrated(self.bedside.margin(self.design.graded(values)))

    def extended_risk(self, chart: Chart, table: pd.DataFrame, hours: int) -> pd.DataFrame:
        """The risk from everything in the first `hours`, or the reason that there is none."""
        if hours not in WINDOWS:
            raise Refusal(f"The extended model takes the first 24 or 48 hours, not {hours}.")
        risk, name = np.full(len(table), np.nan), extended_name(hours)
        if name not in self.file.predictors:
            reason = f"this model was trained without enough {hours}-hour timelines"
            return pd.DataFrame({"extended_risk": risk, "reason": reason}, table.index)
        reasons = unscorable(chart, hours)
        if (scored := reasons == "").any():
            x = self.design.matrix(name, self.design.window(chart, table, hours))
            risk[scored] = self._predict(name, x[scored]).round(DECIMALS)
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

    def _try_every_matrix(self) -> None:
        """On one made-up stay, which finds any name that the description gets wrong."""
        stay = cast(Timelines, read(pd.DataFrame({"time": [0, 1], "age": 40, "heart_rate": 80})))
        with refusing(UNFIT):
            table = first_day(stay)
            day, window = self.design.first_day(table), self.design.window(Chart(stay), table, 24)
            self.bedside_risk(table)
            for name, predictor in self.file.predictors.items():
                x = self.design.matrix(name, day if name in FIRST_DAY_MODELS else window)
                require(x.shape[1] == predictor.n_columns, "a model takes other columns")

    def _predict(self, name: str, x: np.ndarray) -> np.ndarray:
        # Many stays have the same points, and SL1's forests are slow.
        distinct, place = distinct_rows(x) if name == "sl1_risk" else (x, slice(None))
        return self.file.predictors[name].predict(distinct).clip(LEAST_RISK, 1 - LEAST_RISK)[place]

    def _with_interval(self, values: Values, features: Values | None = None) -> Values:
        names = (BEDSIDE, "sicula_low", "sicula_high")
        bounds = self.bedside.bounds(values, features)
        return dict(zip(names, map(self._calibrated, bounds), strict=True))

    def _where_assessed(self, risks: Values, table: pd.DataFrame) -> pd.DataFrame:
        lacking = self.design.lacks_physiology(table)
        kept = {name: np.where(lacking, np.nan, risk) for name, risk in risks.items()}
        return pd.DataFrame(kept, table.index)

    def _calibrated(self, margin: np.ndarray) -> np.ndarray:
        line = self.header["recalibration"]
        return logistic(line["intercept"] + line["slope"] * margin).round(DECIMALS)


@cache
def _shipped() -> SiculaModel:
    return SiculaModel(ModelFile.load(SHIPPED, KIND))
