"""What a reader should be told about the drugs of a window."""

import numpy as np

from icu_models.clinical.chart import Chart
from icu_models.clinical.pumps import SECOND
from icu_models.clinical.series import Windows
from icu_models.clinical.spans import Spans
from icu_models.variables.dictionary import CLOCKED_HOURS, DRUGS, UNCLOCKED_HOURS

NOTES = {
    "no_stop": f"No stop is recorded for a drug: its last rate counts for {UNCLOCKED_HOURS} h, or"
    f" for {CLOCKED_HOURS} h where rates are repeated by the clock",
    "push_only": "A drug ran for under an hour, and does not count as an infusion",
}
AT_LEAST = "A running drug's dose is unknown: the norepinephrine equivalent is at least this"


def flags(chart: Chart, windows: Windows) -> dict[str, np.ndarray]:
    """Which windows each of NOTES applies to."""
    push_only = np.zeros(len(windows), bool)
    for drug in DRUGS:
        pumps = chart.pumps(drug)
        if len(brief := pumps.runs.where(~pumps.sustained)):
            ends = np.maximum(brief.end, brief.start + SECOND)
            pushed = Spans.union(Spans(brief.stay, brief.start, ends, brief.value)).highest(windows)
            push_only |= (pushed > 0) & (chart.sustained(drug).highest(windows) == 0)
    return {"no_stop": chart.no_stop(*DRUGS).highest(windows) > 0, "push_only": push_only}


def notes(chart: Chart, windows: Windows) -> dict[str, np.ndarray]:
    """Sentences, each with the windows that it applies to."""
    found = {NOTES[name]: applies for name, applies in flags(chart, windows).items()}
    return found | {AT_LEAST: chart.dose_unknown().highest(windows) > 0}
