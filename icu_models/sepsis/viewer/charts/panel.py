"""A panel of a stay's timeline, and the pieces that panels share."""

import textwrap
from dataclasses import dataclass, field
from typing import Any

from icu_models.display import theme

Spec = dict[str, Any]

# Choosing an hour selects a point, and Plotly would dim all the others.
UNDIMMED = {"unselected": {"marker": {"opacity": 1}}}


@dataclass
class Panel:
    """`axis` is the y axis; shapes and labels are in its units, and in fractions of the width."""

    height: int
    traces: list[Spec]
    axis: Spec
    title: str = ""
    shapes: list[Spec] = field(default_factory=list)
    labels: list[Spec] = field(default_factory=list)


def band(low: float, high: float, colour: str, opacity: float) -> Spec:
    box = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": low, "y1": high}
    return box | {"fillcolor": colour, "opacity": opacity, "line": {"width": 0}, "layer": "below"}


def lane_axis(labels: list[str]) -> Spec:
    return {
        "range": [len(labels), 0],
        "tickvals": [lane + 0.5 for lane in range(len(labels))],
        "ticktext": labels,
        "showgrid": False,
    }


def side_label(y: float, text: str) -> Spec:
    return {"xref": "paper", "x": 1, "xanchor": "left", "xshift": 3, "y": y, "text": text}


def wrapped(text: str, width: int = 48) -> str:
    return "<br>".join(map(theme.chart_text, textwrap.wrap(str(text), width, max_lines=6)))


def faint(text: str) -> str:
    return f'<br><span style="color:{theme.MUTED}">{text}</span>' if text else ""
