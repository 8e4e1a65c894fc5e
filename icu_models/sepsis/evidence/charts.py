"""The L-DSS paper's Figure 2, from the aggregate results of its experiments."""

import numpy as np

from icu_models.display.theme import INK, MUTED, Figure, figure, titled
from icu_models.sepsis.evidence import paper
from icu_models.sepsis.styles import EVENTS, MODELS, STAGES

HEIGHT = 360
# The band's own colour for "no SIRS" is too pale to draw a line in.
LINE_COLOURS = {"none": "#6699CC", "sirs": "#DDAA33"}


def learning_curve(curve: list[dict], accuracy: dict[str, dict]) -> Figure:
    """Figure 2a, with the paper's printed values as open markers."""
    pairs = [point["pairs"] for point in curve]
    ours = _estimates("L-DSS", pairs, curve, MODELS["ldss"].colour, "circle", digits=3)
    printed = {
        "name": "L-DSS in the paper",
        "x": list(paper.ACCURACY_BY_PAIRS),
        "y": list(paper.ACCURACY_BY_PAIRS.values()),
        "mode": "markers",
        "marker": {"symbol": "circle-open", "size": 9, "color": INK},
    }
    levels = [_level(name, pairs, accuracy[name]["value"]) for name in ("nldss", "apache2", "sofa")]
    ticks = [count for count in pairs if count in (120, 300, 1_200, 6_000, 60_000)]
    return figure(
        [*ours, *levels, printed],
        HEIGHT,
        xaxis=titled("Training pairs", type="log", tickvals=ticks, tickformat=","),
        yaxis=titled("Ordering accuracy"),
    )


def stage_densities(distribution: dict) -> Figure:
    """Figure 2b."""
    edges = np.array(distribution["edges"])
    traces = [
        {
            "name": STAGES[name].label,
            "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
            "y": stage["density"],
            "mode": "lines+markers",
            "line": {"color": LINE_COLOURS.get(name, STAGES[name].colour), "width": 2},
            "marker": {"symbol": STAGES[name].marker, "size": 7, "maxdisplayed": 10},
        }
        for name, stage in distribution["stages"].items()
    ]
    return figure(
        traces, HEIGHT, xaxis=titled("L-DSS"), yaxis=titled("Density", rangemode="tozero")
    )


def before_shock(result: dict) -> Figure:
    """Figure 2c, as a mean over patients."""
    names = ("Going into shock", "Matched, never in shock")
    return _trajectories(result, names, "shock_onset", "Hours from shock onset")


def around_bolus(result: dict) -> Figure:
    """Figure 2d, as a mean over boluses."""
    names = ("Bolus", "Equally hypotensive, no bolus")
    return _trajectories(result, names, "fluid_bolus", "Hours from the bolus, or the matched hour")


def _trajectories(result: dict, names: tuple[str, str], event: str, axis: str) -> Figure:
    looks = ((MODELS["ldss"].colour, "circle"), (MUTED, "square-open"))
    traces = []
    for name, group, look in zip(names, ("cases", "controls"), looks, strict=True):
        traces += _estimates(name, [point["hour"] for point in result[group]], result[group], *look)
    line = {"color": EVENTS[event].colour, "width": 1.5}
    moment = {"type": "line", "x0": 0, "x1": 0, "y0": 0, "y1": 1, "yref": "paper", "line": line}
    return figure(traces, HEIGHT, xaxis=titled(axis), yaxis=titled("Mean L-DSS"), shapes=[moment])


def _estimates(
    name: str, x: list[int], points: list[dict], colour: str, marker: str, digits: int = 2
) -> list[Figure]:
    """A line over the band of its 95% interval."""
    value, low, high = ([point[key] for point in points] for key in ("value", "low", "high"))
    band = {
        "x": x + x[::-1],
        "y": low + high[::-1],
        "mode": "none",
        "fill": "toself",
        "fillcolor": colour,
        "opacity": 0.15,
        "hoverinfo": "skip",
        "showlegend": False,
    }
    line = {
        "name": name,
        "x": x,
        "y": value,
        "mode": "lines+markers",
        "line": {"color": colour, "width": 2},
        "marker": {"symbol": marker, "size": 6},
        "yhoverformat": f".{digits}f",
    }
    return [band, line]


def _level(name: str, pairs: list[int], value: float) -> Figure:
    style = MODELS[name]
    # NL-DSS is fitted on the largest set of pairs alone.
    x = pairs[-1:] if name == "nldss" else [pairs[0], pairs[-1]]
    return {
        "name": style.label,
        "x": x,
        "y": [value] * len(x),
        "mode": "lines+markers" if len(x) > 1 else "markers",
        "line": {"color": style.colour, "dash": "dash", "width": 1.5},
        "marker": {"symbol": style.marker, "size": 8, "color": style.colour},
    }
