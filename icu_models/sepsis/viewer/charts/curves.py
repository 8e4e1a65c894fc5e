"""The timeline's curves: scores and measurements."""

import numpy as np

from icu_models.clinical.scores.sepsis_stage import STAGES
from icu_models.clinical.series import Series
from icu_models.sepsis import styles
from icu_models.sepsis.viewer.charts.panel import (
    EMPTY,
    Panel,
    Spec,
    band,
    faint,
    filled,
    lane_axis,
    swatch,
)
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.words import duration, reading
from icu_models.variables.dictionary import VARIABLES

Ranges = dict[str, list[float]]  # each stage's quartiles

# Of the markers in view. A long stay shows its line, and every point once it is zoomed.
MOST_MARKERS = 200
READING_COLOUR = "#33475B"
SHOCK_BAND, SHOCK_BAND_COLOUR = "Usual in septic shock", "#D88A9C"
NORMAL_COLOUR = "#E8F2EA"


def severity(stay: Stay, name: str, height: int, every_stage: bool) -> Panel:
    """A learned score. Under L-DSS, the patient's physiology and the support are told apart."""
    scores, ranges = stay.scores(name), stay.trajectory.model.stage_ranges.get(name, {})
    traces, title = [_score_trace(stay, name)], f"<b>{styles.MODELS[name].label}</b> "
    if name == "ldss" and stay.trajectory.model.sees_support:
        parts = {
            "Support": (scores, styles.SUPPORT_COLOUR),
            "Physiology": (scores - stay.scores("ldss_support"), styles.PHYSIOLOGY_COLOUR),
        }
        traces[:0] = [_area(stay, *part) | {"name": label} for label, part in parts.items()]
        title += "".join(swatch(parts[label][1], label) for label in reversed(parts))
    if not stay.trajectory.model.sees_support:
        title += faint("does not see support")
    if "septic_shock" in ranges:
        title += swatch(SHOCK_BAND_COLOUR, SHOCK_BAND, "▭")
    axis = {"range": score_range(scores, ranges), "nticks": 5}
    return Panel(height, traces, axis, title, stage_ranges(ranges, every_stage))


def organ_score(stay: Stay, name: str) -> Panel:
    trace, with_old = _score_trace(stay, name), stay.ward.with_old_tests[name][stay.rows]
    trace["mode"] = "lines"
    trace["line"]["shape"] = "hv"
    traces, title = [trace], f"<b>{trace['name']}</b>{faint('worst of the last 24 h')}"
    if (with_old > stay.scores(name)).any():
        dotted = trace["line"] | {"dash": "dot", "width": 1.5}
        traces.append({"x": trace["x"], "y": with_old.tolist(), "mode": "lines", "line": dotted})
        title += swatch(dotted["color"], "with older blood tests", "···")
    top = np.nanmax(with_old, initial=4)
    return Panel(44, traces, {"range": [-0.1 * top, 1.1 * top], "tickvals": [0, top]}, title)


def stage_ranges(ranges: Ranges, every_stage: bool = False) -> list[Spec]:
    """Shock's range across the panel, and on request a bar for each stage at the right edge."""
    shapes = []
    for place, stage in enumerate(stage for stage in STAGES if stage in ranges):
        (low, _, high), colour, left = ranges[stage], styles.STAGES[stage].colour, 2 + 4 * place
        if stage == "septic_shock":
            shapes.append(band(low, high, colour, 0.07) | {"layer": "above"})
        if every_stage:
            bar = {"xsizemode": "pixel", "xanchor": 1, "x0": left, "x1": left + 3}
            shapes.append(band(low, high, colour, 1) | bar)
    return shapes


def score_range(scores: np.ndarray, ranges: Ranges) -> list[float]:
    """Wide enough for every stage, so that a quiet stay's noise is not magnified."""
    values = np.append(scores[np.isfinite(scores)], [0, 1, *np.ravel(list(ranges.values()))])
    margin = 0.05 * np.ptp(values)
    return [values.min() - margin, values.max() + margin]


def measurement(stay: Stay, name: str) -> Panel:
    """A point for each reading, and a line for as long as it counts."""
    variable, unit, measured = VARIABLES[name], stay.ward.units[name], stay.readings(name)
    title, valid_hours = f"<b>{variable.label}</b>", stay.valid_hours(name)
    if not len(measured):
        return Panel(1, [EMPTY], lane_axis(1), title + faint("not measured"))
    title += f"{faint(unit.name)} · last <b>{reading(name, measured.value[-1])}</b>"
    if (age := stay.extent[1] - measured.hours[-1]) > max(valid_hours, 1):
        title += faint(f"({duration(age)} before the end)")
    hours, values, sizes = _held(measured, valid_hours, stay.extent[1])
    trace = {
        "name": variable.label,
        "x": stay.clock.positions(hours),
        "y": np.round(values, 3).tolist(),
        "mode": "lines+markers",
        "line": {"color": READING_COLOUR, "width": 1, "shape": "hv"},
        "marker": {"size": sizes.tolist(), "opacity": 1, "line": {"width": 0}},
    }
    trace["marker"] |= {"color": READING_COLOUR, "maxdisplayed": MOST_MARKERS}
    # A volume's normal range is a day's.
    normal = unit.from_default((variable.valid_hours and variable.normal_range) or ())
    values = np.append(measured.value, normal)
    margin = 0.12 * np.ptp(values) or 1
    axis = {"range": [values.min() - margin, values.max() + margin], "nticks": 4, "showgrid": False}
    shapes = [band(normal[0], normal[1], NORMAL_COLOUR, 1)] if len(normal) else []
    return Panel(50, [trace], axis, title, shapes)


def _score_trace(stay: Stay, name: str) -> Spec:
    style = styles.MODELS[name]
    return {
        "name": style.label,
        "x": stay.clock.positions(stay.grid.hours),
        "y": np.round(stay.scores(name), 3).tolist(),
        "mode": "lines+markers",
        "line": {"color": style.colour, "width": 2},
        "marker": {"size": 3, "color": style.colour},
    }


def _area(stay: Stay, scores: np.ndarray, colour: str) -> Spec:
    """From 0 up to the score, dropping to 0 at each side of a gap."""
    hours, scored = stay.grid.hours, np.isfinite(scores)
    opens, closes = scored & ~np.append(False, scored[:-1]), scored & ~np.append(scored[1:], False)
    kept = np.column_stack([opens, scored, closes]).ravel()
    heights = np.column_stack([0 * hours, np.round(scores, 3), 0 * hours]).ravel()
    return filled(stay.clock.positions(np.repeat(hours, 3)[kept]), heights[kept].tolist(), colour)


def _held(series: Series, valid_hours: float, end: float) -> tuple[np.ndarray, ...]:
    """Hours, values and marker sizes. A line runs on unmarked to where it lapses, and breaks."""
    lapses = np.diff(series.hours, append=np.inf) > valid_hours
    kept = np.column_stack([np.ones(len(series), bool), lapses, lapses]).ravel()
    until = np.fmin(series.hours + valid_hours, end)
    hours = np.column_stack([series.hours, until, until]).ravel()
    values = np.column_stack([series.value, series.value, np.full(len(series), np.nan)]).ravel()
    return hours[kept], values[kept], np.tile([4, 0, 0], len(series))[kept]
