"""One stay on one time axis: events, scores, states, organ support and measurements."""

from collections.abc import Sequence

import numpy as np

from icu_models.clinical.scores.registry import BY_ORGAN
from icu_models.clinical.scores.sofa import SOFA
from icu_models.display import theme
from icu_models.sepsis import styles
from icu_models.sepsis.viewer.charts import curves, hover, lanes
from icu_models.sepsis.viewer.charts.panel import Panel, Spec
from icu_models.sepsis.viewer.stay import Stay

OTHER_SCORES = (*(published.key for published in BY_ORGAN), "stage", "nldss")
USUAL = (
    SOFA.key,
    "mean_arterial_pressure",
    "lactate",
    "heart_rate",
    "systolic_bp",
    "respiratory_rate",
    "temperature",
)
GAP, TITLE_HEIGHT = 4, 16
MARGIN = {"l": 34, "r": 20, "t": 64, "b": 36, "autoexpand": False}
ZOOMS = {"24 h": 24, "3 days": 72, "7 days": 168, "30 days": 720}


def timeline(stay: Stay, shown: Sequence[str] = USUAL) -> Spec:
    """`shown` names the other scores and the measurements to draw."""
    scores = [name for name in OTHER_SCORES if name in shown]
    measured = [name for name in shown if name not in OTHER_SCORES]
    staged = "stage" in shown
    upper = [lanes.marks(stay), curves.severity(stay, "ldss", 130, staged), lanes.sepsis3(stay)]
    upper += [*lanes.doses(stay), lanes.machines(stay)]
    upper += [curves.organ_score(stay, one.key) for one in BY_ORGAN if one.key in shown]
    if staged:
        upper.append(lanes.stages(stay))
    if "nldss" in shown:
        upper.append(curves.severity(stay, "nldss", 100, staged))
    groups = [(upper, hover.of_scores(stay, scores))]
    if measured:
        lower = [curves.measurement(stay, name) for name in measured]
        groups.append((lower, hover.of_measurements(stay, measured)))
    figure = _stacked(groups)
    figure["layout"] |= _time_axes(stay)
    _mark_moments(stay, figure["layout"])
    return figure


def _stacked(groups: list[tuple[list[Panel], Spec]]) -> Spec:
    """Each group's panels, and over them all one unseen axis with the group's hover box."""
    height = sum(_room(panel) for panels, _ in groups for panel in panels)
    layout, data, covers, top = _frame(height), [], [], height
    for panels, hovering in groups:
        covers.append((hovering, [(top - sum(map(_room, panels))) / height, top / height]))
        for panel in panels:
            top -= _room(panel)
            domain = [top / height, (top + panel.height) / height]
            axis = _add_axis(layout, {"domain": domain, **panel.axis})
            layout["shapes"] += [shape | {"yref": axis} for shape in panel.shapes]
            layout["annotations"] += [_LABEL | label | {"yref": axis} for label in panel.labels]
            if panel.title:
                layout["annotations"].append(_title(panel.title, domain[1]))
            data += [{"hoverinfo": "skip", **trace, "yaxis": axis} for trace in panel.traces]
    for hovering, domain in covers:
        axis = _add_axis(layout, {"domain": domain, "range": [0, 1], "visible": False})
        data.append(hovering | {"xaxis": "x2", "yaxis": axis})
    return {"data": data, "layout": layout}


def _room(panel: Panel) -> int:
    return panel.height + GAP + TITLE_HEIGHT * bool(panel.title)


def _add_axis(layout: Spec, axis: Spec) -> str:
    """Returns the name by which traces and shapes refer to it."""
    before = sum(name.startswith("yaxis") for name in layout)
    suffix = str(before + 1) if before else ""
    layout[f"yaxis{suffix}"] = _Y_AXIS | axis
    return f"y{suffix}"


_LABEL = {"showarrow": False, "font": {"size": 12}, "borderpad": 0}
_Y_AXIS = {
    "fixedrange": True,
    "zeroline": False,
    "gridcolor": theme.GRID,
    "tickfont": {"size": 11},
}


def _frame(height: int) -> Spec:
    return theme.LAYOUT | {
        "template": {},
        "height": height + MARGIN["t"] + MARGIN["b"],
        "margin": MARGIN,
        "plot_bgcolor": "rgba(0,0,0,0)",
        "hovermode": "x unified",
        "hoversubplots": "single",
        "hoverlabel": {"bgcolor": "white"},
        "hoverdistance": -1,
        "dragmode": "zoom",
        "showlegend": False,
        "shapes": [],
        "annotations": [],
    }


def _time_axes(stay: Stay) -> Spec:
    (start, end), (first, last) = stay.shown_hours, stay.extent
    whole = stay.clock.positions([start, end])
    axis: Spec = {"range": whole, "anchor": "free", "zeroline": False, "tickfont": {"size": 11}}
    if stay.clock.zero is None:
        axis |= {"type": "linear", "ticksuffix": " h", "tickformat": "~f", "hoverformat": ".2~f"}
    else:
        day, date = ("%a %-d %b", "%-d %b") if stay.clock.dated else ("day %-j", "day %-j")
        stops = [
            {"dtickrange": [None, 86_399_000], "value": f"%H:%M\n{day}"},
            {"dtickrange": [86_400_000, None], "value": date},
        ]
        axis |= {"type": "date", "tickformatstops": stops, "hoverformat": f"{day} %H:%M"}
    axis |= {"tickmode": "auto", "tickangle": 0}
    spikes = {"spikemode": "across", "spikethickness": 1, "spikecolor": theme.MUTED}
    zooms = {
        f"Last {label}": stay.clock.positions([last - hours, last + hours / 50])
        for label, hours in ZOOMS.items()
        if 1.25 * hours < end - start
    }
    if first < start:
        zooms["Earlier too"] = stay.clock.positions([first - (end - first) / 100, end])
    return {
        "xaxis": axis | {"side": "top", "position": 1, "gridcolor": theme.GRID},
        "xaxis2": axis | spikes | {"position": 0, "matches": "x", "showgrid": False},
        "updatemenus": [_zoom_buttons({"Whole stay": whole, **zooms})],
    }


def _zoom_buttons(ranges: dict[str, list]) -> Spec:
    return {
        "type": "buttons",
        "direction": "right",
        "showactive": False,
        **{"x": 0, "xanchor": "left", "y": 1, "yanchor": "bottom", "pad": {"b": 30}},
        **{"font": {"size": 11}, "bordercolor": theme.GRID},
        "buttons": [
            {"label": label, "method": "relayout", "args": [{"xaxis.range": span}]}
            for label, span in ranges.items()
        ],
    }


def _title(text: str, y: float) -> Spec:
    place = {"xref": "paper", "x": 0, "yref": "paper", "y": y, "bgcolor": "white"}
    return _LABEL | place | {"text": text, "xanchor": "left", "yanchor": "bottom"}


def _mark_moments(stay: Stay, layout: Spec) -> None:
    """Lines through every panel at each onset and a death, and shade where the score misleads."""

    def through(start: float, end: float) -> Spec:
        x0, x1 = stay.clock.positions([start, end])
        return {"x0": x0, "x1": x1, "yref": "paper", "y0": 0, "y1": 1}

    def shade(start: float, end: float) -> None:
        grey = {"fillcolor": theme.MUTED, "opacity": 0.13, "line": {"width": 0}}
        layout["shapes"].append(through(start, end) | grey | {"type": "rect"})

    onset = {"color": styles.EVENTS["shock_onset"].colour, "width": 1, "dash": "dash"}
    layout["shapes"] += [through(x, x) | {"type": "line", "line": onset} for x in stay.onsets.hours]
    (first, last), endings = stay.extent, stay.ward.endings
    if stay.began_before_admission:
        shade(min(first, stay.shown_hours[0]), 0)
    withdrawal, death = endings.withdrawal[stay.row], endings.death[stay.row]
    if np.isfinite(withdrawal):
        shade(withdrawal, last)
    if death <= last:
        line = {"color": theme.INK, "width": 2}
        layout["shapes"].append(through(death, death) | {"type": "line", "line": line})
    ending = {"support stopped": np.isfinite(withdrawal), "died": death <= last}
    if text := ", then ".join(words for words, holds in ending.items() if holds):
        place = {"x": stay.clock.positions([last])[0], "xanchor": "right", "xshift": -2}
        place |= {"yref": "paper", "y": layout["yaxis2"]["domain"][0], "yanchor": "bottom"}
        layout["annotations"].append(_LABEL | place | {"text": text, "bgcolor": "white"})
