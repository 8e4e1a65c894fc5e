"""What the hover box says.

Left to itself, Plotly takes each curve's nearest point, which may lie in the future. So only one
unseen trace answers, with the values in force at each moment.
"""

from collections.abc import Sequence

import numpy as np

from icu_models.clinical.series import Points
from icu_models.display.theme import chart_text
from icu_models.sepsis import styles
from icu_models.sepsis.viewer.charts.panel import Spec, wrapped
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.support import Treatment
from icu_models.sepsis.viewer.ward import STAGE_NAMES
from icu_models.sepsis.viewer.words import dose, duration, reading, with_unit
from icu_models.variables.dictionary import DRUGS, VARIABLES

MOST_MOMENTS = 3000


def of_scores(stay: Stay, names: Sequence[str]) -> Spec:
    """Scores and states at each whole hour, marks at their own times, and support at both."""
    at = _moments(stay, [hours for hours, _ in stay.marks.values()])
    texts = np.full(len(at), "", object)
    texts[np.searchsorted(at.key, stay.grid.key)] = _hourly(stay, names)
    for one in stay.treatments:
        texts += _treatment(one, at)
    for hours, notes in stay.marks.values():
        for row, note in zip(np.searchsorted(at.key, stay.at(*hours).key), notes, strict=True):
            texts[row] += f"<b>{wrapped(note)}</b><br>"
    return _trace(stay, at, texts)


def of_measurements(stay: Stay, names: Sequence[str]) -> Spec:
    """The last reading of each, with its age, for as long as it counts."""
    readings = {name: stay.readings(name) for name in names}
    times = [series.hours for series in readings.values()]
    at = _moments(stay, times)
    if len(at) > MOST_MOMENTS:
        at = stay.grid
    texts = np.full(len(at), "", object)
    for name, series in readings.items():
        label, unit = VARIABLES[name].label, stay.ward.units[name].name
        values, ages = series.latest(at, stay.valid_hours(name)), series.age(at)
        known = np.isfinite(values)
        levels, level = np.unique(values[known], return_inverse=True)
        worded = [f"{label} <b>{with_unit(reading(name, v), unit)}</b>" for v in levels.tolist()]
        spans, span = np.unique(ages[known], return_inverse=True)
        old = [f", {duration(age)} old<br>" if age else "<br>" for age in spans.tolist()]
        texts[known] += np.array(worded, object)[level] + np.array(old, object)[span]
    return _trace(stay, at, texts)


def _treatment(one: Treatment, at: Points) -> np.ndarray:
    undosed = f"{one.label}{', dose unknown' if one.name in DRUGS else ''}<br>"
    lines = np.where(one.running.at(at) > 0, undosed, "").astype(object)
    for unit, rates in one.rates.items():
        levels, place = np.unique(rates.at(at), return_inverse=True)
        worded = [f"{one.label} {dose(level)} {chart_text(unit)}<br>" for level in levels.tolist()]
        lines = np.where(levels[place] > 0, np.array(worded, object)[place], lines)
    return lines


def _hourly(stay: Stay, names: Sequence[str]) -> np.ndarray:
    def numbers(template: str, name: str, least: float = 0) -> np.ndarray:
        values = stay.scores(name).tolist()
        return np.array([template.format(v) if v >= least else "" for v in values], object)

    states = np.array([f"{one.label}<br>" for one in styles.STATES.values()], object)
    stages = np.array([f"2012 stage: {styles.STAGES[n].label}<br>" for n in STAGE_NAMES], object)
    texts = numbers("<b>L-DSS {:.1f}</b><br>", "ldss")
    texts += numbers("of which support {:.1f}<br>", "ldss_support", least=0.05)
    texts += states[stay.scores("state")]
    for name in names:
        if name == "stage":
            texts += stages[stay.stages]
        else:
            decimals = 1 if name == "nldss" else 0
            texts += numbers(f"{styles.MODELS[name].label} {{:.{decimals}f}}<br>", name, -np.inf)
    return texts


def _moments(stay: Stay, times: list[np.ndarray]) -> Points:
    hours = np.concatenate([stay.grid.hours, *times])
    every = Points(np.full(len(hours), stay.row), hours)
    return every.where(np.unique(every.key, return_index=True)[1])


def _trace(stay: Stay, at: Points, texts: np.ndarray) -> Spec:
    explained = np.clip(np.ceil(at.hours.round(4)), *stay.grid.hours[[0, -1]])
    return {
        "x": stay.clock.positions(at.hours),
        "y": [0.5] * len(at),
        "text": [text.removesuffix("<br>") or "Nothing current" for text in texts],
        # A click selects only a trace with markers. It comes back with the hour to explain.
        "customdata": explained.astype(int).tolist(),
        "mode": "markers",
        "marker": {"color": "rgba(0,0,0,0)", "maxdisplayed": 1},
        "hoverinfo": "text",
        "hovertemplate": "%{text}<extra></extra>",
    }
