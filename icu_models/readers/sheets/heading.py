"""Finding a table's header below its titles, for text files and workbooks alike."""

import re
from dataclasses import dataclass, field

from icu_models.readers.labels import Label, label_of
from icu_models.readers.mapping import Mapping
from icu_models.variables.answers import NOT_BLOOD
from icu_models.variables.spelling import fold, words
from icu_models.variables.units import find_unit, units_of
from icu_models.variables.variable import PER_STAY_KINDS, Kind

TOP_ROWS = 60
NAME_COLUMNS = 4  # a flowsheet's variable names are in one of the first
Rows = list[list[str]]

TIME_LIKE = re.compile(
    r"(?i)((h|hr|hour|t) ?)?[-+]?\d[\d.,:/ +tzh-]*( ?([ap]m|hrs?|hours?|min))?"
    r"|.*\d{1,2}:\d\d.*|.*\d{4}"
)
_NUMBER = re.compile(r"-?\d[\d.,]*")
_EXTREME = re.compile(r"(?i)min(imum)?\.?|max(imum)?\.?|lowest|highest")
_OTHER_SPECIMENS = NOT_BLOOD | {"venous", "vbg", "capillary"}
_FLOWSHEET_HEADERS = {"patient_id", "stay_id", "variable", "unit", "specimen"}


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
    names = [{labels[text].name for text in row} - {""} for row in top]
    filled = [sum(map(bool, row)) for row in top]
    merit = [
        len(known) - sum(bool(_NUMBER.fullmatch(text)) for text in row) if known else 0
        for known, row in zip(names, top, strict=True)
    ]
    row = max(range(len(top)), key=lambda i: (merit[i], filled[i], -i))
    is_plain = merit[row] > 1 and names[row] - _FLOWSHEET_HEADERS and names[row] != {"time", "unit"}
    if not is_plain and (flowsheet := _flowsheet(top, labels, mapping)):
        return flowsheet
    if merit[row] < 1:
        row = next(i for i in range(row + 1) if filled[i] * 2 > filled[row] or i == row)
    headers = _with_groups(top[row], top[row - 1] if row else [], labels)
    body = row + 1
    for join in (_with_extremes, _with_units):
        if body < len(top) and (joined := join(headers, padded(top[body], len(headers)), mapping)):
            headers, body = joined, body + 1
    return Heading(row, body, headers, len(names[row]), _facts(top[:row], mapping))


def padded(row: list[str], width: int) -> list[str]:
    return (row + [""] * width)[:width]


def _filled_right(row: list[str]) -> list[str]:
    filled = [""]
    for text in row:
        filled.append(text or filled[-1])
    return filled[1:]


def _with_groups(headers: list[str], above: list[str], labels: dict[str, Label]) -> list[str]:
    """A group above the names matters when it makes pH a venous pH, or stands in a merged cell."""
    above = padded(above, len(headers))
    if not any(above[1:]):
        return headers
    grouped = []
    for header, own, group in zip(headers, above, _filled_right(above), strict=True):
        is_test = labels[header].kind is Kind.MEASUREMENT and "urine" not in labels[header].name
        is_other = is_test and _OTHER_SPECIMENS & set(words(group))
        grouped.append(f"{group} {header}" if is_other else header or own)
    return grouped


def _with_extremes(headers: list[str], below: list[str], mapping: Mapping) -> list[str] | None:
    if not any(below) or not all(_EXTREME.fullmatch(text) for text in below if text):
        return None
    return [
        f"{group} ({extreme})" if extreme else header
        for header, group, extreme in zip(headers, _filled_right(headers), below, strict=True)
    ]


def _with_units(headers: list[str], below: list[str], mapping: Mapping) -> list[str] | None:
    names = [label_of(header, mapping).name for header in headers]
    units = [
        text.strip("()[]") if units_of(name) and fold(text) else ""
        for name, text in zip(names, below, strict=True)
    ]
    known = sum(bool(find_unit(name, unit)) for name, unit in zip(names, units, strict=True))
    if any(map(_NUMBER.fullmatch, units)) or known * 2 <= sum(map(bool, units)):
        return None
    return [f"{h} ({unit})" if unit else h for h, unit in zip(headers, units, strict=True)]


def _flowsheet(top: Rows, labels: dict[str, Label], mapping: Mapping) -> Heading | None:
    """Variables down one of the first columns, under a row of times or of patients."""
    for column in range(NAME_COLUMNS):
        corners = [labels[row[column]] if column < len(row) else Label() for row in top]
        named = [i for i, c in enumerate(corners) if c.is_charted]
        if not named:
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
                for date, header in zip(_filled_right(dates), headers, strict=True)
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
