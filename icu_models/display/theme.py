"""One look for every chart: each model and stage keeps its colour and marker on every page.

The colours are Okabe and Ito's and Paul Tol's, which colour-blind readers can tell apart.
"""

import html
from dataclasses import dataclass
from typing import Any

from icu_models.clinical.scores.registry import SCORES

Figure = dict[str, Any]
"""A Plotly figure as a plain dict: building Plotly's checked objects takes longer than drawing."""


@dataclass(frozen=True)
class Style:
    label: str
    colour: str
    marker: str  # a Plotly symbol
    dash: str = "solid"


SCORE_STYLES = {key: Style(one.label, one.colour, one.marker) for key, one in SCORES.items()}

INK = "#1B2733"
MUTED = "#5B6875"
GRID = "#E6EBF0"

LAYOUT: dict[str, Any] = {
    "template": "none",
    "font": {"family": '"Source Sans", system-ui, sans-serif', "size": 13, "color": INK},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
    "margin": {"l": 56, "r": 16, "t": 32, "b": 48},
    "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
    "hoverlabel": {"namelength": -1},
}
AXIS: dict[str, Any] = {"gridcolor": GRID, "zeroline": False, "automargin": True}

# Plotly's logo and its sharing button lead to other hosts, so the buttons are listed by name.
PLOTLY_CONFIG: dict[str, Any] = {
    "displaylogo": False,
    "modeBarButtons": [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
    "responsive": True,
}


def chart_text(text: object) -> str:
    """`text` as a Plotly label that shows its characters: no tag, link, formula or template."""
    escaped = html.escape(str(text), quote=False)
    return escaped.replace("$", "&#36;").replace("%{", "%&#123;")


def figure(traces: list[Figure], height: int, **layout: Any) -> Figure:
    axes = {key: AXIS | value for key, value in layout.items() if key[1:5] == "axis"}
    return {"data": traces, "layout": LAYOUT | {"template": {}, "height": height} | layout | axes}


def titled(text: str, **axis: Any) -> Figure:
    return {"title": {"text": text, "standoff": 8}, **axis}
