"""The rows below a heading, as a sheet."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from icu_models.readers.labels import label_of
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.cells import PADDING, Cells
from icu_models.readers.sheets.heading import TIME_LIKE, TOP_ROWS, Heading, Rows
from icu_models.readers.sheets.sheet import Sheet, by_header, check_size
from icu_models.readers.sheets.tiers import padded
from icu_models.variables.units import find_unit

_SUMMARY = r"((grand |sub)?totals?|sum|mean|average|median):?"
_RULED_OUT = r"[-–—=_`]*"
_PHRASE = r"\S\s+\S.*[A-Za-z]|[A-Za-z].*\s\S+\s"
_MAY_LEAD_NO_DATA = re.compile(f"(?i)[{PADDING}]*({_SUMMARY}|{_RULED_OUT})[{PADDING}]*$")
_HOUR_PREFIX = re.compile(r"(?i)^(h|hr|hour|t) ?(?=[-+\d])")
NOTED_SKIPS = 5


def under_heading(
    name: str, heading: Heading, columns: list[Cells], faults: dict[int, str], mapping: Mapping
) -> Sheet:
    """Without empty rows, repeated headers and totals. `columns` hold every row of the file."""
    headers = padded(heading.headers, len(columns))
    said = np.array([~cells.matching(f"^{_RULED_OUT}$")[cells.codes] for cells in columns])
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
    facts = facts_of_every_row(sheet.columns, heading.facts, mapping)
    every_row = np.zeros(len(sheet), dtype=int)
    added = {name: Cells.from_objects([fact]).take(every_row) for name, fact in facts.items()}
    return replace(sheet, columns=added | sheet.columns)


def _totals_and_footnotes(columns: list[Cells], said: np.ndarray) -> np.ndarray:
    """A footnote is a phrase alone in the first column, below the last row of data."""
    first = int(said.any(axis=1).argmax())
    leading, others = columns[first], np.logical_or.reduce(said[first + 1 :])
    below_data = ~np.logical_or.accumulate(others[::-1])[::-1] & others.any()
    is_phrase = leading.matching(_PHRASE)[leading.codes]
    return leading.matching(f"(?i)^{_SUMMARY}$")[leading.codes] | (below_data & is_phrase)


def are_all_data(rows: Rows) -> bool:
    """Whether none of the rows can be a rule, a total or a footnote."""
    if any(map(_MAY_LEAD_NO_DATA.match, (next(filter(None, row)) for row in rows))):
        return False
    first, *others = (text for text in rows[-1] if text)
    return not (re.search(_PHRASE, first) and all(map(_MAY_LEAD_NO_DATA.match, others)))


def flowsheet(
    headers: list[str], column: Callable[[int], Sequence[str]], names_in: int, mapping: Mapping
) -> tuple[list[str], dict[int, str], str]:
    """Its headers, the time or patient above each column of values, and which of those they are."""
    by_patient = label_of(headers[names_in], mapping).name == "patient_id"
    headers, tops = list(headers), {}
    for i in range(names_in + 1, len(headers)):
        if not headers[i] and _holds_units(column(names_in), column(i), mapping):
            headers[i] = "unit"
        is_role = label_of(headers[i], mapping).name
        if headers[i] and not is_role and (by_patient or TIME_LIKE.fullmatch(headers[i])):
            tops[i] = headers[i] if by_patient else _HOUR_PREFIX.sub("", headers[i])
    return headers, tops, "patient_id" if by_patient else "time"


def _melted(
    sheet: Sheet, headers: list[str], body: list[Cells], names_in: int, mapping: Mapping
) -> Sheet:
    """A flowsheet as the long table that says the same."""

    def column(i: int) -> list[str]:
        return [body[i].texts[code] for code in body[i].codes]

    headers, tops, corner = flowsheet(headers, column, names_in, mapping)
    beside = sorted(set(range(len(headers))) - {*tops, names_in})
    check_size(sheet.name, len(sheet) * len(tops), len(beside) + 3)
    row = np.tile(np.arange(len(sheet)), len(tops))
    top = Cells.from_objects(list(tops.values())).take(np.repeat(np.arange(len(tops)), len(sheet)))
    values = Cells.from_objects([text for i in tops for text in column(i)])
    columns = by_header([headers[i] for i in beside], [body[i].take(row) for i in beside])
    columns |= {corner: top, "variable": body[names_in].take(row), "value": values}
    return replace(sheet, columns=columns, rows=sheet.rows[row], in_time_order=True)


def _holds_units(names: Sequence[str], cells: Sequence[str], mapping: Mapping) -> bool:
    return any(
        find_unit(label_of(name, mapping).name, text)
        for name, text in zip(names[:TOP_ROWS], cells, strict=False)
    )


def facts_of_every_row(
    headers: Iterable[str], facts: dict[str, str], mapping: Mapping
) -> dict[str, str]:
    """What stands above one patient's timeline holds for all of its rows."""
    present = {label_of(header, mapping).name for header in headers} if facts else set()
    if "time" not in present or present & {"patient_id", "stay_id"}:
        return {}
    return {
        name: fact for name, fact in facts.items() if label_of(name, mapping).name not in present
    }
