"""The timeline's lanes: marks above the score, and the states and organ support under it."""

from typing import Any

import numpy as np

from icu_models.clinical.spans import Spans
from icu_models.display.theme import Style
from icu_models.sepsis import styles
from icu_models.sepsis.viewer.charts.panel import (
    EMPTY,
    Panel,
    Spec,
    faint,
    filled,
    inner_label,
    key_of_marks,
    lane_axis,
    swatch,
)
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.support import SILENT_HOURS, Treatment
from icu_models.sepsis.viewer.ward import STAGE_NAMES
from icu_models.sepsis.viewer.words import dose
from icu_models.variables.dictionary import DRUGS

MARK_HEIGHT, LANE_HEIGHT, DOSE_HEIGHT = 12, 16, 36
DRUG_COLOUR, HELD_COLOUR, HATCH_COLOUR = "#5C7FBD", "#C5D3EC", "#93A1AF"
BRIEF_HOURS = 0.75
# An unknown state must not pass for a calm one.
HATCHED = {"shape": "/", "size": 5, "fgcolor": HATCH_COLOUR, "bgcolor": "white"}


def marks(stay: Stay) -> Panel:
    """Each kind on its own line."""
    traces = []
    for line, (kind, (hours, _)) in enumerate(stay.marks.items()):
        style = styles.EVENTS[kind]
        marker = {"symbol": style.marker, "color": style.colour, "size": 9}
        place = {"x": stay.clock.positions(hours), "y": [line + 0.5] * len(hours)}
        traces.append({"name": style.label, **place, "mode": "markers", "marker": marker})
    key = key_of_marks(styles.EVENTS[kind] for kind in stay.marks)
    key += swatch("#D5D9DD", "Before the ICU") if stay.began_before_admission else ""
    return Panel(MARK_HEIGHT * len(traces) or 1, traces or [EMPTY], lane_axis(len(traces)), key)


def sepsis3(stay: Stay) -> Panel:
    return _states(stay, "Sepsis-3", stay.scores("state"), list(styles.STATES.values()))


def stages(stay: Stay) -> Panel:
    presumed = ", shock presumed" if stay.trajectory.stages.presumed[stay.row] else ""
    named = [styles.STAGES[name] for name in STAGE_NAMES]
    return _states(stay, f"2012 stage{presumed}", stay.stages % len(named), named)


def doses(stay: Stay) -> list[Panel]:
    """A lane for each drug and unit, from 0 to its highest rate."""
    return [
        _dose(stay, drug, unit, rates)
        for drug in stay.treatments
        for unit, rates in drug.rates.items()
    ]


def machines(stay: Stay) -> Panel:
    """Whatever ran without a rate to draw."""
    traces: list[Spec] = []
    labels = []
    for one in stay.treatments:
        spans = Spans.added(one.running.valued(1), *(r.valued(-1) for r in one.rates.values()))
        if len(spans):
            floor = len(traces) + 0.92
            blocks = _blocks(
                stay, spans.start, spans.end, floor, floor - 0.84, styles.SUPPORT_COLOUR
            )
            labels.append(
                inner_label(floor - 0.42, one.label + ", dose unknown" * (one.name in DRUGS))
            )
            traces.append(blocks | {"name": one.label})
    return Panel(LANE_HEIGHT * len(traces) or 1, traces, lane_axis(len(traces)), labels=labels)


def _dose(stay: Stay, drug: Treatment, unit: str, rates: Spans) -> Panel:
    peak, now = rates.value.max(), rates.at(stay.grid.where(slice(-1, None)))[0]
    traces = [
        _blocks(stay, rates.start, rates.end, 0, rates.value, DRUG_COLOUR) | {"name": drug.label}
    ]
    title = f"<b>{drug.label}</b>{faint(unit)}" + (f" · last <b>{dose(now)}</b>" if now else "")
    held = drug.held.where(drug.held.start <= stay.grid.hours[-1] - SILENT_HOURS)
    if (level := rates.at(stay.at(*held.start))).any():
        traces.append(_blocks(stay, held.start, held.end, 0, level, HELD_COLOUR))
        title += swatch(HELD_COLOUR, "no stop recorded")
    top = _top_of_scale(rates, now)
    title += faint(f"briefly {dose(peak)}, off the scale") if top < peak else ""
    axis = {"range": [0, 1.05 * top], "tickvals": [top], "ticktext": [dose(top)]}
    return Panel(DOSE_HEIGHT, traces, axis, title)


def _top_of_scale(rates: Spans, now: float) -> float:
    """The highest rate, unless a flush of some minutes would flatten all the rest."""
    order = np.argsort(-rates.value)
    brief = np.cumsum((rates.end - rates.start)[order]) < BRIEF_HOURS
    lasting, peak = max(rates.value[order][brief.argmin()], now), rates.value.max()
    return lasting if peak > 3 * lasting else peak


def _states(stay: Stay, title: str, codes: np.ndarray, named: list[Style]) -> Panel:
    hours = stay.grid.hours
    changes = np.flatnonzero(np.append(True, np.diff(codes) != 0))
    start, end = hours[changes], np.append(hours[changes[1:]], np.inf)
    traces, title = [], f"<b>{title}</b> "
    for code in np.unique(codes)[::-1]:
        style, own = named[code], codes[changes] == code
        traces.append(
            _blocks(stay, start[own], end[own], 1, 0, style.colour) | {"name": style.label}
        )
        if style is styles.STAGES["unknown"]:
            traces[-1]["fillpattern"] = HATCHED
            title += swatch(HATCH_COLOUR, style.label, "▨")
        else:
            title += swatch(style.colour, style.label)
    return Panel(12, traces, lane_axis(1), title)


def _blocks(
    stay: Stay, start: np.ndarray, end: np.ndarray, floor: float, roof: Any, colour: str
) -> Spec:
    """Rectangles on one floor, as one filled outline. None outlasts the chart or the patient."""
    start, end = np.fmin(
        [start, end], np.fmin(stay.shown_hours[1], stay.ward.endings.death[stay.row])
    )
    x = stay.clock.positions(np.column_stack([start, start, end, end]).ravel())
    low, high = (np.broadcast_to(level, len(start)) for level in (floor, roof))
    return filled(x, np.column_stack([low, high, high, low]).ravel().tolist(), colour)
