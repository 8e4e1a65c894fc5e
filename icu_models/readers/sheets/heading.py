"""Finding a table's header below its titles, for text files and workbooks alike."""

import re
from dataclasses import dataclass, field

from icu_models.readers.labels import Label, label_of
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheets.tiers import (
    NUMBER,
    filled_right,
    padded,
    with_groups,
    with_names,
    with_units,
)
from icu_models.variables.variable import PER_STAY_KINDS

TOP_ROWS = 60
NAME_COLUMNS = 4  # a flowsheet's variable names are in one of the first
Rows = list[list[str]]

TIME_LIKE = re.compile(
    r"(?i)((h|hr|hour|t) ?)?[-+]?\d[\d.,:/ +tzh-]*( ?([ap]m|hrs?|hours?|min))?"
    r"|.*\d{1,2}:\d\d.*|.*\d{4}"
)
_GAP = "NA"
_FLOWSHEET_HEADERS = {"patient_id", "stay_id", "variable", "unit", "specimen", "status"}


@dataclass(frozen=True)
class Heading:
    """Where the header is, and what it says once its rows are put together."""

    row: int
    first_body_row: int
    headers: list[str]
    known: int  # how many names were recognised
    facts: dict[str, str] = field(default_factory=dict)  # "Age: 67", above the table
    names_in: int | None = None  # in a flowsheet, the column of variable names


def find_heading(top: Rows, mapping: Mapping) -> Heading:
    """The heading among a table's first rows: the row with the most names and fewest numbers."""
    labels = {text: label_of(text, mapping) for text in {text for row in top for text in row}}
    names = [_names_in(row, labels) for row in top]
    filled = [sum(map(bool, row)) for row in top]
    merit = [
        len(known) - sum(bool(NUMBER.fullmatch(text)) for text in row) if known else 0
        for known, row in zip(names, top, strict=True)
    ]
    row = max(range(len(top)), key=lambda i: (merit[i], filled[i], -i))
    is_plain = merit[row] > 1 and names[row] - _FLOWSHEET_HEADERS and names[row] != {"time", "unit"}
    if not is_plain and (flowsheet := _flowsheet(top, labels, mapping)):
        return flowsheet
    if merit[row] < 1:
        row = next(i for i in range(row + 1) if filled[i] * 2 > filled[row] or i == row)
    headers = with_groups(top[row], top[row - 1] if row else [], mapping)
    body = row + 1
    for join in (with_names, with_units):
        if body < len(top) and (joined := join(headers, padded(top[body], len(headers)), mapping)):
            headers, body = joined, body + 1
    return Heading(row, body, headers, len(names[row]), _facts(top[:row], mapping))


def _names_in(row: list[str], labels: dict[str, Label]) -> set[str]:
    """R writes NA in every gap. It is sodium only once in a row, among other names."""
    names = {labels[text].name for text in row if text != _GAP} - {""}
    return names | {"sodium"} if names and row.count(_GAP) == 1 else names


def _flowsheet(top: Rows, labels: dict[str, Label], mapping: Mapping) -> Heading | None:
    """Variables down one of the first columns, under a row of times or of patients."""
    for column in range(NAME_COLUMNS):
        corners = [labels[row[column]] if column < len(row) else Label() for row in top]
        named = [i for i, c in enumerate(corners) if c.is_charted]
        if {top[i][column] for i in named} <= {_GAP}:
            continue
        times = [[text for text in row[column + 1 :] if TIME_LIKE.fullmatch(text)] for row in top]
        above = [
            i
            for i, corner in enumerate(corners[: named[0]])
            if (
                not corner.kind and len(times[i]) > (0 if _is_corner(top[i], column, corner) else 1)
            )
            or (corner.name == "patient_id" and any(top[i][column + 2 :]))
        ]
        if not above:
            continue
        row = max(above, key=lambda i: (len(times[i]), i))
        headers = top[row]
        if row - 1 in above and all(re.search(r"\d[-/. ]\w+[-/. ]", t) for t in times[row - 1]):
            dates = [t if t in times[row - 1] else "" for t in padded(top[row - 1], len(headers))]
            headers = [
                f"{date} {header}".strip() if header else ""
                for date, header in zip(filled_right(dates), headers, strict=True)
            ]
        return Heading(row, row + 1, headers, len(named), _facts(top[:row], mapping), column)
    return None


def _is_corner(row: list[str], column: int, label: Label) -> bool:
    return label.name in ("time", "variable") or not any(row[: column + 1])


def _facts(titles: Rows, mapping: Mapping) -> dict[str, str]:
    facts = {}
    for row in titles:
        for text, beside in zip(row, [*row[1:], ""], strict=False):
            name, _, value = (part.strip() for part in text.partition(":"))
            is_fact = label_of(name, mapping).kind in PER_STAY_KINDS
            if is_fact and (value or (beside and not label_of(beside, mapping).name)):
                facts[name] = value or beside
    return facts
