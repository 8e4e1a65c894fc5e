"""FHIR's observations, drugs and procedures as the rows of a long table."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from icu_models.readers.exchange.fhir.export import Export
from icu_models.readers.exchange.fhir.resources import (
    Component,
    Concept,
    Dosage,
    Event,
    Medication,
    MedicationAdministration,
    Observation,
    Period,
    Procedure,
    Quantity,
    Specimen,
)
from icu_models.readers.exchange.treatments import variables_of
from icu_models.readers.sheets.cells import as_text
from icu_models.variables.codes import ANSWER_POINTS, LOINC
from icu_models.variables.drugs import EXPANDER
from icu_models.variables.spelling import fold

# "Stopped" and "on-hold" are absent: in FHIR they mean that it ran, and was then halted.
DID_NOT_HAPPEN = {
    "cancelled": "cancelled",
    "entered-in-error": "entered in error",
    "not-done": "not given",
    "preparation": "not given",
}
# The first pattern that a procedure's name or SNOMED code fits: the state, and whether it holds.
PROCEDURES = {
    r"catheter|cannula insertion|filter|access|fistula|scan|perfusion|education|wean": None,
    r"extubation|removal of endotracheal tube|^(271280005|405639008)$": ("ventilated", "no"),
    r"\bintubation|insertion of endotracheal tube|^112798008$": ("intubated", "yes"),
    r"ventilation|artificial respiration|\b(cpap|bipap)\b|positive airway pressure"
    r"|^(40617009|428311008|47545007|226471000000101)$": ("ventilated", "yes"),
    r"high.flow": ("high_flow_oxygen", "yes"),
    r"dialysis|h(a)?emo(dia)?filtration|renal replacement|\bcrrt\b"
    r"|^(302497006|714749008|71192002)$": ("renal_replacement", "yes"),
    r"(veno|v).?a(rterial)? (ecmo|extracorporeal)|balloon pump|counterpulsation|\biabp\b|impella"
    r"|assist device": ("mechanical_circulatory_support", "yes"),
    r"\becmo\b|extracorporeal membrane": ("ecmo", "yes"),
}


class Entry(NamedTuple):
    start: str
    end: str
    variable: str
    value: str
    unit: str = ""
    specimen: str = ""


def entries_of(event: Event, export: Export) -> Iterator[Entry]:
    if isinstance(event, Observation):
        yield from _observed(event, export)
    elif isinstance(event, MedicationAdministration):
        yield _given(event, export)
    else:
        yield _performed(event)


def _observed(observation: Observation, export: Export) -> Iterator[Entry]:
    period = observation.effective_period or Period()
    start = observation.effective_date_time or observation.effective_instant or period.start
    specimen = export.resolve(observation.specimen, Specimen, observation.contained)
    sampled = observation.specimen.display if observation.specimen else ""
    sampled = specimen.type.name if specimen and specimen.type else sampled
    for part in (observation, *observation.component):
        value, unit = _value(part)
        if value and part.code:
            when = start or period.end or observation.issued
            yield Entry(when, period.end, _test_name(part.code), value, unit, sampled)


def _test_name(concept: Concept) -> str:
    """A LOINC code where there is one, as the words beside it may not name the specimen."""
    codes = [coding for coding in concept.coding if coding.system.endswith("loinc.org")]
    known = [coding for coding in codes if coding.code in LOINC]
    return next((f"{c.code} {c.display or concept.text}" for c in known + codes), concept.name)


def _value(part: Component) -> tuple[str, str]:
    if part.value_quantity:
        return _quantity(part.value_quantity)
    if concept := part.value_codeable_concept:
        ranks = [ANSWER_POINTS[c.code] for c in concept.coding if c.code in ANSWER_POINTS]
        stated = (extension for coding in concept.coding for extension in coding.extension)
        points = [one.value_decimal for one in stated if one.url.endswith("/ordinalValue")]
        return as_text(next(iter([*ranks, *points]), concept.name)), ""
    if part.value_boolean is not None:
        return "yes" if part.value_boolean else "no", ""
    return part.value_string or as_text(part.value_integer), ""


def _quantity(quantity: Quantity) -> tuple[str, str]:
    is_ucum = quantity.system.endswith("unitsofmeasure.org")
    unit = (quantity.code if is_ucum else quantity.unit) or quantity.unit or quantity.code
    return (
        ("", "")
        if quantity.value is None
        else (quantity.comparator + as_text(quantity.value), unit)
    )


def _given(given: MedicationAdministration, export: Export) -> Entry:
    """A rate over its period, or else a single dose, which ends as it starts."""
    period, dosage = given.effective_period or Period(), given.dosage or Dosage()
    start = period.start or given.effective_date_time
    rate = dosage.rate_quantity
    if (ratio := dosage.rate_ratio) and ratio.numerator and ratio.denominator:
        top, bottom = ratio.numerator, ratio.denominator
        per_unit = top.value / bottom.value if top.value is not None and bottom.value else None
        rate = Quantity(per_unit, unit=f"{_quantity(top)[1]}/{_quantity(bottom)[1]}")
    if rate and rate.value and rate.value != round(rate.value, 6):
        # Worked back from a pump's mL/h: 0.10003 for 0.1 would cross a cut of SOFA.
        rate = replace(
            rate, value=round(rate.value, 1 + (rate.value < 1) + (rate.value < 0.1)) or rate.value
        )
    name = _drug_name(given, export)
    if _is_expander(name) and dosage.dose and fold(_quantity(dosage.dose)[1]) in ("ml", "l"):
        name, rate = "crystalloid or colloid", None
    value, unit = _quantity(rate or dosage.dose or Quantity())
    end = period.end if rate or period.start else start
    return Entry(start, end, name, value or "yes", unit)


def _is_expander(name: str) -> bool:
    """Salt water that carries a drug is that drug."""
    return bool(re.search(EXPANDER, name, re.IGNORECASE)) and not variables_of(name)


def _drug_name(given: MedicationAdministration, export: Export) -> str:
    reference = given.medication_reference
    drug = export.resolve(reference, Medication, given.contained) or Medication()
    concept = given.medication_codeable_concept or drug.code or Concept()
    names = [*concept.names, *(one.value for one in drug.identifier if "name" in one.system)]
    names.append(reference.display if reference else "")
    return max(names, key=lambda name: bool(re.search(r"[^\W\d]{2}", name)))


def _performed(procedure: Procedure) -> Entry:
    period, concept = procedure.performed_period or Period(), procedure.code or Concept()
    start = period.start or procedure.performed_date_time
    variable, value = _state(tuple(concept.names)) or (concept.name, "yes")
    # With no period, a session of dialysis is a moment, and ventilation goes on.
    end = period.end or (start if variable == "renal_replacement" and not period.start else "")
    return Entry(start, end if value == "yes" and variable != "intubated" else "", variable, value)


@lru_cache(maxsize=4096)
def _state(names: tuple[str, ...]) -> tuple[str, str] | None:
    for pattern, state in PROCEDURES.items():
        if any(re.search(pattern, name, re.IGNORECASE) for name in names):
            return state
    return None
