"""One patient's risk against one variable."""

from collections.abc import Sequence

from icu_models.display.theme import INK, Figure, chart_text, figure, titled
from icu_models.mortality.risks import MODELS


def risk_curve_figure(
    values: Sequence, risks: Sequence[float], title: str, own: Sequence, own_risk: float
) -> Figure:
    """`own` are the patient's values, which are marked at the patient's risk."""
    colour = MODELS["sicula_risk"].colour
    hover = {"hovertemplate": "%{x}: %{y:.1%}<extra></extra>"}
    curve: Figure = {"x": values, "y": risks, "name": "Similar patients with this value", **hover}
    if isinstance(values[0], str):
        curve |= {"type": "bar", "marker": {"color": colour}, "width": 0.4}
    else:
        curve |= {"mode": "lines", "line": {"color": colour, "width": 3}}
    patient = {
        "x": own,
        "y": [own_risk] * len(own),
        "name": "This patient",
        "mode": "markers",
        "marker": {"color": "white", "size": 11, "line": {"color": INK, "width": 2.5}},
        **hover,
    }
    up = titled("Died in hospital", tickformat=".1~%", rangemode="tozero")
    return figure([curve, patient], 340, xaxis=titled(chart_text(title)), yaxis=up, showlegend=True)
