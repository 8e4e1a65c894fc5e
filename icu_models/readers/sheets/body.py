"""The rows below a heading, as a sheet."""

import re
from dataclasses import replace

import numpy as np

from icu_models.readers.labels import label_of
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.cells import Cells
from icu_models.readers.sheets.heading import TIME_LIKE, TOP_ROWS, Heading
from icu_models.readers.sheets.sheet import Sheet, by_header, check_size
from icu_models.readers.sheets.tiers import padded
from icu_models.variables.units import find_unit

_SUMMARY = r"(?i)^((grand |sub)?totals?|sum|mean|average|median):?$"
_RULED_OUT = r"^[-–—=_`]*$"
_HOUR_PREFIX = re.compile(r"(?i)^(h|hr|hour|t) ?(?=[-+\d])")
NOTED_SKIPS = 5


def under_heading(
    name: str, heading: Heading, columns: list[Cells], faults: dict[int, str], mapping: Mapping
) -> Sheet:
    """Without empty rows, repeated headers and totals. `columns` hold every row of the file."""
    headers = padded(heading.headers, len(columns))
    said = np.array([~cells.matching(_RULED_OUT)[cells.codes] for cells in columns])
    wanted = np.logical_or.reduce(said)
    wanted[: heading.first_body_row] = False
    wanted &= np.any([cells.codes != cells.codes[heading.row] for cells in columns], axis=0)
    skipped = wanted & _totals_and_footnotes(columns, said & wanted)
    notes = [
        f"{name}: row {i + 1} was skipped as a total or note." for i in np.flatnonzero(skipped)
    ]
    rows = np.flatnonzero(wanted & ~skipped)
    body = [cells.take(rows) for cells in columns]
    sheet = Sheet(name, {}, rows + 1, faults, tuple(notes[:NOTED_SKIPS]))
    if heading.names_in is None:
        sheet = replace(sheet, columns=by_header(headers, body))
    else:
        sheet = _melted(sheet, headers, body, heading.names_in, mapping)
    return _with_facts(sheet, heading.facts, mapping)


def _totals_and_footnotes(columns: list[Cells], said: np.ndarray) -> np.ndarray:
    """A footnote is a phrase alone in the first column, below the last row of data."""
    first = int(said.any(axis=1).argmax())
    leading, others = columns[first], np.logical_or.reduce(said[first + 1 :])
    below_data = ~np.logical_or.accumulate(others[::-1])[::-1] & others.any()
    is_phrase = leading.matching(r"\S\s+\S.*[A-Za-z]|[A-Za-z].*\s\S+\s")[leading.codes]
    return leading.matching(_SUMMARY)[leading.codes] | (below_data & is_phrase)


def _melted(
    sheet: Sheet, headers: list[str], body: list[Cells], names_in: int, mapping: Mapping
) -> Sheet:
    """A flowsheet as the long table that says the same."""
    by_patient = label_of(headers[names_in], mapping).name == "patient_id"
    across = []
    for i in range(names_in + 1, len(headers)):
        if not headers[i] and _holds_units(body[names_in], body[i], mapping):
            headers[i] = "unit"
        is_role = label_of(headers[i], mapping).name
        if headers[i] and not is_role and (by_patient or TIME_LIKE.fullmatch(headers[i])):
            across.append(i)
    beside = sorted(set(range(len(headers))) - {*across, names_in})
    check_size(sheet.name, len(sheet) * len(across), len(beside) + 3)
    row = np.tile(np.arange(len(sheet)), len(across))
    tops = [headers[i] if by_patient else _HOUR_PREFIX.sub("", headers[i]) for i in across]
    top = Cells.from_objects(tops).take(np.repeat(np.arange(len(across)), len(sheet)))
    values = Cells.from_objects([body[i].texts[code] for i in across for code in body[i].codes])
    columns = by_header([headers[i] for i in beside], [body[i].take(row) for i in beside])
    columns["patient_id" if by_patient else "time"] = top
    columns |= {"variable": body[names_in].take(row), "value": values}
    return replace(sheet, columns=columns, rows=sheet.rows[row], in_time_order=True)


def _holds_units(names: Cells, cells: Cells, mapping: Mapping) -> bool:
    return any(
        find_unit(label_of(names.text_at(row), mapping).name, cells.text_at(row))
        for row in range(min(len(names), TOP_ROWS))
    )


def _with_facts(sheet: Sheet, facts: dict[str, str], mapping: Mapping) -> Sheet:
    """What stands above one patient's timeline holds for all of its rows."""
    present = {label_of(header, mapping).name for header in sheet.columns} if facts else set()
    if "time" not in present or present & {"patient_id", "stay_id"}:
        return sheet
    every_row = np.zeros(len(sheet), dtype=int)
    added = {
        name: Cells.from_objects([value]).take(every_row)
        for name, value in facts.items()
        if label_of(name, mapping).name not in present
    }
    return replace(sheet, columns=added | sheet.columns)
