"""What drives L-DSS at an hour, and what changed it. The score is a sum, so both are exact."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from icu_models.clinical.chart import Chart
from icu_models.clinical.series import Points
from icu_models.sepsis.model.severity import SeverityModel
from icu_models.sepsis.model.signals import Signals, as_chart
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.records import Timelines
from icu_models.variables.variable import tidy

CHANGE_HOURS = 6
_DRIVER_COLUMNS = ["variable", "label", "value", "unit", "age_hours", "status", "points", "detail"]


@dataclass(frozen=True, eq=False)
class Explanation:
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
        columns=[*_DRIVER_COLUMNS, "before", "change"],
    )
    drivers = table.loc[table.index if signals.enough[1] else [], _DRIVER_COLUMNS]
    moved = table[(tidy(table["change"]) != 0) & signals.enough.all()]
    return Explanation(
        float(score),
        float(earlier),
        _largest_first(drivers, "points"),
        _largest_first(_changes(moved), "change"),
    )


def lapse_change(
    model: SeverityModel, data: Timelines | Chart, points: Points, since: float = CHANGE_HOURS
) -> np.ndarray:
    """The part of each point's change in L-DSS that comes from values lapsing."""
    chart = as_chart(data)
    earlier = Points(points.stay, points.hours - since)
    now, then = (Signals(chart, when, model.features) for when in (points, earlier))
    change = (now.features(model.means) - then.features(model.means)) * model.weights
    lapsed = np.column_stack([~now.current[one.variable].known for one in model.features])
    return np.where(now.enough & then.enough, tidy((change * lapsed).sum(axis=1)), np.nan)


def _variable_row(
    chart: Chart, signals: Signals, points: np.ndarray, name: str, columns: list[int]
) -> dict:
    variable, current = VARIABLES[name], signals.current[name]
    before, value = current.spread(current.readings.value)
    age = signals.points.hours[1] - current.spread(current.readings.hours)[1]
    if np.isnan(value):
        status = "not measured"
    elif name == "age":
        status, age = "measured", np.nan
    elif not chart.series(name).age(signals.points)[1] <= age + 0.001:
        status = "estimated"
    else:
        status = "measured" if age < 1 else "carried forward"
    active = sorted(filter(lambda c: points[1, c], columns), key=lambda c: -abs(points[1, c]))
    detail = "; ".join(signals.table[column].meaning for column in active)
    return {
        "variable": name,
        "label": variable.label,
        "value": value,
        "unit": variable.unit,
        "age_hours": age,
        "status": status,
        "points": points[1, columns].sum(),
        "detail": "population mean assumed" if detail and np.isnan(value) else detail,
        "before": before,
        "change": points[1, columns].sum() - points[0, columns].sum(),
    }


def _changes(moved: pd.DataFrame) -> pd.DataFrame:
    changes = moved.rename(columns={"value": "after"})
    changes = changes[["variable", "label", "before", "after", "unit", "change"]]
    lapsed, first = changes["after"].isna(), changes["before"].isna()
    cause = np.select([lapsed, first], ["value lapsed", "first reading"], "new reading")
    return changes.assign(lapsed=lapsed, cause=cause)


def _largest_first(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.sort_values(column, key=abs, ascending=False, kind="stable", ignore_index=True)
