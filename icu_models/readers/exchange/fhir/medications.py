"""Administrations of drugs as entries."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from icu_models.readers.exchange.fhir.entries import Entry, unit_of, written
from icu_models.readers.exchange.fhir.export import Export
from icu_models.readers.exchange.fhir.resources import (
    Concept,
    Dosage,
    Medication,
    MedicationAdministration,
    Period,
    Quantity,
)
from icu_models.readers.exchange.treatments import LOCAL_FORM, LOCAL_ROUTE, variables_of
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question
from icu_models.variables.drugs import EXPANDER
from icu_models.variables.spelling import fold

UNNAMED = "a drug whose Medication is lacking"
PER_TIME = re.compile(r"(?i)[/.(](min|h|hr|hour|minute)\b")
WORD = re.compile(r"[^\W\d]{2}")


def administered(given: MedicationAdministration, export: Export) -> Iterator[Entry]:
    """A rate over its period, a stop, or else a single dose, which ends as it starts."""
    period, dosage = given.effective_period or Period(), given.dosage or Dosage()
    start = period.start or given.effective_date_time
    name, rate = _name(given, export), _rate(dosage)
    if dosage.route and any(map(LOCAL_ROUTE.search, dosage.route.names)):
        return
    if _is_expander(name) and dosage.dose and fold(unit_of(dosage.dose)) in ("ml", "l"):
        name, rate = "crystalloid or colloid", None
    value, unit = written(rate or dosage.dose or Quantity())
    if rate or period.start:
        yield Entry(start, period.end, name, value or "yes", unit)
    elif given.status in ("stopped", "on-hold") and not value:
        yield Entry(start, "", name, "0")
    else:
        yield Entry(start, start, name, value or "yes", unit)


def _rate(dosage: Dosage) -> Quantity | None:
    """Some systems give µg/kg/min as the dose, and the pump's mL/h as the rate."""
    rate = dosage.rate_quantity
    if (ratio := dosage.rate_ratio) and ratio.numerator and ratio.denominator:
        top, bottom = ratio.numerator, ratio.denominator
        per_unit = top.value / bottom.value if top.value is not None and bottom.value else None
        rate = Quantity(per_unit, unit=f"{unit_of(top)}/{unit_of(bottom)}")
    is_by_volume = not rate or fold(unit_of(rate)).startswith("ml")
    if is_by_volume and dosage.dose and PER_TIME.search(unit_of(dosage.dose)):
        rate = dosage.dose
    if rate and rate.value and rate.value != round(rate.value, 6):
        # Worked back from a pump's mL/h: 0.10003 for 0.1 would cross a cut of SOFA.
        decimals = 1 + (rate.value < 1) + (rate.value < 0.1)
        return replace(rate, value=round(rate.value, decimals) or rate.value)
    return rate


def _is_expander(name: str) -> bool:
    """Salt water that carries a drug is that drug."""
    return bool(re.search(EXPANDER, name, re.IGNORECASE)) and not variables_of(name)


def _name(given: MedicationAdministration, export: Export) -> str:
    """Of all that the drug is called: a name that is known, else words, else a code."""
    reference = given.medication_reference
    drug = export.resolve(reference, Medication, given.contained) or Medication()
    concept = given.medication_codeable_concept or drug.code or Concept()
    names = [*concept.names, *(one.value for one in drug.identifier if "name" in one.system)]
    parts = [one.item_codeable_concept or Concept() for one in drug.ingredient]
    names += [reference.display if reference else "", " and ".join(p.name for p in parts if p.name)]
    names = list(filter(None, names)) or [UNNAMED]
    # "Lidocaine with epinephrine" must not be overruled by the coding of one ingredient.
    if any(map(LOCAL_FORM.search, names)):
        return next(filter(LOCAL_FORM.search, names))
    return max(names, key=lambda name: (bool(variables_of(name)), bool(WORD.search(name))))


def which_drugs(names: list[str], mapping: Mapping) -> Question | None:
    """Any of them may be a vasopressor."""
    if UNNAMED not in names:
        return None
    left_out = mapping.with_column(UNNAMED, "")
    return Question(
        "FHIR",
        UNNAMED,
        "Some drugs are named only by Medication resources that are not among the files.",
        "Export those too, or leave these drugs out.",
        {"Leave these drugs out": left_out},
        left_out,
    )
