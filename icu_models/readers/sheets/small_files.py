"""A small file's table as lists of text, which cost far less to make than a sheet."""

import csv
from dataclasses import dataclass
from itertools import chain

from icu_models.readers.files import ZIP_MARK, Member
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets import body, delimited
from icu_models.readers.sheets.cells import PADDING, as_text
from icu_models.readers.sheets.formats import NEVER_TABLES, OLD_EXCEL_MARK, PARQUET_MARK
from icu_models.readers.sheets.heading import TOP_ROWS, Heading, Rows, find_heading
from icu_models.readers.sheets.tiers import padded

SMALL_BYTES = 200_000
ROWS_TO_CONFIRM = 3  # below a heading that stands where the previous file's did


@dataclass(frozen=True)
class Small:
    """What `under_heading` would make of a file that has no row to skip and no fault."""

    name: str
    headers: list[str]
    columns: list[list[str]]
    rows: list[int]
    heading: Heading
    separator: str  # none in a workbook

    @property
    def layout(self) -> tuple[object, ...]:
        return (*self.headers, self.separator, self.heading.names_in is None)


def read_small(file: Member, mapping: Mapping, previous: Small | None) -> Small | None:
    """None for any file that needs the full treatment."""
    if file.name.lower().endswith(NEVER_TABLES):
        return None
    data = file.head(SMALL_BYTES)
    if len(data) == SMALL_BYTES or data.startswith((OLD_EXCEL_MARK, PARQUET_MARK)):
        return None
    if not data.startswith(ZIP_MARK):
        return _text(file.name, delimited.decoded(file.name, data), mapping, previous)
    from icu_models.readers.sheets.workbooks import grids_in

    grids = list(grids_in(file.name, data).values())
    if len(grids) != 1 or len(grids[0]) * len(grids[0][0]) > SMALL_BYTES:
        return None
    rows = [list(map(as_text, row)) for row in grids[0]]
    heading = _heading_as_in(previous, rows, mapping) or find_heading(rows[:TOP_ROWS], mapping)
    return _small(file.name, rows, heading, "", mapping)


def _text(name: str, text: str, mapping: Mapping, previous: Small | None) -> Small | None:
    if delimited.is_blank(text):
        return None
    separator = (previous and previous.separator) or ","
    try:
        rows = list(delimited.split(text, separator))
        if not (heading := _heading_as_in(previous, rows, mapping)):
            separator, _, heading = delimited.dialect(
                name, text[: delimited.TOP_CHARACTERS], mapping
            )
            rows = list(delimited.split(text, separator))
    except csv.Error:
        return None
    swallows_rows = '"' in text and len(rows) != len(text.splitlines())
    return None if swallows_rows else _small(name, rows, heading, separator, mapping)


def _heading_as_in(previous: Small | None, rows: Rows, mapping: Mapping) -> Heading | None:
    """The heading, if a look at the first few rows finds one like the previous file's."""
    if previous is None or not rows:
        return None
    like = previous.heading
    top = rows[: like.first_body_row + ROWS_TO_CONFIRM]
    found = find_heading([[text.strip(PADDING) for text in row] for row in top], mapping)
    if (found.first_body_row, found.names_in) != (like.first_body_row, like.names_in):
        return None
    return found if found.names_in is not None or found.headers == like.headers else None


def _small(
    name: str, rows: Rows, heading: Heading, separator: str, mapping: Mapping
) -> Small | None:
    numbers = [i + 1 for i in range(heading.first_body_row, len(rows)) if any(rows[i])]
    lines, headers = [rows[number - 1] for number in numbers], heading.headers
    if not lines or rows[heading.row] in lines or not body.are_all_data(lines):
        return None
    if heading.names_in is not None and max(map(len, lines)) <= len(headers):
        lines = [padded(line, len(headers)) for line in lines]
    if set(map(len, lines)) != {len(headers)}:
        return None
    columns = list(map(list, zip(*lines, strict=True)))
    if (names_in := heading.names_in) is not None:
        headers, tops, corner = body.flowsheet(headers, columns.__getitem__, names_in, mapping)
        beside = [i for i in range(len(headers)) if i not in tops and i != names_in]
        if not tops or len(numbers) * len(tops) * len(beside) > SMALL_BYTES:
            return None
        headers = [*(headers[i] for i in beside), corner, "variable", "value"]
        columns = [
            *(columns[i] * len(tops) for i in beside),
            list(chain.from_iterable([top] * len(numbers) for top in tops.values())),
            columns[names_in] * len(tops),
            list(chain.from_iterable(columns[i] for i in tops)),
        ]
        numbers *= len(tops)
        if len(set(headers[-3:]) - set(headers[:-3])) < 3:
            return None
    facts = body.facts_of_every_row(headers, heading.facts, mapping)
    columns = [*([value] * len(numbers) for value in facts.values()), *columns]
    return Small(name, [*facts, *headers], columns, numbers, heading, separator)
