"""The score around one shock onset or bolus, as in the paper's Figure 2c and 2d."""

import numpy as np

from icu_models.display import theme
from icu_models.sepsis import styles
from icu_models.sepsis.viewer.charts.curves import SHOCK_BAND, score_range, stage_ranges
from icu_models.sepsis.viewer.charts.panel import Spec
from icu_models.sepsis.viewer.episodes import Episode
from icu_models.sepsis.viewer.stay import Stay


def episode_chart(stay: Stay, episode: Episode) -> Spec:
    """Every episode of a stay has the same scale, so that they can be compared."""
    style, event = styles.MODELS["ldss"], styles.EVENTS[episode.kind]
    ranges = stay.trajectory.model.stage_ranges.get("ldss", {})
    shapes = [band | {"name": SHOCK_BAND, "showlegend": True} for band in stage_ranges(ranges)]
    means = [mean for mean in episode.means if np.isfinite(mean[2])]
    curve = {
        "name": style.label,
        "x": episode.hours,
        "y": episode.scores,
        "mode": "lines+markers",
        "line": {"color": style.colour, "width": 2.2},
        "marker": {"size": 4},
        "hovertemplate": "L-DSS %{y:.2f} at %{x:.1~f} h<extra></extra>",
    }
    levels = {
        "name": f"Mean of {episode.means[0][1] - episode.means[0][0]:g} h",
        "x": [x for start, end, _ in means for x in (start, end, None)],
        "y": [y for *_, mean in means for y in (mean, mean, None)],
        "mode": "lines",
        "line": {"color": theme.INK, "width": 2, "dash": "dot"},
        "hovertemplate": "Mean %{y:.2f}<extra></extra>",
    }
    moment = {"type": "line", "x0": 0, "x1": 0, "yref": "paper", "y0": 0, "y1": 1}
    across = {
        "title": {"text": f"Hours from {event.label.lower()}", "font": {"size": 12}, "standoff": 4},
        "range": [episode.hours[0] - 0.5, episode.hours[-1] + 0.5],
        "dtick": episode.means[0][1] - episode.means[0][0],
    }
    up = {"range": score_range(stay.scores(), ranges), "showgrid": False}
    layout = {
        "template": {},
        "height": 250,
        "margin": {"l": 28, "r": 20, "t": 26, "b": 40},
        "xaxis": theme.AXIS | across | {"fixedrange": True},
        "yaxis": theme.AXIS | up | {"fixedrange": True},
        "shapes": [*shapes, moment | {"line": {"color": event.colour, "width": 2}}],
    }
    return {"data": [curve, levels], "layout": theme.LAYOUT | layout}
