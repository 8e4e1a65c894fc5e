"""Values and their names as a clinician reads them, in the visitor's units."""

import numpy as np

from icu_models.mortality.ui.form.fields import ADMISSIONS, Units, unit_of
from icu_models.variables.dictionary import DOSE_UNKNOWN, UNDOSED_VASOPRESSORS, VARIABLES
from icu_models.variables.variable import Kind

_SHORT_LABELS = {
    "gcs": "GCS",
    "admission_type": "Admission",
    "ventilated": "Ventilation",
    "mean_arterial_pressure": "MAP",
}
_BEFORE_UNIT = {"/min": "", "%": "", "10⁹/L": " ×"}


def label(name: str, units: Units) -> str:
    if name == "bun":
        return "Urea" if units["bun"].startswith("urea") else "BUN"
    return _SHORT_LABELS.get(name, VARIABLES[name].label)


def unit_label(name: str, units: Units) -> str:
    """The unit, without the word "urea" that `label` already says."""
    return unit_of(name, units).removeprefix("urea ")


def in_unit(name: str, values: float | np.ndarray, unit: str) -> np.ndarray:
    """Values in the default unit, converted to `unit`."""
    return VARIABLES[name].unit_named(unit).from_default(values) if unit else np.asarray(values)


def number(value: float | np.ndarray, digits: int = 4) -> str:
    """Up to `digits` significant digits, but every whole one."""
    digits = max(digits, len(str(int(abs(float(value))))))
    return np.format_float_positional(float(value), digits, fractional=False, trim="-")


def value_text(name: str, values: list, units: Units) -> str:
    """A variable's one value, or its lowest and highest, with the unit."""
    kind, first = VARIABLES[name].kind, values[0]
    if kind is Kind.CHOICE:
        return ADMISSIONS.get(first, first).lower() if name == "admission_type" else first
    if kind in (Kind.FLAG, Kind.STATE) or name in UNDOSED_VASOPRESSORS:
        return "yes" if first else "no"
    if kind is Kind.INFUSION and first == DOSE_UNKNOWN:
        return "dose unknown"
    shown = dict.fromkeys(number(in_unit(name, value, unit_of(name, units))) for value in values)
    unit = "mL/day" if name == "urine_output" else unit_label(name, units)
    return f"{'–'.join(shown)}{_BEFORE_UNIT.get(unit, ' ')}{unit}".strip()
