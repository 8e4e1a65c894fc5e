"""Finding a table's header below its titles, for text files and workbooks alike."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from icu_models.concepts.answers import NOT_ARTERIAL, NOT_BLOOD
from icu_models.concepts.spelling import fold, words
from icu_models.concepts.units import find_unit, units_of
from icu_models.concepts.variable import PER_STAY_KINDS
from icu_models.readers.cells import Cells
from icu_models.readers.labels import label_of
from icu_models.readers.mapping import Mapping
from icu_models.readers.sheet import Sheet, by_header

TOP_ROWS = 60
Rows = list[list[str]]

_TIME_LIKE = re.compile(
    r"(?i)((h|hr|hour|t) ?)?[-+]?\d[\d.,:/ +tzh-]*( ?([ap]m|hrs?|hours?|min))?"
    r"|.*\d{1,2}:\d\d.*|.*\d{4}"
)
_SUMMARY = r"(?i)^((grand |sub)?totals?|sum|mean|average|median):?$"
_EXTREME = re.compile(r"(?i)min(imum)?\.?|max(imum)?\.?|lowest|highest")


@dataclass(frozen=True)
class Heading:
    """Where the header is, and what it says once its rows are put together."""

    row: int
    first_body_row: int
    headers: list[str]
    known: int  # how many names were recognised
    names_in: int | None = None  # in a flowsheet, the column of variable names
    facts: dict[str, str] = field(default_factory=dict)  # "Age: 67", above the table


def find_heading(top: Rows, mapping: Mapping) -> Heading:
    """The heading among a table's first rows."""
    labels = {text: label_of(text, mapping) for text in {text for row in top for text in row}}
    names = [{labels[text].name for text in row} - {""} for row in top]
    row = max(range(len(top)), key=lambda i: (len(names[i]), sum(map(bool, top[i])), -i))
    measured = {
        text for text, label in labels.items() if label.kind and label.kind not in PER_STAY_KINDS
    }
    if "value" not in names[row] and (flowsheet := _flowsheet(top, measured, mapping)):
        return flowsheet
    if len(names[row]) <= 1:  # a long file's rows name one variable each, as its header may
        width = sum(map(bool, top[row]))
        row = next(i for i in range(row + 1) if sum(map(bool, top[i])) >= width)
    headers = _with_groups(top[row], top[row - 1] if row else [])
    body = row + 1
    for join in (_with_extremes, _with_units):
        if body < len(top) and (joined := join(headers, _padded(top[body], headers), mapping)):
            headers, body = joined, body + 1
    return Heading(row, body, headers, len(names[row]), facts=_facts(top[:row], mapping))


def _padded(row: list[str], like: list[str]) -> list[str]:
    return (row + [""] * len(like))[: len(like)]


def _filled_right(row: list[str]) -> list[str]:
    filled = [""]
    for text in row:
        filled.append(text or filled[-1])
    return filled[1:]


def _with_groups(headers: list[str], above: list[str]) -> list[str]:
    """A group above the names matters when it makes pH a venous pH, or stands in a merged cell."""
    above = _padded(above, headers)
    is_title = not any(above[1:])
    if is_title:
        return headers
    return [
        f"{group} {header}"
        if header and (NOT_ARTERIAL - {"central", "mixed", "v"} | NOT_BLOOD) & set(words(group))
        and fold(header) not in ("output", "urineoutput", "urine", "urinehours")
        else header or own
        for header, own, group in zip(headers, above, _filled_right(above), strict=True)
    ]  # fmt: skip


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
    known = [bool(unit and find_unit(name, unit)) for name, unit in zip(names, units, strict=True)]
    has_numbers = any(re.fullmatch(r"[-\d.,]+", unit) for unit in units if unit != "0-1")
    if has_numbers or sum(known) * 2 <= sum(map(bool, units)):
        return None
    return [f"{h} ({unit})" if unit else h for h, unit in zip(headers, units, strict=True)]


def _flowsheet(top: Rows, measured: set[str], mapping: Mapping) -> Heading | None:
    """Variables down one of the first columns, under a row of times."""
    for column in range(4):
        named = [i for i, row in enumerate(top) if measured.intersection(row[column : column + 1])]
        if len({top[i][column] for i in named}) < 2:
            continue
        times = [[t for t in row[column + 1 :] if _TIME_LIKE.fullmatch(t)] for row in top]
        corners = [label_of("".join(row[column : column + 1]), mapping) for row in top[: named[0]]]
        above = [
            i
            for i, corner in enumerate(corners)
            if (times[i] and not corner.kind) or (corner.name == "patient_id" and any(top[i][2:]))
        ]
        if not above:
            continue
        row = max(above, key=lambda i: (len(times[i]), i))
        if sum(
            label_of(text, mapping).name in ("time", "value") for text in top[row][column + 1 :]
        ):
            continue
        headers = top[row]
        if row - 1 in above and all(re.search(r"[-/. ]", text) for text in times[row - 1]):
            dates = _filled_right(
                [text if text in times[row - 1] else "" for text in _padded(top[row - 1], headers)]
            )
            headers = [f"{d} {h}".strip() if h else "" for d, h in zip(dates, headers, strict=True)]
        return Heading(row, row + 1, headers, len(named), column, _facts(top[:row], mapping))
    return None


def _facts(titles: Rows, mapping: Mapping) -> dict[str, str]:
    facts = {}
    for row in titles:
        for text, beside in zip(row, [*row[1:], ""], strict=False):
            name, _, value = (part.strip() for part in text.partition(":"))
            is_fact = label_of(name, mapping).kind in PER_STAY_KINDS
            if is_fact and (value or (beside and not label_of(beside, mapping).name)):
                facts[name] = value or beside
    return facts


def is_time_like(header: str) -> bool:
    return bool(_TIME_LIKE.fullmatch(header))


def under_heading(
    name: str, heading: Heading, columns: list[Cells], faults: dict[int, str], mapping: Mapping
) -> Sheet:
    """The rows below a heading, without empty rows, repeated headers and totals.

    `columns` hold every row of the file, titles included.
    """
    headers = _padded(heading.headers, [""] * len(columns))
    filled = np.sum([cells.filled for cells in columns], axis=0, dtype=np.int32)
    wanted = filled > 0
    wanted[: heading.first_body_row] = False
    like_header = np.ones(len(wanted), dtype=bool)
    for cells in columns:
        like_header &= cells.codes == cells.codes[heading.row]
    summary = np.zeros(len(wanted), dtype=bool)
    if leading := next((cells for cells in columns if cells.filled[wanted].any()), None):
        summary = wanted & leading.matching(_SUMMARY)[leading.codes]
    rows = np.flatnonzero(wanted & ~like_header & ~summary)
    notes = [f"{name}: row {row + 1} is a total, and was skipped." for row in summary.nonzero()[0]]
    body = [cells.take(rows) for cells in columns]
    sheet = Sheet(name, {}, rows + 1, faults, tuple(notes[:10]))
    if heading.names_in is None:
        sheet = replace(sheet, columns=by_header(headers, body))
    else:
        sheet = _melted(sheet, headers, body, heading.names_in, mapping)
    return _with_facts(sheet, heading.facts, mapping)


def _melted(
    sheet: Sheet, headers: list[str], body: list[Cells], names_in: int, mapping: Mapping
) -> Sheet:
    """A flowsheet as the long table that says the same."""
    by_patient = label_of(headers[names_in], mapping).name == "patient_id"
    roles = [label_of(header, mapping).name for header in headers]
    for i in range(names_in + 1, len(headers)):
        if not headers[i] and _holds_units(body[names_in], body[i], mapping):
            headers[i] = roles[i] = "unit"
    across = [
        i
        for i, header in enumerate(headers)
        if i > names_in and header and not roles[i] and (by_patient or is_time_like(header))
    ]
    row = np.tile(np.arange(len(sheet)), len(across))
    beside = [i for i in range(len(headers)) if i not in {*across, names_in}]
    columns = {
        "variable": body[names_in].take(row),
        "patient_id" if by_patient else "time": Cells.from_objects(
            [re.sub(r"(?i)^(h|hr|hour|t) ?(?=[-+\d])", "", headers[i]) if not by_patient
             else headers[i] for i in across]
        ).take(np.repeat(np.arange(len(across)), len(sheet))),
        "value": Cells.from_objects([body[i].texts[code] for i in across for code in body[i].codes]),
    }  # fmt: skip
    others = by_header([headers[i] for i in beside], [body[i].take(row) for i in beside])
    return replace(sheet, columns=others | columns, rows=sheet.rows[row], in_time_order=True)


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
