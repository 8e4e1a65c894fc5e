"""One stay on one time axis: events, scores, stage, organ support and measurements."""

from collections.abc import Sequence

from icu_models.clinical.scores.registry import BY_ORGAN
from icu_models.display import theme
from icu_models.sepsis import styles
from icu_models.sepsis.viewer.charts import curves, lanes
from icu_models.sepsis.viewer.charts.panel import Panel, Spec
from icu_models.sepsis.viewer.stay import Stay

OTHER_SCORES = ("nldss", *(published.key for published in BY_ORGAN))
USUAL = (
    "heart_rate",
    "systolic_bp",
    "mean_arterial_pressure",
    "respiratory_rate",
    "temperature",
    "lactate",
)
GAP = 9
MARGIN = {"l": 112, "r": 100, "t": 66, "b": 78, "autoexpand": False}
ZOOMS = {"24 h": 24, "3 days": 72, "7 days": 168, "30 days": 720}


def timeline(stay: Stay, shown: Sequence[str] = USUAL, chosen_hour: int | None = None) -> Spec:
    """`shown` names the other scores and the measurements to draw."""
    stack = [lanes.marks(stay), curves.severity(stay, "ldss", 170, chosen_hour)]
    stack.append(lanes.stage_and_support(stay))
    if "nldss" in shown:
        stack.append(curves.severity(stay, "nldss", 120))
    stack += [curves.organ_score(stay, one.key) for one in BY_ORGAN if one.key in shown]
    stack += [curves.measurement(stay, name) for name in shown if name not in OTHER_SCORES]
    figure = _stacked([panel for panel in stack if panel.traces])
    figure["layout"]["shapes"] += [_onset_line(x) for x in stay.clock.positions(stay.onsets.hours)]
    figure["layout"] |= _time_axes(stay)
    # Plotly draws the lower axis only for a trace of its own, so this legend entry sits on it.
    swatch = {"symbol": "square", "size": 12, "color": curves.NORMAL_COLOUR}
    key = {"name": "Normal range", "mode": "markers", "marker": swatch, "hoverinfo": "skip"}
    figure["data"].append({"x": [None], "y": [None], "xaxis": "x2", **key})
    return figure


def _stacked(stack: list[Panel]) -> Spec:
    height = sum(panel.height + GAP for panel in stack)
    layout = _frame(height)
    data, top = [], height - GAP // 2
    in_legend: set[str | None] = set()
    for number, panel in enumerate(stack, 1):
        suffix = "" if number == 1 else str(number)
        domain = [(top - panel.height) / height, top / height]
        top -= panel.height + GAP
        layout[f"yaxis{suffix}"] = {"domain": domain, **_Y_AXIS, **panel.axis}
        layout["shapes"] += [shape | {"yref": f"y{suffix}"} for shape in panel.shapes]
        layout["annotations"] += [_LABEL | label | {"yref": f"y{suffix}"} for label in panel.labels]
        if panel.title:
            layout["annotations"].append(_title(panel.title, sum(domain) / 2))
            layout["shapes"].append(_rule(domain[0]))
        for trace in panel.traces:
            first = trace.get("name") in {"Measured", "Carried forward"} - in_legend
            in_legend.add(trace.get("name"))
            data.append({"showlegend": first, **trace, "type": "scatter", "yaxis": f"y{suffix}"})
    return {"data": data, "layout": layout}


_LABEL = {"showarrow": False, "font": {"size": 12}}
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
        "hovermode": "x unified",
        "hoversubplots": "axis",
        "hoverdistance": 10,
        "dragmode": "zoom",
        "legend": {
            **{"orientation": "h", "x": 0, "xref": "container", "y": 0, "yref": "container"},
            **{"yanchor": "bottom", "font": {"size": 12}, "traceorder": "normal"},
            **{"bgcolor": "rgba(0,0,0,0)", "itemclick": False, "itemdoubleclick": False},
        },
        "shapes": [],
        "annotations": [],
    }


def _time_axes(stay: Stay) -> Spec:
    start, end = stay.grid.hours[0] - 0.5, stay.grid.hours[-1] + 1
    whole = stay.clock.positions([start, end])
    axis: Spec = {
        "range": whole,
        "anchor": "free",
        "zeroline": False,
        "tickmode": "auto",
        "tickfont": {"size": 11},
    }
    if stay.clock.zero is None:
        axis |= {"type": "linear", "ticksuffix": " h", "tickformat": "~f", "hoverformat": ".1~f"}
    else:
        stops = [
            {"dtickrange": [None, 86_399_000], "value": "%H:%M\n%a %-d %b"},
            {"dtickrange": [86_400_000, None], "value": "%-d %b"},
        ]
        axis |= {"type": "date", "tickformatstops": stops, "hoverformat": "%a %-d %b %H:%M"}
    spikes = {"spikemode": "across", "spikethickness": 1, "spikecolor": theme.MUTED}
    zooms = {
        f"Last {label}": stay.clock.positions([end - 1 - hours, end])
        for label, hours in ZOOMS.items()
        if 1.25 * hours < end - start
    }
    return {
        "xaxis": axis | spikes | {"side": "top", "position": 1, "gridcolor": theme.GRID},
        "xaxis2": axis | {"position": 0, "overlaying": "x", "matches": "x", "showgrid": False},
        "updatemenus": [_zoom_buttons({"Whole stay": whole, **zooms})],
    }


def _zoom_buttons(ranges: dict[str, list]) -> Spec:
    return {
        "type": "buttons",
        "direction": "right",
        "showactive": False,
        **{"x": 0, "xanchor": "left", "y": 1, "yanchor": "bottom", "pad": {"b": 32}},
        **{"font": {"size": 11}, "bordercolor": theme.GRID},
        "buttons": [
            {"label": label, "method": "relayout", "args": [{"xaxis.range": span}]}
            for label, span in ranges.items()
        ],
    }


def _title(text: str, y: float) -> Spec:
    place = {"xref": "paper", "x": 0, "xshift": -MARGIN["l"], "yref": "paper", "y": y}
    return _LABEL | place | {"text": text, "xanchor": "left", "yanchor": "middle", "align": "left"}


def _rule(y: float) -> Spec:
    place = {"xref": "paper", "x0": 0, "x1": 1, "yref": "paper", "y0": y, "y1": y}
    return {"type": "line", **place, "line": {"color": "#C9D1D9", "width": 1}}


def _onset_line(x: float | str) -> Spec:
    line = {"color": styles.EVENTS["shock_onset"].colour, "width": 1.2, "dash": "dash"}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}
