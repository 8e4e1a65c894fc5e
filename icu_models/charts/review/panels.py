"""The panels of a stay's timeline. `timeline.py` stacks them on one time axis."""

import textwrap
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from icu_models.charts import theme
from icu_models.concepts.dictionary import VARIABLES
from icu_models.features.series import Series
from icu_models.features.spans import Spans
from icu_models.scores.sepsis_stage import STAGES
from icu_models.studies.review.stay import Stay
from icu_models.studies.review.ward import STAGE_NAMES, SUPPORT
from icu_models.studies.review.words import reading, support_phrase

Spec = dict[str, Any]

LANE_HEIGHT = 17
# Of the markers in view. A long stay shows its line, and every point once it is zoomed.
MOST_MARKERS = 200
READING_COLOUR = "#33475B"
SUPPORT_COLOURS = {"ventilated": "#6699CC", "renal_replacement": "#44AA99"}
NORMAL_COLOUR = "#E8F2EA"
DRUG_COLOUR = "#7A68A6"
_STEADY_MARKER = {"unselected": {"marker": {"opacity": 1}}}


@dataclass
class Panel:
    """`axis` is the y axis; shapes and labels are in its units, and in fractions of the width."""

    height: int
    traces: list[Spec]
    axis: Spec
    title: str = ""
    shapes: list[Spec] = field(default_factory=list)
    labels: list[Spec] = field(default_factory=list)


def marks(stay: Stay) -> Panel:
    """Onsets, boluses and events, each kind on its own line."""
    event_hours, events = stay.events
    kinds = {
        "event": (event_hours, [_wrapped(text) for text in events]),
        "fluid_bolus": (stay.boluses.hours, [f"{ml:,.0f} mL" for ml in stay.boluses.value]),
        "shock_onset": (stay.onsets.hours, [stay.onset_basis] * len(stay.onsets)),
    }
    traces, labels = [], []
    for kind, (hours, texts) in kinds.items():
        if not texts:
            continue
        style = theme.EVENTS[kind]
        labels.append(style.label)
        traces.append(
            {
                "name": style.label,
                "x": stay.clock.positions(hours),
                "y": [len(traces) + 0.5] * len(texts),
                # The hover box is headed with the nearest hour, which may not be the mark's.
                "text": [f"{stay.clock.tell(h)}: {t}" for h, t in zip(hours, texts, strict=True)],
                "mode": "markers",
                "marker": {"symbol": style.marker, "color": style.colour, "size": 11},
                "hovertemplate": f"{style.label}, %{{text}}<extra></extra>",
                **_STEADY_MARKER,
            }
        )
    return Panel(LANE_HEIGHT * len(traces), traces, _lanes(labels))


def severity(stay: Stay, name: str, height: int, chosen: int | None = None) -> Panel:
    """A learned score, in front of the middle half of each stage's scores."""
    scores, ranges = stay.scores(name), stay.course.model.stage_ranges.get(name, {})
    trace = _score_trace(stay, name, "%{y:.1f}")
    if chosen is not None:
        trace["selectedpoints"] = [chosen - int(stay.grid.hours[0])]
    shapes, labels = stage_ranges(ranges)
    axis = {"range": score_range(scores, ranges), "showgrid": False}
    title = f"<b>{trace['name']}</b>" + _faint("Bands: typical<br>of each stage" * bool(ranges))
    return Panel(height, [trace], axis, title, shapes, labels)


def sofa(stay: Stay) -> Panel:
    trace = _score_trace(stay, "sofa", "%{y}")
    trace["line"]["shape"] = "hv"
    top = np.nanmax(stay.scores("sofa"), initial=4)
    return Panel(70, [trace], {"range": [-0.1 * top, 1.15 * top], "nticks": 4}, "<b>SOFA</b>")


def stage_ranges(ranges: dict[str, tuple[float, float, float]]) -> tuple[list[Spec], list[Spec]]:
    """Pale bands, and a solid bar for each at the edge, because the bands overlap."""
    shapes, labels = [], []
    for place, stage in enumerate(stage for stage in STAGES if stage in ranges):
        low, median, high = ranges[stage]
        style = theme.STAGES[stage]
        opacity = {"none": 0.6, "sirs": 0.3, "severe_sepsis": 0.16, "septic_shock": 0.11}[stage]
        bar = {"xsizemode": "pixel", "xanchor": 1, "x0": 2 + 5 * (place % 2)}
        shapes.append(band(low, high, style.colour, opacity))
        shapes.append(band(low, high, style.colour, 1) | bar | {"x1": bar["x0"] + 4})
        labels.append(_side_label(median, style.label) | {"xshift": 12})
    return shapes, labels


def score_range(scores: np.ndarray, ranges: dict[str, tuple[float, float, float]]) -> list[float]:
    """Wide enough for every stage, so that a quiet stay's noise is not magnified."""
    values = np.append(scores[np.isfinite(scores)], [0, 1, *np.ravel(list(ranges.values()))])
    margin = 0.06 * np.ptp(values)
    return [values.min() - margin, values.max() + margin]


def band(low: float, high: float, colour: str, opacity: float) -> Spec:
    box = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": low, "y1": high}
    return box | {"fillcolor": colour, "opacity": opacity, "line": {"width": 0}, "layer": "below"}


def stage_and_support(stay: Stay) -> Panel:
    """The stage, and under it a lane for each drug and machine. A drug's height is its dose."""
    hours, stages = stay.grid.hours, stay.stages
    changes = np.flatnonzero(np.append(True, np.diff(stages) != 0))
    start, end = hours[changes], np.append(hours[changes[1:]], hours[-1] + 1)
    traces, labels = [], []
    for index, name in enumerate(STAGE_NAMES):
        own = stages[changes] % len(STAGE_NAMES) == index
        if own.any():
            style = theme.STAGES[name]
            presumed = name == "septic_shock" and stay.course.stages.presumed[stay.row]
            legend = {"name": style.label + " (presumed)" * int(presumed), "showlegend": True}
            traces.append(_blocks(stay, start[own], end[own], 0, 1, style.colour) | legend)
    for lane, (name, spans) in enumerate(stay.support.items(), 1):
        share = 0.25 + 0.75 * spans.value / spans.value.max()
        colour, until = SUPPORT_COLOURS.get(name, DRUG_COLOUR), np.fmin(spans.end, hours[-1] + 1)
        traces.append(_blocks(stay, spans.start, until, lane, share, colour))
        if peak := _peak(name, spans):
            labels.append(_side_label(lane + 0.5, peak))
    lanes = ["Stage", *(SUPPORT[name] for name in stay.support)]
    traces.append(_hover_of_lanes(stay))
    return Panel(LANE_HEIGHT * len(lanes), traces, _lanes(lanes), labels=labels)


def measurement(stay: Stay, name: str) -> Panel:
    """Filled points were measured and hollow ones carried forward. The line breaks at a lapse."""
    variable, unit = VARIABLES[name], stay.ward.units[name]
    measured, carried = stay.readings(name), stay.carried_forward(name)
    title = _wrapped(variable.label, 14) + _faint(unit.name)
    if not len(measured):
        label = {"xref": "paper", "x": 0.5, "y": 0.5, "text": "not measured"}
        return Panel(30, [{"x": [], "y": []}], _lanes([""]), title, labels=[label])
    line = {"color": READING_COLOUR, "width": 1}
    hover = f"{variable.label} %{{y:.4~r}} {unit.name}"
    traces = [
        _reading_trace(stay, _broken_at_lapses(measured, variable.valid_hours or 0), hover)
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
    labels = [_side_label(now, f"<b>{reading(name, now)}</b>")] if np.isfinite(now) else []
    return Panel(58, traces[: 1 + bool(len(carried))], axis, title, shapes, labels)


def _score_trace(stay: Stay, name: str, value: str) -> Spec:
    style = theme.model_style(name)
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
        **_STEADY_MARKER,
    }


def _broken_at_lapses(series: Series, valid_hours: float) -> Series:
    after = np.flatnonzero(np.diff(series.hours) > valid_hours) + 1
    stay, hours = (np.insert(a, after, a[after]) for a in (series.stay, series.hours))
    return Series(stay, hours, np.insert(series.value, after, np.nan))


def _blocks(
    stay: Stay, start: np.ndarray, end: np.ndarray, lane: int, share: Any, colour: str
) -> Spec:
    """Rectangles standing on a lane's floor, as one filled outline."""
    floor = np.full(len(start), lane + 0.92)
    roof = floor - 0.84 * share
    return {
        "x": stay.clock.positions(np.column_stack([start, start, end, end]).ravel()),
        "y": np.column_stack([floor, roof, roof, floor]).ravel(),
        "mode": "none",
        "fill": "toself",
        "fillcolor": colour,
        "hoverinfo": "skip",
    }


def _hover_of_lanes(stay: Stay) -> Spec:
    texts = [f"Stage: {theme.STAGES[STAGE_NAMES[stage]].label}" for stage in stay.stages]
    for name, spans in stay.support.items():
        rates = spans.at(stay.grid)
        for hour in np.flatnonzero(rates):
            texts[hour] += f"<br>On {support_phrase(name, rates[hour])}"
    return {
        "x": stay.clock.positions(stay.grid.hours),
        "y": np.full(len(texts), 0.5),
        "text": texts,
        "mode": "lines",
        "line": {"width": 0},
        "hovertemplate": "%{text}<extra></extra>",
    }


def _peak(name: str, spans: Spans) -> str:
    dose = support_phrase(name, spans.value.max()).split()[1:]
    return f"peak {dose[0]}" if VARIABLES[name].unit and dose else ""


def _lanes(labels: list[str]) -> Spec:
    return {
        "range": [len(labels), 0],
        "tickvals": [lane + 0.5 for lane in range(len(labels))],
        "ticktext": labels,
        "showgrid": False,
    }


def _side_label(y: float, text: str) -> Spec:
    return {"xref": "paper", "x": 1, "xanchor": "left", "xshift": 3, "y": y, "text": text}


def _wrapped(text: str, width: int = 48) -> str:
    return "<br>".join(map(theme.chart_text, textwrap.wrap(str(text), width, max_lines=6)))


def _faint(text: str) -> str:
    return f'<br><span style="color:{theme.MUTED}">{text}</span>' if text else ""
