"""The values that a stay has only one of, gathered from every table."""

from collections import defaultdict

import numpy as np
import pandas as pd

from icu_models.readers.fields.dates import DAY
from icu_models.readers.fields.field import Field
from icu_models.readers.fields.times import Scale
from icu_models.readers.mapping import RANGED_KINDS, Mapping
from icu_models.readers.tables.roster import Roster
from icu_models.readers.tables.table import Table
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import Kind

Source = tuple[Table, Field]
ROUNDING = 0.01  # between two columns that give one value in different units
CHANGING = ("weight", "icu_type")  # during a stay
OUTVOTED_BY = 3  # rows
FEWEST_DATES = 3


def per_stay_fields(tables: list[Table]) -> dict[str, list[Source]]:
    """By variable: all of an untimed table, and of a timeline what does not change with time."""
    found = defaultdict(list)
    for table in tables:
        for field in table.fields:
            if not (table.is_timed and field.label.is_charted):
                found[field.name].append((table, field))
    return found


def stay_columns(
    name: str, sources: list[Source], roster: Roster, mapping: Mapping
) -> dict[str, np.ndarray]:
    """The columns of `stays` for one variable."""
    for i, (table, field) in enumerate(sources):
        for earlier_table, earlier in sources[:i]:
            if table is earlier_table and table.is_stay_per_row:
                _refuse_disagreement(earlier, field, sources, mapping)
    if VARIABLES[name].kind not in RANGED_KINDS:
        return {name: one_value(sources, roster)}
    plain, low, high = (
        one_value([s for s in sources if s[1].label.extreme == extreme], roster)
        for extreme in ("", "min", "max")
    )
    lowest, highest = np.fmin(np.fmin(low, high), plain), np.fmax(np.fmax(low, high), plain)
    if (low > high).any():
        sources[0][1].note("has a minimum above its maximum. The two were put in order.")
    columns = {f"{name}_min": lowest, f"{name}_max": highest}
    if any(unit.si_cuts for unit in VARIABLES[name].units):
        si = np.zeros(len(roster) + 1, dtype=bool)
        for table, field in sources:
            si[table.stay[field.rows[field.si & field.present]]] = True
        columns[f"{name}_si"] = si[:-1]
    return columns


def one_value(sources: list[Source], roster: Roster) -> np.ndarray:
    """Each stay's earliest value. Where rows disagree, nothing is chosen between them."""
    merged = np.full(len(roster), np.nan, dtype=sources[0][1].values.dtype if sources else float)
    for table, field in sources:
        may_turn_yes = table.is_timed and field.label.kind is Kind.FLAG
        if table.is_timed and not may_turn_yes and field.name not in CHANGING:
            _leave_out_slips(table, field)
        cells = np.flatnonzero(field.present & (table.stay[field.rows] >= 0))
        if table.is_timed:
            cells = cells[np.argsort(table.times["time"].seconds[field.rows[cells]], kind="stable")]
        stay, values = table.stay[field.rows[cells]], field.values[cells]
        own = np.full(len(roster), np.nan, dtype=merged.dtype)
        own[stay[::-1]] = values[::-1]
        if may_turn_yes or field.label.variant == "any":
            np.fmax.at(own, stay, values)
            merged = np.fmax(merged, shared_out(own, table))
            continue
        merged = np.where(merged == merged, merged, shared_out(own, table))
        if field.name not in CHANGING:
            for clash in set(stay[_differ(field, merged[stay], values)].tolist()):
                roster.problems.setdefault(
                    clash, f"{field.name} has different values for this stay; keep one"
                )
    return merged


def _leave_out_slips(table: Table, field: Field) -> None:
    """A value that one row alone gives, against all the stay's others, costs only that cell."""
    cells = np.flatnonzero(field.present)
    stay, codes = table.stay[field.rows[cells]], pd.factorize(field.values[cells])[0]
    answer = pd.factorize(stay * (len(cells) + 1) + codes)[0]
    agreeing, given = np.bincount(answer)[answer], np.bincount(stay)[stay]
    settled = (agreeing == given - 1) & (agreeing >= OUTVOTED_BY)
    if settled.any():
        usual = np.full(stay.max() + 1, np.nan, dtype=field.values.dtype)
        usual[stay[settled]] = field.values[cells[settled]]
        slips = np.zeros(len(field.rows), dtype=bool)
        slips[cells] = _differ(field, usual[stay], field.values[cells])
        field.leave_out(slips, "it differs from every other row of this stay")


def shared_out(values: np.ndarray, table: Table) -> np.ndarray:
    """A row about a person holds for each of their stays."""
    if table.shared:
        origin, other = np.array(table.shared).T
        values[other] = values[origin]
    return values


def _differ(field: Field, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    if one.dtype == object:
        return (one != other) & (one == one) & (other == other)
    a_birthday = 1 if field.name == "age" else 0
    return np.abs(one - other) > np.maximum(a_birthday, ROUNDING * np.abs(one))


def _refuse_disagreement(one: Field, other: Field, sources: list[Source], mapping: Mapping) -> None:
    extremes = {one.label.extreme, other.label.extreme}
    if extremes == {"min", "max"} or "any" in (one.label.variant, other.label.variant):
        return
    ours, theirs = one.per_row(), other.per_row()
    differ = _differ(one, ours, theirs)
    if ours.dtype != object and one.unit_shown == other.unit_shown:
        differ = np.abs(ours - theirs) > 0
    if len(extremes) == 2:  # a worst value may repeat the minimum or the maximum
        plain = theirs if one.label.extreme else ours
        for _, field in sources:
            if field.label.extreme and field.sheet is one.sheet:
                differ &= field.per_row() != plain
    if differ.any():
        name = one.name
        ranged = VARIABLES[name].kind in RANGED_KINDS
        options = {
            f'Use "{kept.column}"': mapping.with_column(dropped.column, "")
            for kept, dropped in ((one, other), (other, one))
        }
        if ranged and extremes == {""}:
            options["They are the lowest and the highest"] = mapping.with_column(
                one.column, f"{name}_min", one.label.unit
            ).with_column(other.column, f"{name}_max", other.label.unit)
        raise other.ask(
            f'"{one.column}" and "{other.column}" both give {name}, and differ in row'
            f" {one.sheet.rows[differ.argmax()]}. Which is right?",
            "Remove one" + (f", or name them {name}_min and {name}_max." if ranged else "."),
            options,
        )


def stay_moments(name: str, tables: list[Table], count: int) -> pd.DataFrame:
    """Each stay's `seconds` on the wall clock, its zone's `offset`, and `date_only`."""
    seconds, offset, date_only = np.full(count, np.nan), np.full(count, np.nan), np.zeros(count)
    for table in tables:
        if (times := table.times.get(name)) is None:
            continue
        if times.scale not in (Scale.MOMENT, Scale.DATE):
            for field in times.fields:
                field.leave_out(field.present, "not a date and time")
            continue
        rows = np.flatnonzero(~np.isnan(times.seconds) & (table.stay >= 0))[::-1]
        rows = rows[np.isnan(seconds[table.stay[rows]]) | (date_only[table.stay[rows]] > 0)]
        stay = table.stay[rows]
        seconds[stay], offset[stay] = times.seconds[rows], times.offset[rows]
        # Several moments, all at midnight, are dates that were stored with a time.
        known = np.unique(times.seconds[rows])
        all_midnights = len(known) >= FEWEST_DATES and not (known % DAY).any()
        date_only[stay] = times.scale is Scale.DATE or all_midnights
        for values in (seconds, offset, date_only):
            shared_out(values, table)
    return pd.DataFrame({"seconds": seconds, "offset": offset, "date_only": date_only > 0})


def as_datetimes(seconds: np.ndarray) -> np.ndarray:
    return np.round(seconds * 1e6).astype("timedelta64[us]") + np.datetime64(0, "us")


def extras(tables: list[Table], count: int) -> pd.DataFrame:
    """The user's own columns that have one value for each stay."""
    found: dict[str, pd.Series] = {}
    for table in tables:
        rows = np.flatnonzero(table.stay >= 0)
        for header in table.unused:
            cells = table.sheet.columns[header]
            filled = rows[cells.filled[rows]]
            code = np.full(count, -1)
            code[table.stay[filled]] = cells.codes[filled]
            varies = code[table.stay[filled]] != cells.codes[filled]
            code[table.stay[filled[varies]]] = -1
            # A remark on one row of a timeline is not about the whole stay.
            file, files = table.sheet.file, len(table.sheet.files)
            given, every = (np.bincount(file[some], minlength=files) for some in (filled, rows))
            remarks = (given * 2 <= every) & (not table.is_stay_per_row)
            remarks[file[filled[varies]]] = not table.is_stay_per_row
            if not remarks.all():
                code[table.stay[filled[remarks[file[filled]]]]] = -1
                distinct = pd.Series(cells.distinct.to_pandas())
                column = pd.Series(distinct.array.take(shared_out(code, table), allow_fill=True))
                found[header] = found[header].combine_first(column) if header in found else column
    return pd.DataFrame(found, index=pd.RangeIndex(count))
