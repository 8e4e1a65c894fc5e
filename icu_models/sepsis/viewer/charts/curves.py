"""The timeline's curves: scores in front of each stage's range, and measurements."""

import numpy as np
import pandas as pd

from icu_models.clinical.scores.sepsis_stage import STAGES
from icu_models.clinical.series import Series
from icu_models.sepsis import styles
from icu_models.sepsis.viewer.charts.panel import (
    UNDIMMED,
    Panel,
    Spec,
    band,
    faint,
    lane_axis,
    side_label,
    wrapped,
)
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.words import Ranges, reading
from icu_models.variables.dictionary import VARIABLES

# Of the markers in view. A long stay shows its line, and every point once it is zoomed.
MOST_MARKERS = 200
MOST_READINGS = 6000
READING_COLOUR = "#33475B"
NORMAL_COLOUR = "#E8F2EA"


def severity(stay: Stay, name: str, height: int, chosen: int | None = None) -> Panel:
    """A learned score, in front of the middle half of each stage's scores."""
    scores, ranges = stay.scores(name), stay.trajectory.model.stage_ranges.get(name, {})
    trace = _score_trace(stay, name, "%{y:.1f}")
    if chosen is not None:
        trace["selectedpoints"] = [chosen - int(stay.grid.hours[0])]
    shapes, labels = stage_ranges(ranges)
    axis = {"range": score_range(scores, ranges), "showgrid": False}
    title = f"<b>{trace['name']}</b>" + faint("Bands: typical<br>of each stage" * bool(ranges))
    return Panel(height, [trace], axis, title, shapes, labels)


def organ_score(stay: Stay, name: str) -> Panel:
    trace = _score_trace(stay, name, "%{y}")
    trace["line"]["shape"] = "hv"
    top = np.nanmax(stay.scores(name), initial=4)
    return Panel(
        70, [trace], {"range": [-0.1 * top, 1.15 * top], "nticks": 4}, f"<b>{trace['name']}</b>"
    )


def stage_ranges(ranges: Ranges) -> tuple[list[Spec], list[Spec]]:
    """Pale bands, and a solid bar for each at the edge, because the bands overlap."""
    shapes, labels = [], []
    for place, stage in enumerate(stage for stage in STAGES if stage in ranges):
        low, median, high = ranges[stage]
        style = styles.STAGES[stage]
        opacity = {"none": 0.6, "sirs": 0.3, "severe_sepsis": 0.16, "septic_shock": 0.11}[stage]
        left = 2 + 5 * (place % 2)
        bar = {"xsizemode": "pixel", "xanchor": 1, "x0": left, "x1": left + 4}
        shapes.append(band(low, high, style.colour, opacity))
        shapes.append(band(low, high, style.colour, 1) | bar)
        labels.append(side_label(median, style.label) | {"xshift": 12})
    return shapes, labels


def score_range(scores: np.ndarray, ranges: Ranges) -> list[float]:
    """Wide enough for every stage, so that a quiet stay's noise is not magnified."""
    values = np.append(scores[np.isfinite(scores)], [0, 1, *np.ravel(list(ranges.values()))])
    margin = 0.06 * np.ptp(values)
    return [values.min() - margin, values.max() + margin]


def measurement(stay: Stay, name: str) -> Panel:
    """Filled points were measured and hollow ones carried forward. The line breaks at a lapse."""
    variable, unit = VARIABLES[name], stay.ward.units[name]
    measured, carried = stay.readings(name), stay.carried_forward(name)
    title = wrapped(variable.label, 14) + faint(unit.name)
    if not len(measured):
        label = {"xref": "paper", "x": 0.5, "y": 0.5, "text": "not measured"}
        return Panel(
            30, [{"x": [], "y": []}], lane_axis([""]), wrapped(variable.label, 14), labels=[label]
        )
    line = {"color": READING_COLOUR, "width": 1}
    hover = f"{variable.label} %{{y:.4~r}} {unit.name}"
    drawn = measured
    if len(measured) > MOST_READINGS:
        drawn, title = _hourly_extremes(measured), title + faint("hourly extremes")
    traces = [
        _reading_trace(stay, _broken_at_lapses(drawn, variable.valid_hours or 0), hover)
        | {"name": "Measured", "mode": "lines+markers", "line": line | {"shape": "hv"}},
        _reading_trace(stay, carried, f"{hover}, carried forward", hollow=True),
    ]
    normal = unit.from_default(variable.normal_range or ())
    if not variable.valid_hours:  # a volume, whose normal range is a day's
        normal = np.empty(0)
    values = np.append(measured.value, normal)
    margin = 0.12 * np.ptp(values) or 1
    axis = {"range": [values.min() - margin, values.max() + margin], "nticks": 4, "showgrid": False}
    shapes = [band(normal[0], normal[1], NORMAL_COLOUR, 1)] if len(normal) else []
    now = measured.latest(stay.grid, variable.valid_hours or 0)[-1]
    labels = [side_label(now, f"<b>{reading(name, now)}</b>")] if np.isfinite(now) else []
    return Panel(58, traces[: 1 + bool(len(carried))], axis, title, shapes, labels)


def _score_trace(stay: Stay, name: str, value: str) -> Spec:
    style = styles.MODELS[name]
    return {
        "name": style.label,
        "x": stay.clock.positions(stay.grid.hours),
        "y": np.round(stay.scores(name), 3),
        "mode": "lines+markers",
        "line": {"color": style.colour, "width": 2.2},
        "marker": {"size": 4, "color": style.colour},
        "selected": {"marker": {"size": 12}},
        "unselected": {"marker": {"size": 4, "opacity": 1}},
        "hovertemplate": f"<b>{style.label} {value}</b><extra></extra>",
    }


def _reading_trace(stay: Stay, series: Series, hover: str, hollow: bool = False) -> Spec:
    marker = {"size": 5, "color": READING_COLOUR, "maxdisplayed": MOST_MARKERS}
    if hollow:
        marker |= {"size": 4, "color": "#93A1AF", "symbol": "circle-open"}
    return {
        "name": "Carried forward",
        "x": stay.clock.positions(series.hours),
        "y": series.value,
        "mode": "markers",
        "marker": marker,
        "hovertemplate": f"{hover}<extra></extra>",
        **UNDIMMED,
    }


def _hourly_extremes(series: Series) -> Series:
    """A monitor's export would swamp the browser. This thins it and loses no peak or dip."""
    hours = pd.Series(series.value).groupby(np.ceil(series.hours))
    return series.where(np.union1d(hours.idxmin(), hours.idxmax()))


def _broken_at_lapses(series: Series, valid_hours: float) -> Series:
    after = np.flatnonzero(np.diff(series.hours) > valid_hours) + 1
    stay, hours = (np.insert(a, after, a[after]) for a in (series.stay, series.hours))
    return Series(stay, hours, np.insert(series.value, after, np.nan))
