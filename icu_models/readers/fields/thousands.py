"""Whether 1,200 is twelve hundred or a little over one."""

import numpy as np

from icu_models.readers.fields.field import Field
from icu_models.readers.fields.numerals import Numerals
from icu_models.readers.mapping import Mapping
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import Unit

WHOLE_UNITS = ("mL", "mL/day", "/µL")  # nobody charts a thousandth of these
MARK_NAMES = {".": "point", ",": "comma"}
NEARER_TO_THOUSANDS = 1000**0.5


def settled_values(
    field: Field, numerals: Numerals, unit: Unit | None, mapping: Mapping
) -> np.ndarray:
    """The value of each distinct cell, with every doubtful mark settled or asked about."""
    values = numerals.value.copy()
    for mark, marked in ((".", numerals.point), (",", numerals.comma)):
        doubtful = numerals.doubtful & marked
        if doubtful.any() and not _is_decimal(mark, doubtful, field, numerals, unit, mapping):
            values[doubtful] = np.round(values[doubtful] * 1000)
    return values


def _is_decimal(
    mark: str,
    doubtful: np.ndarray,
    field: Field,
    numerals: Numerals,
    unit: Unit | None,
    mapping: Mapping,
) -> bool:
    if (match := mapping.match(field.column)) and match.decimal:
        return match.decimal == mark
    marked, other = (numerals.point, numerals.comma)[:: 1 if mark == "." else -1]
    if (marked & ~doubtful).any():
        return True
    small = np.abs(numerals.value[doubtful])
    beside = numerals.value[~numerals.doubtful & (numerals.value > 0)]
    beside_larger = len(beside) > 0 and np.median(beside) / np.median(small) > NEARER_TO_THOUSANDS
    if beside_larger and field.sheet.decimal_mark != mark:
        return False
    small_fits, large_fits = (_possible(field, unit, numbers) for numbers in (small, small * 1000))
    if small_fits != large_fits:
        return small_fits > large_fits
    if (other & ~numerals.doubtful).any() or field.sheet.decimal_mark not in ("", mark):
        return False
    if not large_fits:
        return True  # impossible either way, and reported as that
    if unit and unit.name in WHOLE_UNITS:
        if (mark == "," or len(small) > 2) and field.sheet.decimal_mark != mark:
            return False
        if len(beside) and not beside_larger:
            return True
        if not len(beside) and (small < 10).all() and (small % 1 > 0).all():
            return False  # 1.200 is the same volume in litres as in thousands of mL
    elif not beside_larger and (field.sheet.decimal_mark or ".") == mark:
        return True
    raise _question(mark, doubtful, field, mapping)


def _possible(field: Field, unit: Unit | None, numbers: np.ndarray) -> float:
    if field.name not in VARIABLES or (unit and unit.needs):
        return 1.0
    in_default = unit.to_default(numbers) if unit else numbers
    return float(1 - VARIABLES[field.name].impossible(in_default).mean())


def _question(mark: str, doubtful: np.ndarray, field: Field, mapping: Mapping) -> Exception:
    first = int(doubtful[field.cells.codes].argmax())
    text = field.cells.text_at(first)
    readings = {
        f"{text.replace(mark, '')}: the {MARK_NAMES[mark]} separates thousands": ".,".strip(mark),
        f"{text.replace(mark, '.')}: it is a decimal {MARK_NAMES[mark]}": mark,
    }
    return field.ask(
        f'In "{field.column}", row {field.sheet.where(field.rows[[first]])[1][0]}, does the'
        f" {MARK_NAMES[mark]} in {text} separate thousands or decimals?",
        "Write the number without a thousands separator, or with fewer than three decimals.",
        {
            reading: mapping.with_column(field.column, field.label.target, field.label.unit, chosen)
            for reading, chosen in readings.items()
        },
    )
