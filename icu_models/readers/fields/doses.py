"""Drug rates. One that cannot be used still shows that the drug is running."""

import numpy as np

from icu_models.readers.fields.field import Field
from icu_models.readers.labels import label_of
from icu_models.readers.mapping import Mapping
from icu_models.variables.answers import NO, RUNNING, STOPPED, YES
from icu_models.variables.dictionary import DOSE_UNKNOWN, UNGRADED_VASOPRESSORS, VARIABLES
from icu_models.variables.spelling import fold
from icu_models.variables.variable import Kind, tidy

ALSO_PUSHED = ("epinephrine", "phenylephrine", "metaraminol")
AT_LEAST = "the drug counts as running, at its lowest band"


def is_running(text: str) -> bool | None:
    """What a cell that is no number says: a yes, a drug's name or a range of doses; or a no."""
    if fold(text) in NO | STOPPED:
        return False
    is_range = text[:1].isdigit() and bool(text.strip("0.,-– "))
    is_drug = label_of(text, Mapping()).kind is Kind.INFUSION
    return True if fold(text) in YES | RUNNING or is_range or is_drug else None


def without_a_unit(field: Field, strange: np.ndarray, bare: np.ndarray) -> np.ndarray:
    """The cells whose number, in a strange unit or in none, says only that the drug is running."""
    given = field.values > 0
    if field.label.variant == "salt" and not field.label.is_mapped:
        _report_running(field, given, "a dose that may be of the salt, which weighs double")
        return given
    if field.name not in UNGRADED_VASOPRESSORS:
        _report_running(field, given & strange, "a dose in no known unit")
        return given & strange
    undosed = given & (strange | bare)
    if (unit := VARIABLES[field.name].unit) and undosed.any():
        field.note(f"has numbers in no known unit, such as {unit}: {AT_LEAST}.")
    return undosed


def _report_running(field: Field, cells: np.ndarray, cause: str) -> None:
    field.report(cells, f"{cause}; {AT_LEAST}")
    field.values[cells] = DOSE_UNKNOWN


def per_kilogram(field: Field, amounts: np.ndarray, divisor: np.ndarray | float) -> np.ndarray:
    per_kg = tidy(amounts / divisor)
    unknown = np.isnan(per_kg) & (amounts > 0)
    if unknown.any():
        field.note(
            "has doses that cannot be put in µg/kg/min (no weight, no concentration, or an amount"
            " with no end_time). They count as the lowest dose."
        )
    return np.where(unknown, DOSE_UNKNOWN, np.where(amounts <= 0, amounts, per_kg))


def keep_impossible_doses_running(field: Field) -> None:
    variable = VARIABLES[field.name]
    highest = (variable.possible or (0, np.inf))[1]
    _report_running(field, field.values > highest, f"impossible: over {highest:g} {variable.unit}")
