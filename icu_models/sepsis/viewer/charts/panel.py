"""A panel of a stay's timeline, and the pieces that panels share."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from icu_models.display import theme

Spec = dict[str, Any]

EMPTY: Spec = {"x": [], "y": []}  # Plotly leaves out an axis that has no trace
_GLYPHS = {"diamond-open": "◇", "circle": "●", "triangle-up": "▲", "triangle-down": "▼"}


@dataclass
class Panel:
    """`axis` is the y axis; shapes and labels are in its units, and in fractions of the width.

    The title stands above the panel, which leaves a phone's whole width to the plot.
    """

    height: int
    traces: list[Spec]
    axis: Spec
    title: str = ""
    shapes: list[Spec] = field(default_factory=list)
    labels: list[Spec] = field(default_factory=list)


def band(low: float, high: float, colour: str, opacity: float) -> Spec:
    box = {"type": "rect", "xref": "paper", "x0": 0, "x1": 1, "y0": low, "y1": high}
    return box | {"fillcolor": colour, "opacity": opacity, "line": {"width": 0}, "layer": "below"}


def filled(x: list, y: Any, colour: str) -> Spec:
    """A coloured outline. A gap in it starts another."""
    return {"x": x, "y": y, "mode": "none", "fill": "toself", "fillcolor": colour}


def lane_axis(lanes: int) -> Spec:
    return {"range": [lanes or 1, 0], "visible": False}


def inner_label(y: float, text: str) -> Spec:
    return {"xref": "paper", "x": 0, "xanchor": "left", "y": y, "text": text}


def swatch(colour: str, label: str, glyph: str = "■") -> str:
    return f' <span style="color:{colour}">{glyph}</span> {label} '


def key_of_marks(styles: Iterable[theme.Style]) -> str:
    return "".join(swatch(one.colour, one.label, _GLYPHS.get(one.marker, "■")) for one in styles)


def wrapped(text: str, width: int = 40) -> str:
    return "<br>".join(map(theme.chart_text, textwrap.wrap(str(text), width, max_lines=8)))


def faint(text: str) -> str:
    return f' <span style="color:{theme.MUTED}">{theme.chart_text(text)}</span>' if text else ""
