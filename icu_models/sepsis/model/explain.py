"""What drives L-DSS at an hour, and what changed it. The score is a sum, so both are exact."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points
from icu_models.clinical.vasopressors import EQUIVALENT
from icu_models.sepsis.model.current import Current
from icu_models.sepsis.model.derived import DERIVED, SIRS_SIGNS, described, without_flushes
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.model.signals import Signals, as_chart
from icu_models.variables.dictionary import DOSE_UNKNOWN
from icu_models.variables.records import Timelines
from icu_models.variables.variable import tidy

CHANGE_HOURS = 6
_ABOUT = ["variable", "label", "unit", "support"]
_DRIVER_COLUMNS = [*_ABOUT, "value", "text", "age_hours", "status", "points", "detail"]
_CHANGE_COLUMNS = [*_ABOUT, "before", "after", "before_text", "after_text", "change", "cause"]


@dataclass(frozen=True, eq=False)
class Explanation:
    """`support` marks the rows of organ support. A `text` is a value in words, where the variable
    is no plain measurement and so has no unit to choose; it is empty for the others."""

    score: float
    earlier_score: float
    drivers: pd.DataFrame
    """A row per variable that the model weighs, largest first. `points` add up to the score."""
    changes: pd.DataFrame
    """A row per variable whose points moved, largest first. `change` adds up to the score's."""


def explain(
    model: SeverityModel,
    data: Timelines | Chart,
    stay: int,
    hour: float,
    since: float = CHANGE_HOURS,
) -> Explanation:
    """L-DSS at one hour of one stay, and its change from `since` hours before."""
    chart = as_chart(data)
    both = Points(np.full(2, stay), np.array([hour - since, hour], float))
    signals = Signals(chart, both, model.features)
    points = signals.features(model.means) * model.weights
    earlier, score = np.where(signals.enough, tidy(points.sum(axis=1)), np.nan)
    table = pd.DataFrame(
        [
            _variable_row(chart, signals, points, name, model.columns[name])
            for name in model.variables
        ],
        columns=list(dict.fromkeys([*_DRIVER_COLUMNS, *_CHANGE_COLUMNS])),
    )
    drivers = table.loc[table.index if signals.enough[1] else [], _DRIVER_COLUMNS]
    moved = table.loc[(tidy(table["change"]) != 0) & signals.enough.all(), _CHANGE_COLUMNS]
    return Explanation(
        float(score),
        float(earlier),
        _largest_first(drivers, "points"),
        _largest_first(moved.assign(lapsed=moved["cause"] == "value lapsed"), "change"),
    )


def lapse_change(
    model: SeverityModel, data: Timelines | Chart, points: Points, since: float = CHANGE_HOURS
) -> np.ndarray:
    """The part of each point's change in L-DSS that comes from values lapsing or fading."""
    chart = as_chart(data)
    earlier = Points(points.stay, points.hours - since)
    now, then = (Signals(chart, when, model.features) for when in (points, earlier))
    change = (now.features(model.means) - then.features(model.means)) * model.weights
    by_variable = {
        name: _lapsed(name, now.current[name], then.current[name].readings.value)
        for name in now.current
    }
    lapsed = np.column_stack([by_variable[one.variable] for one in model.features])
    return np.where(now.enough & then.enough, tidy((change * lapsed).sum(axis=1)), np.nan)


def _lapsed(name: str, now: Current, earlier: np.ndarray) -> np.ndarray:
    """Whether ageing is what moved the points. A new sign of SIRS is news, even beside old ones."""
    return ~now.valid & (name != SIRS_SIGNS or now.readings.value == earlier)


def _variable_row(
    chart: Chart, signals: Signals, points: np.ndarray, name: str, columns: list[int]
) -> dict:
    current, (label, unit) = signals.current[name], described(name)
    support = signals.table[columns[0]].is_support
    before, value = values = current.spread(current.readings.value)
    texts = _in_words(chart, name, signals.points, values)
    if support and not DERIVED[name].valid_hours:
        lingers = (values == 0) & (points[:, columns].sum(axis=1) > 0)
        texts = np.where(lingers, "recently stopped", texts).tolist()
    status, age = _status(chart, signals, name)
    active = sorted(filter(lambda c: points[1, c], columns), key=lambda c: -abs(points[1, c]))
    detail = "; ".join(signals.table[column].meaning for column in active)
    lapsed = _lapsed(name, current, before)[1]
    causes = {
        "value lapsed": lapsed,
        "support": support,
        "first reading": np.isnan(before),
        "new reading": True,
    }
    return {
        **{"variable": name, "label": label, "unit": unit, "support": support},
        **{"value": value, "text": texts[1], "age_hours": age, "status": status},
        **{"before": before, "before_text": texts[0], "after_text": texts[1]},
        "after": np.nan if lapsed else value,
        "points": points[1, columns].sum(),
        "detail": "population mean assumed" if detail and np.isnan(value) else detail,
        "change": points[1, columns].sum() - points[0, columns].sum(),
        "cause": next(cause for cause, holds in causes.items() if holds),
    }


def _status(chart: Chart, signals: Signals, name: str) -> tuple[str, float]:
    """How fresh the value at the later point is, in a word and in hours."""
    current = signals.current[name]
    age = signals.points.hours[1] - current.spread(current.readings.hours)[1]
    if np.isnan(age):
        return "not measured", age
    if name in ("age", SIRS_SIGNS):
        return "measured" if current.valid[1] else "partly from old values", np.nan
    if not current.valid[1]:
        return "fading", age
    if name not in DERIVED and not chart.series(name).age(signals.points)[1] <= age + 0.001:
        return "estimated", age
    return "measured" if age < 1 else "carried forward", age


def _in_words(chart: Chart, name: str, points: Points, values: np.ndarray) -> list[str]:
    if name == EQUIVALENT:
        doses, unknown = without_flushes(chart.spans(name)), chart.dose_unknown()
        hour = points.preceding(1)
        return list(map(_dose_in_words, doses.highest(hour), doses.at(points), unknown.at(points)))
    if name == SIRS_SIGNS:
        return [f"{count:.0f} of 4" for count in values]
    if name not in DERIVED:
        return [""] * len(values)
    return ["" if np.isnan(value) else DERIVED[name].in_words(value) for value in values]


def _dose_in_words(dose: float, now: float, partly_unknown: float) -> str:
    """The hour's highest dose is the one that counts."""
    if dose <= DOSE_UNKNOWN:
        return "dose unknown" if dose else "none"
    words = f"{'at least ' if partly_unknown else ''}{dose:.3g} {DERIVED[EQUIVALENT].unit}"
    return words if dose == now else f"{words} within the hour"


def _largest_first(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.sort_values(column, key=abs, ascending=False, kind="stable", ignore_index=True)
