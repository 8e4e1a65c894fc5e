"""Values and their names as a clinician reads them, in the visitor's units."""

import re
from typing import Any

import numpy as np

from icu_models.mortality.ui.form.fields import (
    ADMISSIONS,
    CATEGORIES,
    FIELDS,
    NO_DISEASE,
    SHOWN,
    Control,
    Field,
    Units,
    unit_of,
)
from icu_models.mortality.ui.form.state import Typed
from icu_models.variables.diagnoses import FULL_NAMES
from icu_models.variables.dictionary import DOSE_UNKNOWN, JUST_PAST
from icu_models.variables.variable import Kind, Unit

_SHORT_LABELS = {
    "gcs": "GCS",
    "admission_type": "Admission",
    "ventilated": "Ventilation",
    "mean_arterial_pressure": "MAP",
    "apache_diagnosis": "Diagnosis",
    "diseases": "Chronic disease",
    "urine_hours": "Urine collected over",
}
_BEFORE_UNIT = {"/min": "", "%": "", "10⁹/L": " ×"}


def label(name: str, units: Units) -> str:
    if name == "bun":
        return "Urea" if units["bun"].startswith("urea") else "BUN"
    return _SHORT_LABELS.get(name) or SHOWN[name].label


def title(field: Field, units: Units) -> str:
    """What stands beside a field's box."""
    return f"{label('bun', units)}, highest" if field.name == "bun" else field.label


def unit_label(name: str, units: Units) -> str:
    """The unit, without the word "urea" that `label` already says."""
    return unit_of(name, units).removeprefix("urea ")


def in_unit(name: str, values: float | np.ndarray, unit: str) -> np.ndarray:
    """Values in the default unit, converted to `unit`."""
    return SHOWN[name].unit_named(unit).from_default(values) if unit else np.asarray(values)


def number(value: float | np.ndarray, digits: int = 4) -> str:
    """Up to `digits` significant digits, but every whole one."""
    digits = max(digits, len(str(int(abs(float(value))))))
    return np.format_float_positional(float(value), digits, fractional=False, trim="-")


def figure(name: str, value: float, unit: str, digits: int = 4) -> str:
    """A value in `unit`. The reader puts "<20" just under 20, and that is written "<20" again."""
    for sign, step in (("<", JUST_PAST), (">", -JUST_PAST)):
        if _was_written(name, value + step) and not _was_written(name, value):
            return sign + number(in_unit(name, value + step, unit), digits)
    return number(in_unit(name, value, unit), digits)


def _was_written(name: str, value: float) -> bool:
    """Whether a value is a round number in one of its units."""
    for unit in SHOWN[name].units or (Unit(""),):
        rounded = float(f"{unit.from_default(value).round(2):.3g}")
        if abs(unit.to_default(rounded) - value) < JUST_PAST / 100:
            return True
    return False


def diagnosis(option: str) -> str:
    """An option of the diagnosis search, with the category that it is scored as."""
    category = FULL_NAMES.get(CATEGORIES[option], CATEGORIES[option])
    if option == CATEGORIES[option]:
        return category[0].upper() + category[1:]
    return f"{option} ({category})"


def value_text(name: str, values: list, units: Units) -> str:
    """A variable's one value, or its lowest and highest, with the unit."""
    kind, first = SHOWN[name].kind, values[0]
    if kind is Kind.CHOICE:
        return ADMISSIONS[first].lower() if first in ADMISSIONS else FULL_NAMES.get(first, first)
    if kind in (Kind.FLAG, Kind.STATE) or name == "other_vasopressor":
        return "yes" if first else "no"
    if kind is Kind.INFUSION and first == DOSE_UNKNOWN:
        return "dose unknown"
    shown = dict.fromkeys(figure(name, value, unit_of(name, units)) for value in values)
    unit = "mL/day" if name == "urine_output" else unit_label(name, units)
    return _with_unit("–".join(shown), unit)


def as_entered(name: str, answer: Any, units: Units) -> str:
    """A field's name and answer, with every number as it was typed and in the unit it had then."""
    field = FIELDS[name]
    if field.is_typed:
        text = " and ".join(map(_as_typed, answer))
        units = units | {name: answer[0].unit}
    elif field.control is Control.DISEASES:
        text = ", ".join(one if one == NO_DISEASE else label(one, units) for one in answer)
    elif field.control is Control.DIAGNOSIS:
        text = diagnosis(answer)
    else:
        text = ADMISSIONS.get(answer, answer).lower()
    return f"{label(name, units)}: {text}"


def _as_typed(typed: Typed) -> str:
    # Nobody types so many decimals: they come from a file's converted value.
    text = re.sub(r"\d+\.\d{5,}", lambda found: number(float(found[0])), typed.text)
    return _with_unit(text, typed.unit.removeprefix("urea ") if typed.is_bare else "")


def _with_unit(text: str, unit: str) -> str:
    return f"{text}{_BEFORE_UNIT.get(unit, ' ')}{unit}".strip()
