"""Numbers without a unit take the default one, unless the file gives reason to ask."""

import re
from collections.abc import Iterable

import numpy as np

from icu_models.readers.fields.field import Field
from icu_models.readers.fields.quantities import Quantities
from icu_models.readers.fields.vocabulary import are_stray
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import LEAVE_OUT, Question
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.units import YES_OR_NO, units_of
from icu_models.variables.usual import COHORT_MEDIAN, HIGHEST_MEDIAN_DOSE, USUAL
from icu_models.variables.variable import Kind, Unit

GASES = ("pao2", "paco2", "pao2_fio2", "aado2")
SI_OR_NOT = (*GASES, "creatinine", "bilirubin", "magnesium", "phosphate")
SI_UNITS = ("µmol/L", "kPa", "urea mmol/L", "urea g/L")
DIFFERENT_PATIENTS = 5
LEAST_MILLILITRES = 12  # that a column of volumes reaches


def unit_questions(everything: list[Quantities], patients: int, mapping: Mapping) -> list[Question]:
    """About the fields whose unit cannot be taken for granted."""
    doubts = ((each, _doubt(each, patients)) for each in everything if len(each.bare))
    if questions := [_question(each, doubt, mapping) for each, doubt in doubts if doubt]:
        return questions
    if not any_in_si(everything):
        return []
    gas_units = {u.name for each in everything if each.field.name in GASES for u in each.stated}
    if any(each.field.name in GASES and _only_default(each).any() for each in everything):
        gas_units.add("mmHg")
    for each in everything:
        name = each.field.name
        if name == "bun" and len(each.bare):
            each.field.note('was read as mg/dL. If it is in mmol/L, name it "urea (mmol/L)".')
        if name not in SI_OR_NOT or (name in GASES and gas_units == {"mmHg"}):
            continue
        if len(each.bare) and _only_default(each).mean() <= 0.02 and _fits(each)[1].any():
            doubt = "fits two units, and other columns are in SI units"
            questions.append(_question(each, doubt, mapping))
    return questions


def any_in_si(everything: Iterable[Quantities]) -> bool:
    return any(
        unit.name in SI_UNITS or (each.field.name, unit.name) == ("glucose", "mmol/L")
        for each in everything
        for unit in each.stated
    )


def _rival(name: str) -> Unit:
    return next(unit for unit in units_of(name) if unit.name == USUAL[name][2])


def _fits(quantities: Quantities) -> tuple[np.ndarray, np.ndarray]:
    return usual_in(quantities.field.name, quantities.bare)


def usual_in(name: str, bare: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which bare values are usual in the default unit, and which in its rival."""
    low, high, _ = USUAL[name]
    converted = _rival(name).to_default(bare)
    return (bare >= low) & (bare <= high), (converted >= low) & (converted <= high)


def _only_default(quantities: Quantities) -> np.ndarray:
    default, rival = _fits(quantities)
    return default & ~rival


def _doubt(quantities: Quantities, patients: int) -> str:
    field, bare = quantities.field, quantities.bare
    variable = VARIABLES[field.name]
    if field.label.strange_unit:
        return f'is in "{field.label.strange_unit}", which is not a unit known for it'
    if field.label.variant == "urea":
        return "has no unit, and may be urea or urea nitrogen"
    if field.name in HIGHEST_MEDIAN_DOSE:
        if np.median(bare) > HIGHEST_MEDIAN_DOSE[field.name]:
            return f"is too high for {variable.unit}"
        impossible = variable.impossible(bare).sum()
        if impossible and not are_stray(np.array([impossible]), len(bare)):
            return f"has doses that are impossible in {variable.unit}"
        grades_at_one = field.name.endswith("epinephrine")
        varies = len(bare) < field.present.sum() or np.ptp(bare) > 0
        if grades_at_one and len(bare) > 2 and varies and not (bare % 1).any():
            return "holds only whole numbers, which may be codes, or mean no and yes"
    elif variable.kind is Kind.VOLUME or field.name == "urine_daily":
        if bare.max() < LEAST_MILLILITRES and np.median(bare) < 5 and (bare % 1 > 0).any():
            return "is too low for mL"
    elif field.name in USUAL and _evidently_in_rival(quantities, patients):
        return f"does not look like {variable.unit}"
    return ""


def _evidently_in_rival(quantities: Quantities, patients: int) -> bool:
    name, bare = quantities.field.name, quantities.bare
    default, rival = _fits(quantities)
    against, support = bare[rival & ~default], (default & ~rival).sum()
    if len(against) > support and len(against) * 20 > len(bare):
        # A lone impossible value is a slip to report, unless it shows that the file is in SI.
        slip = np.ptp(against) == 0 and VARIABLES[name].impossible(against[0])
        return not slip or (name in SI_OR_NOT and not support)
    if name not in COHORT_MEDIAN or patients < DIFFERENT_PATIENTS or support * 50 > len(bare):
        return False
    low, high = COHORT_MEDIAN[name]
    varied = len(np.unique(bare.round() if high < 20 else bare)) >= DIFFERENT_PATIENTS
    return varied and rival.mean() > 0.5 and not low <= np.median(bare) < high


def _question(quantities: Quantities, doubt: str, mapping: Mapping) -> Question:
    field = quantities.field
    units = [unit.name for unit in units_of(field.name)]
    likely = units
    if field.label.variant == "urea":
        likely = ["mmol/L", "mg/dL", "g/L"]
    elif field.label.strange_unit:
        pass
    elif field.name in USUAL:
        likely = [_rival(field.name).name, units[0]]
    elif field.name in HIGHEST_MEDIAN_DOSE:
        likely = ["µg/min", "mg/h", "mL/h", YES_OR_NO.name, units[0]]
    headers = " or ".join(f'"{_header(field, unit)}"' for unit in likely[:5])
    if field.label.variant == "urea":
        headers += ', or "bun (mg/dL)" for urea nitrogen'
    options = {
        "urea nitrogen (BUN) mg/dL" if (field.name, unit) == ("bun", "mg/dL") else unit: (
            mapping.with_column(field.column, field.label.target, unit)
        )
        for unit in (units if field.name == "bun" else likely)
    }
    options[LEAVE_OUT] = mapping.with_column(field.column, "")
    prompt = f'"{field.column}" {doubt}. Which unit is it in?'
    return field.ask(prompt, f"Name it {headers}.", options)


def _header(field: Field, unit: str) -> str:
    """As it is typed on any keyboard."""
    name = field.label.target.replace("bun", "urea" if field.label.variant == "urea" else "bun")
    return f"{name} ({re.sub('°', '', unit).replace('µ', 'u').replace('⁹', '^9')})"
