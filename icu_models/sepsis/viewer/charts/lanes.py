"""The timeline's lanes: marks above the score, and the stage and organ support under it."""

from typing import Any

import numpy as np

from icu_models.sepsis import styles
from icu_models.sepsis.viewer.charts.panel import (
    UNDIMMED,
    Panel,
    Spec,
    lane_axis,
    side_label,
    wrapped,
)
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.ward import STAGE_NAMES, SUPPORT
from icu_models.sepsis.viewer.words import dose, support_phrase

LANE_HEIGHT = 17
SUPPORT_COLOURS = {"ventilated": "#6699CC", "renal_replacement": "#44AA99"}
DRUG_COLOUR = "#7A68A6"
# An unknown stage must not pass for a calm one.
HATCHED = {"shape": "/", "size": 5, "fgcolor": "#93A1AF", "bgcolor": "white"}


def marks(stay: Stay) -> Panel:
    """Onsets, boluses and events, each kind on its own line."""
    event_hours, events = stay.events
    kinds = {
        "event": (event_hours, [wrapped(text) for text in events]),
        "fluid_bolus": (stay.boluses.hours, [f"{ml:,.0f} mL" for ml in stay.boluses.value]),
        "shock_onset": (stay.onsets.hours, [stay.onset_basis] * len(stay.onsets)),
    }
    traces: list[Spec] = []
    labels = []
    for kind, (hours, texts) in kinds.items():
        if not texts:
            continue
        style = styles.EVENTS[kind]
        labels.append(style.label)
        traces.append(
            {
                "name": style.label,
                "x": stay.clock.positions(hours),
                "y": [len(traces) + 0.5] * len(texts),
                # The hover box is headed with the nearest hour, which may not be the mark's.
                "text": [f"{stay.clock.tell(h)}: {t}" for h, t in zip(hours, texts, strict=True)],
                "mode": "markers",
                "marker": {"symbol": style.marker, "color": style.colour, "size": 11},
                "hovertemplate": f"{style.label}, %{{text}}<extra></extra>",
                **UNDIMMED,
            }
        )
    return Panel(LANE_HEIGHT * len(traces), traces, lane_axis(labels))


def stage_and_support(stay: Stay) -> Panel:
    """The stage, and under it a lane for each drug and machine. A drug's height is its dose."""
    hours, stages = stay.grid.hours, stay.stages
    changes = np.flatnonzero(np.append(True, np.diff(stages) != 0))
    start, end = hours[changes], np.append(hours[changes[1:]], hours[-1] + 1)
    traces, labels = [], []
    for index, name in enumerate(STAGE_NAMES):
        own = stages[changes] % len(STAGE_NAMES) == index
        if own.any():
            style = styles.STAGES[name]
            presumed = name == "septic_shock" and stay.trajectory.stages.presumed[stay.row]
            legend = {"name": style.label + " (presumed)" * int(presumed), "showlegend": True}
            fill = {"fillpattern": HATCHED} if name == "unknown" else {}
            traces.append(_blocks(stay, start[own], end[own], 0, 1, style.colour) | legend | fill)
    for lane, (name, spans) in enumerate(stay.support.items(), 1):
        # One brief spike would flatten the rest of the lane.
        share = 0.25 + 0.75 * np.fmin(spans.value / np.quantile(spans.value, 0.95), 1)
        colour, until = SUPPORT_COLOURS.get(name, DRUG_COLOUR), np.fmin(spans.end, hours[-1] + 1)
        traces.append(_blocks(stay, spans.start, until, lane, share, colour))
        if peak := dose(name, spans.value.max()):
            labels.append(side_label(lane + 0.5, f"peak {peak}"))
    lanes = ["Stage", *(SUPPORT[name] for name in stay.support)]
    traces.append(_hover_of_lanes(stay))
    return Panel(LANE_HEIGHT * len(lanes), traces, lane_axis(lanes), labels=labels)


def _blocks(
    stay: Stay, start: np.ndarray, end: np.ndarray, lane: int, share: Any, colour: str
) -> Spec:
    """Rectangles standing on a lane's floor, as one filled outline."""
    floor = np.full(len(start), lane + 0.92)
    roof = floor - 0.84 * share
    return {
        "x": stay.clock.positions(np.column_stack([start, start, end, end]).ravel()),
        "y": np.column_stack([floor, roof, roof, floor]).ravel(),
        "mode": "none",
        "fill": "toself",
        "fillcolor": colour,
        "hoverinfo": "skip",
    }


def _hover_of_lanes(stay: Stay) -> Spec:
    texts = [f"Stage: {styles.STAGES[STAGE_NAMES[stage]].label}" for stage in stay.stages]
    for name, spans in stay.support.items():
        rates = spans.at(stay.grid)
        for hour in np.flatnonzero(rates):
            texts[hour] += f"<br>On {support_phrase(name, rates[hour])}"
    return {
        "x": stay.clock.positions(stay.grid.hours),
        "y": np.full(len(texts), 0.5),
        "text": texts,
        "mode": "lines",
        "line": {"width": 0},
        "hovertemplate": "%{text}<extra></extra>",
    }
