"""Procedures as entries of organ support.

The SNOMED codes were checked against mimic-code's concept map of procedures, and the value sets of
the ICU module of Germany's Medical Informatics Initiative.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

import pandas as pd

from icu_models.readers.exchange.fhir.entries import Entry
from icu_models.readers.exchange.fhir.export import Export
from icu_models.readers.exchange.fhir.resources import Concept, Period, Procedure
from icu_models.readers.exchange.stays import HOUR
from icu_models.readers.mapping import Mapping

# These only mention a support. "Dialysis via a catheter" is dialysis.
BESIDE = (
    r"catheter|cannula insertion|filter|access|fistula|scan|perfusion|education|wean"
    r"|gastric|\bbag\b|ventilation tube|manual|readiness|assess"
)
ENDS = (
    r"(?<!post.)extubation|(?<!fluid )remov(al|ed)(?! of fluid)|discontinu|decannulat|explant"
    r"|^(271280005|405639008)$"
)
# The first pattern that a name or code fits gives the states.
STATES = {
    r"\bintubation|insertion of endotracheal tube|^112798008$": ("intubated",),
    r"high.flow|^(870533002|1259025002)$": ("high_flow_oxygen",),
    r"ventilation|artificial respiration|\b(cpap|bipap)\b|positive airway pressure|beatmung"
    r"|extubation|removal of endotracheal tube|^(271280005|405639008)$"
    r"|^(40617009|428311008|47545007|226471000000101|1258985005|447837008)$": ("ventilated",),
    r"dialys[ie]|h(a?e|ä)mo(dia)?filtration|renal replacement|\b(crrt|cvvhd?f?)\b"
    r"|^(302497006|714749008|71192002|265764009|233581009|233586004)$": ("renal_replacement",),
    r"\b(veno.?arterial|v.?a).(ecmo|extracorporeal)|^786451004$": (
        *("ecmo", "mechanical_circulatory_support"),
    ),
    r"balloon pump|counterpulsation|\biabp\b|impella|assist device": (
        "mechanical_circulatory_support",
    ),
    r"\becmo\b|extracorporeal membrane|^(233573008|786453001)$": ("ecmo",),
}
# With only a time and no period, these go on. Any other is a moment.
LASTING = ("ventilated", "high_flow_oxygen", "ecmo", "mechanical_circulatory_support")
VENTILATED_WITHIN_HOURS = 24


def performed(procedure: Procedure, _: Export) -> Iterator[Entry]:
    period, concept = procedure.performed_period or Period(), procedure.code or Concept()
    start = period.start or procedure.performed_date_time
    states, ends = _states(tuple(concept.names))
    for state in states or (concept.name,):
        if ends or state == "intubated":
            yield Entry(start, "", state, "no" if ends else "yes")
        else:
            yield Entry(
                start, period.end if period.start or state in LASTING else start, state, "yes"
            )


@lru_cache(maxsize=4096)
def _states(names: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
    """The states that a procedure of these names begins, or else ends."""

    def fits(pattern: str) -> bool:
        return any(re.search(pattern, name.partition(" via ")[0], re.I) for name in names)

    states = () if fits(BESIDE) else next((STATES[p] for p in STATES if fits(p)), ())
    return states, bool(states) and fits(ENDS)


def without_needless_intubations(entries: pd.DataFrame, _: Mapping) -> pd.DataFrame:
    """An intubation has no end, so it counts only where no ventilation is charted around it."""
    tubes = entries[entries["variable"] == "intubated"]
    runs = entries[(entries["variable"] == "ventilated") & (entries["value"] == "yes")]
    pairs = tubes.reset_index().merge(runs, on="owner", suffixes=("", "_run"))
    margin = VENTILATED_WITHIN_HOURS * HOUR
    last = pairs["end_run"].fillna(pairs["start_run"])
    covered = pairs["start"].between(pairs["start_run"] - margin, last + margin)
    kept = entries.drop(pairs["row"][covered])
    return kept.assign(variable=kept["variable"].replace("intubated", "ventilated"))
