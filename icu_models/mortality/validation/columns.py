"""The per-stay columns that a cohort can be split or filtered by."""

import pandas as pd

from icu_models.clinical.scores import registry
from icu_models.display.text import folded
from icu_models.errors import Refusal
from icu_models.mortality.scoring import Scored
from icu_models.mortality.selection import patient_numbers
from icu_models.mortality.validation.periods import FREQUENCIES, admission_times
from icu_models.readers.own_columns import one_spelling, own_values
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.variable import PER_STAY_KINDS, Kind

# Text from a file may be a name or a record number. It is repeated in a result only when this
# many different patients share it.
FEWEST_PATIENTS_NAMED = 10
IDENTIFIERS = ("patient_id", "stay_id")
YES_NO = ("no", "yes")
SCORES = {key: published.label for key, published in registry.SCORES.items()}


class Columns:
    """The file's own columns, the first day's values and the score totals, by name."""

    def __init__(self, scored: Scored) -> None:
        stays, extras = scored.records.stays, scored.records.extras
        per_stay = [name for name, v in VARIABLES.items() if v.kind in PER_STAY_KINDS]
        known = {name: stays[name] for name in [*per_stay, "hospital"] if name in stays}
        known |= {name: scored.table[name].astype(float) for name in SCORES}
        known |= _first_day(scored.first_day) | known
        # The outcome cannot split or filter a cohort that is judged on it.
        self._known = {n: v for n, v in known.items() if n not in ("died", "died_at")}
        self._extras = {str(name): extras[name] for name in extras}
        self._own = {name: cells for name, cells in self._extras.items() if name not in known}
        headers = scored.records.report.columns
        self._headers = dict(
            zip(headers.get("column", ()), headers.get("variable", ()), strict=True)
        )
        self._read: dict[str, pd.Series] = {}
        self.patients = patient_numbers(stays)
        self.admitted = admission_times(stays)
        self.died = stays.reindex(columns=["died"])["died"].to_numpy(float)

    def names(self) -> list[str]:
        columns = self._own | self._known
        return [name for name, values in columns.items() if values.notna().any()]

    def own_names(self) -> list[str]:
        """With any that is named like a score, and is hidden by ours elsewhere."""
        return [name for name, values in self._extras.items() if values.notna().any()]

    def period(self, typed: str) -> str | None:
        """The length of period that is meant, unless the file has a column of that name."""
        length = folded(typed)
        return length if length in FREQUENCIES and length not in map(folded, self._own) else None

    def find(self, typed: str, among: list[str] | None = None) -> str:
        """The column meant by a name, or by its header in the file, in any case and spacing."""
        names = self.names() if among is None else among
        # Not a measurement's header: its values are no longer in the unit that the header names.
        spellings = {folded(h): n for h, n in self._headers.items() if n in names and not unit(n)}
        spellings |= {folded(name): name for name in names}
        if typed in names:
            return typed
        if folded(typed) not in spellings:
            others = f" Choose from: {', '.join(names)}." if names else " Every column is in use."
            raise Refusal(f"There is no column {typed!r} to use.{others}")
        return spellings[folded(typed)]

    def is_own(self, name: str) -> bool:
        """Whether the product does not know what the column holds."""
        return name in self._own or name == "hospital"

    def __contains__(self, name: str) -> bool:
        return name in self._known and bool(self._known[name].notna().any())

    def __getitem__(self, name: str) -> pd.Series:
        """Numbers, moments or text, with yes/no as text and empty cells as missing."""
        if name not in self._read:
            self._read[name] = self._values(name)
        return self._read[name]

    def _values(self, name: str) -> pd.Series:
        values = (self._known | self._own)[name]
        if choices(name) == YES_NO:
            return values.map(dict(enumerate(YES_NO))).astype("str")
        if self.is_own(name):
            return own_values(values)
        return values if values.dtype.kind in "fiuM" else one_spelling(values)

    def as_typed(self, name: str) -> pd.Series:
        return self._extras[name]


def heading(name: str) -> str:
    stem, _, end = name.rpartition("_")
    if stem in VARIABLES and end in ("min", "max"):
        return f"{VARIABLES[stem].label}, {'lowest' if end == 'min' else 'highest'}"
    if name == "urine_per_day":
        return "Urine output per day"
    return VARIABLES[name].label if name in VARIABLES else SCORES.get(name, name)


def choices(name: str) -> tuple[str, ...]:
    """Every value that the column can hold, if they are fixed."""
    if name not in VARIABLES:
        return ()
    return YES_NO if VARIABLES[name].kind in (Kind.FLAG, Kind.STATE) else VARIABLES[name].choices


def unit(name: str) -> str:
    """The column's unit in brackets after a space, if it has one."""
    stem = (
        "urine_output"
        if name == "urine_per_day"
        else name.removesuffix("_min").removesuffix("_max")
    )
    return f" ({VARIABLES[stem].unit})" if stem in VARIABLES and VARIABLES[stem].unit else ""


def _first_day(table: pd.DataFrame) -> dict[str, pd.Series]:
    """A measurement that the file gives once goes by its plain name."""
    columns = {"urine_per_day": table["urine_per_day"]}
    for name in VARIABLES:
        ends = {end: table[end] for end in (f"{name}_min", f"{name}_max") if end in table}
        if name in table:
            columns[name] = table[name]
        elif len(ends) == 2 and pd.Series.equals(*ends.values()):
            columns[name] = table[f"{name}_min"]
        else:
            columns |= ends
    return columns
