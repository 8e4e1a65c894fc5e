"""A row of a long table, and how FHIR's quantities are written in it."""

from typing import NamedTuple

from icu_models.readers.exchange.fhir.resources import Quantity
from icu_models.readers.sheets.cells import as_text


class Entry(NamedTuple):
    start: str
    end: str
    variable: str
    value: str
    unit: str = ""
    specimen: str = ""


def unit_of(quantity: Quantity) -> str:
    is_ucum = "unitsofmeasure.org" in quantity.system
    return (quantity.code if is_ucum else "") or quantity.unit or quantity.code


def written(quantity: Quantity) -> tuple[str, str]:
    """The value, with any "<", and its unit."""
    if quantity.value is None:
        return "", ""
    return quantity.comparator + as_text(quantity.value), unit_of(quantity)
