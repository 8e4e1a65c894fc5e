"""One look for every chart: each model and stage keeps its colour and marker on every page.

The colours are Okabe and Ito's and Paul Tol's, which colour-blind readers can tell apart.
"""

import html
from dataclasses import dataclass
from typing import Any

from icu_models.studies.validation.models import label


@dataclass(frozen=True)
class Style:
    label: str
    colour: str
    marker: str  # a Plotly symbol
    dash: str = "solid"


_MORTALITY_LOOKS = {
    "sicula_risk": ("#0072B2", "circle", "solid"),
    "saps2_risk": ("#E69F00", "square", "solid"),
    "apache2_risk": ("#009E73", "diamond", "solid"),
    "sofa_risk": ("#CC79A7", "triangle-up", "solid"),
    "sl1_risk": ("#56B4E9", "triangle-down", "dash"),
    "sl2_risk": ("#332288", "x", "dash"),
    "extended_risk": ("#000000", "star", "solid"),
    "extended_24_risk": ("#000000", "star", "solid"),
    "extended_48_risk": ("#663333", "star-open", "dash"),
    "saps2_refit_risk": ("#997700", "square-open", "dot"),
    "apache2_refit_risk": ("#225555", "diamond-open", "dot"),
    "apache4_risk": ("#D55E00", "hexagon", "dashdot"),
}
MODELS = {
    **{name: Style(label(name), *look) for name, look in _MORTALITY_LOOKS.items()},
    "ldss": Style("L-DSS", "#882255", "circle"),
    "nldss": Style("NL-DSS", "#44AA99", "cross", "dash"),
}
OTHER_MODEL_COLOUR = "#777777"

# Darker is sicker, so that the order survives in grey.
STAGES = {
    "none": Style("No SIRS", "#DDE8F0", "circle-open"),
    "sirs": Style("SIRS", "#FEDA8B", "circle"),
    "severe_sepsis": Style("Severe sepsis", "#F67E4B", "diamond"),
    "septic_shock": Style("Septic shock", "#A50026", "square"),
    "unknown": Style("Unknown", "#F4F4F4", "x-thin"),
}

EVENTS = {
    "shock_onset": Style("Shock onset", "#A50026", "triangle-down"),
    "fluid_bolus": Style("Fluid bolus", "#0077BB", "triangle-up"),
    "event": Style("Event", "#555555", "diamond-open"),
}

OUTCOMES = {
    "survived": Style("Survived", "#6699CC", "circle-open"),
    "died": Style("Died", "#994455", "x"),
}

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


def model_style(name: str) -> Style:
    """The style of a model, by its column (`saps2_risk`) or its score (`saps2`)."""
    known = MODELS.get(name) or MODELS.get(f"{name}_risk")
    return known or Style(chart_text(name), OTHER_MODEL_COLOUR, "circle-open", "dot")


def chart_text(text: object) -> str:
    """`text` as a Plotly label that shows its characters: no tag, link, formula or template."""
    escaped = html.escape(str(text), quote=False)
    return escaped.replace("$", "&#36;").replace("%{", "%&#123;")
