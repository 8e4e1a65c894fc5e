"""Charts of a validation's aggregate."""

from collections.abc import Callable, Sequence

import numpy as np

from icu_models.display.theme import LAYOUT, MUTED, Figure, Style, chart_text, figure, titled
from icu_models.mortality.plain_json import Json
from icu_models.mortality.risks import caption, model_style
from icu_models.mortality.validation.performance import HISTOGRAM_EDGES

Panel = tuple[str, str, Json]
"""A title, a model's name, and its figures."""

OUTCOMES = {
    "survived": Style("Survived", "#6699CC", "circle-open"),
    "died": Style("Died", "#994455", "x"),
}
PANELS_ACROSS = 3
PANEL_HEIGHT = 215
PERCENT = {"tickformat": ".0%"}
WHOLE_RANGE = {"range": [-0.01, 1.01], "dtick": 0.25, **PERCENT}
SIDE_LEGEND = {"x": 1.02, "y": 1}
GUIDE = {"mode": "lines", "hoverinfo": "skip", "line": {"color": MUTED, "width": 1, "dash": "dot"}}
DIAGONAL = {"x": [0, 1], "y": [0, 1], "showlegend": False, **GUIDE}


def roc_curves(models: Json) -> Figure:
    return figure(
        [DIAGONAL, *(_curve(name, model, **model["roc"]) for name, model in models.items())],
        420,
        xaxis=titled("Survivors flagged (1 − specificity)", constrain="domain", **WHOLE_RANGE),
        yaxis=titled("Deaths flagged (sensitivity)", **WHOLE_RANGE),
        legend=SIDE_LEGEND,
    )


def precision_recall_curves(models: Json) -> Figure:
    return figure(
        [_curve(name, model, **model["precision_recall"]) for name, model in models.items()],
        420,
        xaxis=titled("Deaths flagged (recall)", **WHOLE_RANGE),
        yaxis=titled("Flagged patients who died (precision)", **WHOLE_RANGE),
        legend=SIDE_LEGEND,
    )


def decision_curves(decision: Json, models: Json) -> Figure:
    thresholds, mortality = decision["thresholds"], decision["deaths"] / decision["n"]
    everyone = GUIDE | {"line": {"color": MUTED, "width": 1, "dash": "dash"}}
    return figure(
        [
            *(_curve(n, models[n], thresholds, y) for n, y in decision["models"].items()),
            {"name": "Flag everyone", "x": thresholds, "y": decision["everyone"], **everyone},
            {"name": "Flag nobody", "x": [0, thresholds[-1]], "y": [0, 0], **GUIDE},
        ],
        420,
        xaxis=titled("Risk at which a patient is flagged", **PERCENT),
        yaxis=titled("Net benefit", range=[-0.2 * mortality, 1.05 * mortality]),
        legend=SIDE_LEGEND,
    )


def panel_each(models: Json) -> list[Panel]:
    return [(caption(name, model), name, model) for name, model in models.items()]


def calibration_curves(panels: Sequence[Panel]) -> Figure:
    """All on one scale."""
    bins = [group for _, _, model in panels for group in model["calibration"]]
    top = min(1.02, 1.05 * max(max(b["predicted"], b["observed"]["high"]) for b in bins))
    scale = {"range": [0, top], "dtick": 0.5 if top > 0.8 else 0.2 if top > 0.4 else 0.1, **PERCENT}
    return _grid(
        panels,
        lambda name, model: [DIAGONAL, _calibration(name, model["calibration"])],
        titled("Predicted risk", **scale),
        titled("Died", **scale),
    )


def risk_distributions(panels: Sequence[Panel]) -> Figure:
    first = panels[0][1]
    return _grid(
        panels,
        lambda name, model: [_histogram(key, model[key], name == first) for key in OUTCOMES],
        titled("Predicted risk", **WHOLE_RANGE | {"dtick": 0.5}),
        titled("Share of group", rangemode="tozero", **PERCENT),
    )


def _curve(name: str, model: Json, x: list[float], y: list[float]) -> Figure:
    style = model_style(name)
    return {
        "name": chart_text(caption(name, model)),
        "x": x,
        "y": y,
        "mode": "lines+markers",
        "line": {"color": style.colour, "dash": style.dash, "width": 2},
        "marker": {"symbol": style.marker, "size": 7, "maxdisplayed": 5},
    }


def _calibration(name: str, bins: list[Json]) -> Figure:
    style = model_style(name)
    observed, low, high = np.array(
        [[group["observed"][key] for group in bins] for key in ("value", "low", "high")]
    )
    return {
        "x": [group["predicted"] for group in bins],
        "y": observed.tolist(),
        "customdata": [group["n"] for group in bins],
        "error_y": {
            "array": (high - observed).tolist(),
            "arrayminus": (observed - low).tolist(),
            "thickness": 1,
            "width": 0,
        },
        "mode": "lines+markers",
        "line": {"color": style.colour, "width": 1.5},
        "marker": {"symbol": style.marker, "size": 6},
        "showlegend": False,
        "hovertemplate": "%{customdata:,} stays: %{x:.1%} predicted, %{y:.1%} died<extra></extra>",
    }


def _histogram(outcome: str, distribution: Json, in_legend: bool) -> Figure:
    style = OUTCOMES[outcome]
    shares = (np.array(distribution["counts"]) / sum(distribution["counts"])).tolist()
    return {
        "name": style.label,
        "x": HISTOGRAM_EDGES.tolist(),
        "y": [*shares, shares[-1]],
        "mode": "lines",
        "line": {"color": style.colour, "shape": "hv", "width": 2 if outcome == "died" else 1},
        "fill": "none" if outcome == "died" else "tozeroy",
        "legendgroup": outcome,
        "showlegend": in_legend,
    }


def _grid(
    panels: Sequence[Panel],
    traces_of: Callable[[str, Json], list[Figure]],
    x_axis: Figure,
    y_axis: Figure,
) -> Figure:
    across = min(PANELS_ACROSS, max(len(panels), 2))
    down = -(-len(panels) // across)
    traces, headings, axes = [], [], {}
    for place, (title, name, model) in enumerate(panels):
        number = str(place + 1) if place else ""
        x, y = f"x{number}", f"y{number}"
        traces += [trace | {"xaxis": x, "yaxis": y} for trace in traces_of(name, model)]
        at_bottom, at_left = place + across >= len(panels), place % across == 0
        axes[f"xaxis{number}"] = x_axis | ({} if at_bottom else {"title": {"text": ""}})
        axes[f"yaxis{number}"] = y_axis | ({} if at_left else {"title": {"text": ""}})
        position = {"xref": f"{x} domain", "yref": f"{y} domain", "x": 0.5, "y": 1}
        text = f"<b>{chart_text(title).replace(' (', '<br>(')}</b>"
        headings.append({"text": text, "showarrow": False, "yanchor": "bottom", **position})
    grid = {"rows": down, "columns": across, "pattern": "independent", "xgap": 0.25, "ygap": 0.35}
    legend = {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top"}
    margin = LAYOUT["margin"] | {"t": 52}
    height = PANEL_HEIGHT * down + 100
    return figure(
        traces, height, grid=grid, annotations=headings, legend=legend, margin=margin, **axes
    )
