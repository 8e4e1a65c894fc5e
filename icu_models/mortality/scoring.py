"""Records to severity scores and mortality risks, one row per stay."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from icu_models.clinical import phrases
from icu_models.clinical.chart import Chart
from icu_models.clinical.contradictions import contradictions
from icu_models.clinical.first_day import first_day
from icu_models.clinical.rows import identifiers, only_where
from icu_models.clinical.scores import caveats
from icu_models.clinical.scores.registry import SCORES
from icu_models.clinical.scores.score import Published, Score
from icu_models.errors import Refusal
from icu_models.mortality.model.sicula import NO_PHYSIOLOGY, SiculaModel
from icu_models.mortality.model.summaries import WINDOWS
from icu_models.readers.batches import in_batches
from icu_models.variables.dictionary import DOSE_UNKNOWN
from icu_models.variables.records import Records, Timelines


@dataclass(frozen=True, eq=False)
class Scored:
    """Scores with their working. The learned risks are computed when first asked for."""

    records: Records
    first_day: pd.DataFrame
    model: SiculaModel
    hours: int
    chart: Chart | None  # of a timeline
    only: tuple[str, ...] = ()  # keys of published scores, to give these and nothing fitted

    @property
    def chosen(self) -> dict[str, Published]:
        return {key: one for key, one in SCORES.items() if key in self.only or not self.only}

    @cached_property
    def scores(self) -> dict[str, Score]:
        return {key: published.points(self.first_day) for key, published in self.chosen.items()}

    @cached_property
    def published(self) -> dict[str, np.ndarray]:
        """Each published score's total and, where it has an equation, its risk."""
        columns = {}
        for key, published in self.chosen.items():
            columns[key] = self.scores[key].total
            if published.equation:
                columns[published.risk_column] = published.equation(columns[key], self.first_day)
        return columns

    @cached_property
    def refusals(self) -> np.ndarray:
        """For each stay, why it gets no score, or an empty string."""
        unreadable = phrases.row_problems(self.records)
        return np.where(
            unreadable != "", unreadable, phrases.listed(caveats.refusals(self.first_day))
        )

    @cached_property
    def no_risk(self) -> np.ndarray:
        """For each stay, why it gets published scores but no fitted risk, or an empty string."""
        return phrases.listed({NO_PHYSIOLOGY: self.model.design.lacks_physiology(self.first_day)})

    @cached_property
    def unscored(self) -> dict[str, np.ndarray]:
        reasons = caveats.unscored_values(self.first_day)
        for published in self.chosen.values():
            reasons |= published.unscored(self.first_day)
        return reasons

    @cached_property
    def doubts(self) -> dict[str, np.ndarray]:
        """What was scored as given, but cannot all be true."""
        found, too_high = contradictions(self.records, until=24), caveats.RATIO_TOO_HIGH
        return found | {too_high: found[too_high] | caveats.doubts(self.first_day)[too_high]}

    @cached_property
    def notes(self) -> dict[str, np.ndarray]:
        notes, unanswered = caveats.notes(self.first_day), caveats.UNANSWERED_VENTILATION
        notes[unanswered] = caveats.doubts(self.first_day)[unanswered]
        if "long_gap" in self.records.stays:
            notes[caveats.LONG_GAP] = self.records.stays["long_gap"].to_numpy(bool)
        for score in self.scores.values():
            notes |= score.notes
        return notes

    @cached_property
    def table(self) -> pd.DataFrame:
        """What `icu-models score` prints."""
        day, scored = self.first_day, self.refusals == ""
        figures = dict(self.published)
        reasons = [phrases.listed(self.doubts), phrases.listed(self.unscored)]
        if not self.only:
            learned = self.model.risks(day, self.scores)
            figures |= {name: learned[name].to_numpy() for name in learned}
            reasons.insert(0, self.no_risk)
        if self.chart and not self.only:
            extended = self.model.extended_risk(self.chart, day, self.hours)
            figures["extended_risk"] = extended["extended_risk"].to_numpy()
            figures["hours_observed"] = day["hours_observed"].to_numpy()
            reason = extended["reason"].to_numpy(object)
            reasons.append(np.where(reason == "", "", "No extended_risk: " + reason))
        problem = phrases.joined(
            self.refusals,
            phrases.discarded_values(self.records),
            np.where(scored, phrases.joined(*reasons), ""),
        )
        return pd.DataFrame(
            {
                **identifiers(self.records),
                **{name: only_where(scored, values) for name, values in figures.items()},
                "missing": phrases.listed(caveats.missing_inputs(day, self.chosen.values())),
                "problem": problem,
                "notes": np.where(scored, phrases.listed(self.notes), ""),
                **({} if self.only else {"model": self.model.name}),
            },
            index=day.index,
        )

    def details(self) -> pd.DataFrame:
        """`table`, with each component's points and value, and the user's other columns."""
        scored, columns = self.refusals == "", {}
        for name, score in self.scores.items():
            for key, component in score.components.items():
                columns[f"{name}_{key}_points"] = only_where(scored, component.points)
                columns[f"{name}_{key}_value"] = _known(component.value)
                variables = {reading.variable for reading in component.readings}
                if len(variables) > 1 or SCORES[name].by_organ:
                    source = np.where(component.missing, "", component.variable)
                    columns[f"{name}_{key}_from"] = source
        working = pd.DataFrame(columns | _given(self.records), index=self.table.index)
        working = _with_bounds(working, self.records.report.bounds)
        ours = pd.concat([self.table, working], axis=1)
        extras = self.records.extras.rename(columns={name: f"{name} (given)" for name in ours})
        return pd.concat([ours, extras], axis=1)


_UNSCORED_COLUMNS = (
    *("icu_type", "readmission", "admitted_at", "discharged_at", "died_at", "died", "sex"),
    *("weight", "apache_diagnosis"),
)


def _given(records: Records) -> dict[str, pd.Series | np.ndarray]:
    """The recognised columns that hold one value per stay, in their default units."""
    stays = records.stays
    given: dict[str, pd.Series | np.ndarray] = {}
    # A data set has no columns of the user's, and its batches must all print the same ones.
    own = [] if "source" in stays else list(records.report.columns.get("variable", ()))
    single = [name for name in own if f"{name}_min" not in own and f"{name}_max" not in own]
    for name in (*_UNSCORED_COLUMNS, *single):
        column = name if name in stays else f"{name}_min"
        if column in stays and name not in identifiers(records):
            given[name] = (
                _known(stays[column].to_numpy()) if stays[column].dtype == float else stays[column]
            )
    return given


def _with_bounds(working: pd.DataFrame, bounds: dict[float, str]) -> pd.DataFrame:
    """A column that holds a bound becomes text: as a number, "<20" would be printed as 20."""
    for name, values in working.items() if bounds else ():
        if values.dtype == float and values.isin(bounds).any():
            texts = values.map(lambda value: bounds.get(value, f"{value:g}"), na_action="ignore")
            working[name] = texts.astype("str")
    return working


def _known(values: np.ndarray) -> np.ndarray:
    """A running drug's unknown dose is empty: printed, it would read as none."""
    return np.where(values == DOSE_UNKNOWN, np.nan, values)


def chosen_scores(only: Sequence[str], model: object) -> tuple[str, ...]:
    """The user's choice of published scores, checked before anything is read."""
    if unknown := [key for key in only if key not in SCORES]:
        raise Refusal(f"There is no score named {unknown[0]}. Choose from {', '.join(SCORES)}.")
    if only and model:
        raise Refusal("A model gives fitted risks, which --only leaves out. Drop one of the two.")
    return tuple(only)


def score_records(
    records: Records,
    *,
    hours: int = 24,
    model: SiculaModel | None = None,
    only: tuple[str, ...] = (),
) -> Scored:
    """Score every stay. `hours` sets the window of `extended_risk` alone."""
    if hours not in WINDOWS:
        raise Refusal(f"extended_risk has a window of 24 or 48 hours, not {hours}.")
    chart = Chart(records) if isinstance(records, Timelines) else None
    return Scored(
        records, first_day(records, chart), model or SiculaModel.load(), hours, chart, only
    )


def score_tables(
    records: Records,
    model: SiculaModel,
    *,
    hours: int,
    details: bool,
    only: tuple[str, ...] = (),
    must_yield: bool = True,
) -> Iterator[pd.DataFrame]:
    """What `icu-models score` prints, a group of stays at a time."""

    def work(part: Records) -> tuple[pd.DataFrame, np.ndarray]:
        scored = score_records(part, hours=hours, model=model, only=only)
        return scored.details() if details else scored.table, scored.refusals

    return in_batches(records, work, hourly=False, must_yield=must_yield)
