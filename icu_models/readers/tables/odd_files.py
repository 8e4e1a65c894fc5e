"""The files of a stack that might be read otherwise, or asked about, if they stood alone.

One file in µmol/L must not pass among a thousand in mg/dL. A needless suspicion costs only time,
since such a file is then read by itself.
"""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from icu_models.readers.fields.bare_units import (
    LEAST_MILLILITRES,
    SI_OR_NOT,
    any_in_si,
    unit_questions,
    usual_in,
)
from icu_models.readers.fields.dates import DAY
from icu_models.readers.fields.field import Field
from icu_models.readers.fields.numerals import parse_numerals
from icu_models.readers.fields.quantities import Quantities
from icu_models.readers.fields.times import Scale
from icu_models.readers.fields.whole import CLASS, FEWEST_CELLS, HIGHEST_CODE, codes_question
from icu_models.readers.mapping import Mapping
from icu_models.readers.tables.rows import is_named_venous
from icu_models.readers.tables.sequences import rising_groups
from icu_models.readers.tables.table import Table
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.records import ROUTINE
from icu_models.variables.units import units_of
from icu_models.variables.usual import HIGHEST_MEDIAN_DOSE, USUAL
from icu_models.variables.variable import Kind

# A cell that decides how the other words of its column are read.
_HABITS = {"gcs": r"(?i)^(2|11) ?\(?[a-z]", "urine_output": "^None$"}


class OddFiles(Exception):
    """The reading must start again, with these files apart."""

    def __init__(self, names: set[str]) -> None:
        self.names = names


class _ByFile:
    """Counts, for each file of a stack, among some of its rows."""

    def __init__(self, file: np.ndarray, files: int) -> None:
        self.file, self.files = file, files

    def among(self, rows: np.ndarray) -> "_ByFile":
        return _ByFile(self.file[rows], self.files)

    def count(self, which: np.ndarray | slice = slice(None)) -> np.ndarray:
        return np.bincount(self.file[which], minlength=self.files)

    def any(self, which: np.ndarray) -> np.ndarray:
        return self.count(which) > 0

    def all(self, which: np.ndarray, least: int = 1) -> np.ndarray:
        return ~self.any(~which) & (self.count() >= least)

    def varies(self, codes: np.ndarray) -> np.ndarray:
        return self.any(~self.first & (codes != np.roll(codes, 1)))

    @property
    def first(self) -> np.ndarray:
        return np.diff(self.file, prepend=-1) != 0


def require_no_odd_files(
    tables: list[Table],
    numbers: dict[Field, Quantities],
    hours: dict[Table, np.ndarray],
    mapping: Mapping,
) -> None:
    """Call it while the numbers are still as written."""
    names = set()
    for table in tables:
        if (stack := table.sheet.stack) and not stack.is_one_export:
            odd = np.any(list(_signs(table, numbers, hours.get(table), mapping)), axis=0)
            names |= {*compress(stack.names, odd), *filter(is_named_venous, stack.names)}
    if names:
        raise OddFiles(names)


def _signs(
    table: Table, numbers: dict[Field, Quantities], hours: np.ndarray | None, mapping: Mapping
) -> Iterator[np.ndarray]:
    """Each says, for every file, whether it is odd in one way."""
    by = _ByFile(table.sheet.file, len(table.sheet.files))
    beside_si = any_in_si(numbers.values())
    yield from _by_rows(table, by)
    yield from _by_times(table, by)
    for field in table.fields:
        own = by.among(field.rows)
        if field not in numbers or field.label.kind is Kind.INFUSION:
            yield own.any(field.lost) & (field.name != "sex")  # unknown words
        if read := numbers.get(field):
            yield from _by_cells(read, own)
            yield _by_questions(table, read, own, mapping)
            if beside_si and field.name in SI_OR_NOT:  # where numbers that fit both are doubted
                yield own.any(read.is_bare & usual_in(field.name, field.values)[1])
            match = mapping.match(field.column)
            if hours is not None and (match is None or match.running_total is None):
                yield rising_groups(table, read, hours, by.file)


def _by_rows(table: Table, by: _ByFile) -> Iterator[np.ndarray]:
    yield by.any(table.stay < 0)
    ids = [cells for role in ("patient_id", "stay_id") if (cells := table.key(role))]
    for cells in ids:
        if not table.is_stay_per_row:  # it would take the previous file's
            yield by.any(by.first & ~cells.filled) & cells.filled.any()
    for header in table.unused if table.is_timed and not any(c.filled.any() for c in ids) else ():
        cells = table.sheet.columns[header]  # which may tell patients apart
        yield by.all(cells.filled) & by.varies(cells.codes)
    for field in table.unread:
        if any(cause not in ROUTINE for _, cause in field.left_out):
            yield by.among(field.rows).any(field.lost)


def _by_times(table: Table, by: _ByFile) -> Iterator[np.ndarray]:
    for name, times in table.times.items():
        for field in times.fields:
            yield by.among(field.rows).any(field.lost)
        known = ~np.isnan(times.seconds)
        if times.scale is Scale.MOMENT and name != "date_of_birth":
            yield by.among(known).all(times.seconds[known] % DAY == 0)
    if not (time := table.times.get("time")):
        return
    yield by.any(np.isnan(time.seconds)) | (time.scale is Scale.CLOCK)
    for field in time.fields:  # a date that is written once a day
        yield by.any(by.first & np.isnan(field.per_row()))
    if time.fields[0].label.rank > 0 and not table.is_long:  # it may be an admission table
        births = table.times["date_of_birth"].fields if "date_of_birth" in table.times else ()
        for field in (f for f in (*table.fields, *births) if f.name in ("age", "date_of_birth")):
            yield by.among(field.rows).varies(field.cells.codes) | (by.count() < FEWEST_CELLS)


def _by_cells(read: Quantities, by: _ByFile) -> Iterator[np.ndarray]:
    field, lost = read.field, by.count(read.field.lost)
    yield (lost >= FEWEST_CELLS) & (lost * 2 >= by.count())
    classes = by.count(field.cells.matching(f"^({CLASS.pattern})")[field.cells.codes])
    yield (classes > 1) & (classes * 2 > by.count())
    if field.name in _HABITS and field.cells.matching(_HABITS[field.name]).any():
        yield by.any(field.cells.matching("[A-Za-z]")[field.cells.codes])
    numerals = parse_numerals(field.cells)
    may_be_thousands = ~VARIABLES[field.name].impossible(numerals.value * 1000)
    may_be_thousands |= any(unit != units_of(field.name)[0] for unit in read.stated)
    yield by.any((numerals.doubtful & may_be_thousands)[field.cells.codes])


def _by_questions(table: Table, read: Quantities, by: _ByFile, mapping: Mapping) -> np.ndarray:
    """The files whose bare numbers raise a question. Only those that could are tried."""
    field = read.field
    bare = read.is_bare & field.present
    if field.label.kind is Kind.INFUSION:
        bare &= field.values > 0
    found = np.any(list(_unusual(field.name, field.values[bare], by.among(bare))), axis=0)
    for file in np.flatnonzero(found):
        cells = np.arange(*np.searchsorted(by.file, [file, file + 1]))
        own, stays = read.only(cells), len(np.unique(table.stay[field.rows[cells]]))
        found[file] = bool(
            codes_question(own, stays, mapping) or unit_questions([own], stays, mapping)
        )
    return found


def _unusual(name: str, values: np.ndarray, by: _ByFile) -> Iterator[np.ndarray]:
    is_whole = values % 1 == 0
    yield by.all(is_whole & (values <= HIGHEST_CODE), least=2) & by.any(values > 0)
    if VARIABLES[name].kind is Kind.VOLUME or name == "urine_daily":
        yield by.all(values < LEAST_MILLILITRES) & by.any(~is_whole)
    if name in USUAL:
        default, rival = usual_in(name, values)
        yield by.count(rival & ~default) > by.count(default & ~rival)
    if name in HIGHEST_MEDIAN_DOSE:
        yield by.any(values > HIGHEST_MEDIAN_DOSE[name])
