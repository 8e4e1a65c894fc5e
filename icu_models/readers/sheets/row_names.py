"""R writes each row's name in a first cell that has no header."""

from dataclasses import replace

import numpy as np

from icu_models.readers.labels import label_of
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.heading import Heading, Rows
from icu_models.readers.sheets.tiers import NUMBER
from icu_models.variables.answers import is_missing
from icu_models.variables.dictionary import ADULT_AGE, VARIABLES
from icu_models.variables.units import find_unit


def over_row_names(top: Rows, heading: Heading, mapping: Mapping, *, likely: bool) -> Heading:
    """The heading moved one column right, if every row has such a name.

    An unquoted decimal comma in every row makes them as long, so the values must fit the move.
    Row names are `likely` where the separator is no comma, or the first cells are quoted.
    """
    body = [row for row in top[heading.first_body_row :] if any(row)]
    names = [row[0] for row in body]
    if heading.names_in is not None or {len(row) for row in body} != {len(heading.headers) + 1}:
        return heading
    if len(set(names) - {""}) < len(body) or not any(row[-1] for row in body):
        return heading
    moved = ["", *heading.headers]
    gain = _misfits(heading.headers, body, mapping) - _misfits(moved, body, mapping)
    are_counted = names == [str(number) for number in range(1, len(body) + 1)]
    is_an_id = label_of(heading.headers[0], mapping).name in ("patient_id", "stay_id")
    # Under an identifier, 1, 2, 3 may be just that, unless a decimal point rules out the comma.
    has_points = any("." in text and NUMBER.fullmatch(text) for row in body for text in row)
    if gain > 0 or (gain == 0 and (likely or has_points or (are_counted and not is_an_id))):
        return replace(heading, headers=moved)
    return heading


def _misfits(headers: list[str], body: Rows, mapping: Mapping) -> int:
    """How many cells hold what no adult could have under their header."""
    count = 0
    for header, cells in zip(headers, zip(*body, strict=True), strict=False):
        label = label_of(header, mapping)
        if label.name in VARIABLES and (variable := VARIABLES[label.name]).possible:
            written = [text.replace(",", ".") for text in cells if NUMBER.fullmatch(text)]
            numbers = [float(text) for text in written if text.count(".") < 2]
            unit = find_unit(label.name, label.unit)
            values = unit.to_default(numbers) if unit else np.array(numbers)
            too_young = (values < ADULT_AGE) & (label.name == "age")
            fitting = int((~variable.impossible(values) & ~too_young).sum())
            count += sum(not is_missing(text) for text in cells) - fitting
    return count
