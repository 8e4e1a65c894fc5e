"""Patient data after reading: checked, in default units, and the same whatever the source.

`stays` has one row per stay and a RangeIndex. Only `patient_id` is always there. It may hold:

- per-stay variables by name: text and choices as strings, yes/no as 1.0, 0.0 or NaN, and
  moments as datetimes without a zone;
- first-day values, as an admission table gives them: states by name, and every measurement,
  infusion and volume as `NAME_min` and `NAME_max`, which are equal when one value was given;
- `NAME_si`, true where NAME came in a unit that has its own printed cuts;
- `person`, where several `patient_id`s can be one human being, and `hospital`;
- `infection_in_hindsight`, 1 where the source knows of an infection but not when it began;
- `source`, the label of an open data set;
- `problem`, why the whole stay cannot be scored, or an empty string;
- for timelines, `hour_zero`, the clock time of hour 0 where the file has clock times, and
  `first_hour` and `last_hour` where the source fixes the hours of a record, `died_hours`,
  `discharged_hours`, and `long_gap`, true where the vital signs pause for over a day;
- `zero_time_of_day`, hour 0's seconds after midnight where the file has times but no dates.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

ENTRY_FLAGS = ("cuff", "checked", "expander")
ENTRY_DETAILS = ("end", "holds", *ENTRY_FLAGS, "given", "given_unit")
DISCARD_COLUMNS = ("stay", "file", "row", "column", "text", "cause")
MOST_DISCARDS_LISTED = 20
# Causes for which a sound value is no part of a score. Any other cause is a loss.
ROUTINE = frozenset(
    {"over a day before ICU admission", "after ICU discharge or death", "repeated"}
    | {"charted from the time of death on", "charted after ICU discharge"}
    | {"not a blood sample", "not an arterial sample", "cancelled or in error", "not given"}
    | {"in no ICU stay", "not labelled as arterial", "a single dose, not an infusion"}
    | {"rewritten in the chart", "marked as an error"}
)


@dataclass
class ReadReport:
    """What reading did with the input."""

    # One row per value left out, as DISCARD_COLUMNS. `stay` is a row of `stays`, or -1.
    discards: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=DISCARD_COLUMNS))
    # Sources too large to list value by value count theirs, by (variable, cause).
    discard_counts: dict[tuple[str, str], int] = field(default_factory=dict)
    # One row per input column: file, column, variable ("" when unused), unit, used.
    columns: pd.DataFrame = field(default_factory=pd.DataFrame)
    # Conversions and assumptions, as sentences.
    notes: list[str] = field(default_factory=list)
    # "dmy" or "mdy", where the dates themselves showed it.
    date_order: str | None = None
    # The values that stand for a bound, with its text: 19.99999 is "<20".
    bounds: dict[float, str] = field(default_factory=dict)
    # What each word was taken to mean, by column and variable.
    meanings: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict)

    def _columns_read_as(self, variable: str, least_used: int = 0) -> list[str]:
        if self.columns.empty:
            return []
        found = (self.columns["variable"] == variable) & (self.columns["used"] >= least_used)
        return list(map(str, self.columns["column"][found].unique()))

    @property
    def unused_columns(self) -> list[str]:
        return self._columns_read_as("")

    @property
    def outcome_column(self) -> str:
        """The header that `died` came from. A data set has its own, and may name none."""
        return ", ".join(self._columns_read_as("died", least_used=1))

    def unused_besides(self, also_used: Collection[str]) -> list[str]:
        used = {name.casefold() for name in also_used}
        return [name for name in self.unused_columns if name.casefold() not in used]

    def left_out(self, *, routine: bool) -> int:
        """How many values were left out by a rule of every chart, or else lost to a fault."""
        counted = sum(
            n for (_, cause), n in self.discard_counts.items() if (cause in ROUTINE) == routine
        )
        return counted + int((self.discards["cause"].isin(ROUTINE) == routine).sum())

    def lines(self, also_used: Collection[str] = ()) -> list[str]:
        """The report as sentences, with what may change a result first."""
        lines = self._discard_lines(routine=False)
        if unused := self.unused_besides(also_used):
            lines.append(f"Not used: {', '.join(unused)}.")
        if self.outcome_column:
            lines.append(f'The outcome, death in hospital, is "{self.outcome_column}".')
        return lines + self.notes + self._discard_lines(routine=True)

    def _discard_lines(self, *, routine: bool) -> list[str]:
        """The first losses one by one, and all of them by cause."""
        discards = self.discards[self.discards["cause"].isin(ROUTINE) == routine]
        most = 0 if routine else MOST_DISCARDS_LISTED
        lines = [
            "Left out: {file}, row {row}, {column} = {text}: {cause}.".format(**found)
            for found in discards.head(most).to_dict("records")
        ]
        counts = [
            item for item in self.discard_counts.items() if (item[0][1] in ROUTINE) == routine
        ]
        if len(discards) > most:
            counts += discards.groupby(["column", "cause"]).size().items()
        by_cause: dict[str, list[str]] = {}
        for (name, cause), count in sorted(counts, key=lambda counted: (-counted[1], counted[0])):
            by_cause.setdefault(cause, []).append(f"{name} {count:,}")
        return lines + [f"Left out ({why}): {', '.join(some)}." for why, some in by_cause.items()]


@dataclass
class Admissions:
    """One row per stay, with the worst values of its first 24 hours."""

    stays: pd.DataFrame
    report: ReadReport = field(default_factory=ReadReport)
    # The user's own unrecognised per-stay columns, row for row with `stays`.
    extras: pd.DataFrame = field(default_factory=pd.DataFrame)


@dataclass
class Timelines:
    """Many observations per stay.

    `observations` maps a variable's name to a frame of `stay` (a row of `stays`), `hours` (since
    admission, negative before it) and `value`, sorted by all three. An `event`'s value is text.
    `readers.assemble` builds these. A source states facts about its entries in further columns,
    which `clinical` acts on:

    - `end`, in hours or NaN, for a state, an infusion or a volume;
    - `holds`, the most hours for which a spot check of a state or drug speaks;
    - `cuff`, true for a non-invasive pressure;
    - `checked`, true for a vital sign that a person confirmed, or that is a median already;
    - `expander`, true for crystalloid or colloid in a source that does not label its boluses;
    - `given` and `given_unit`, the rate as it was written, where it gives no dose.
    """

    stays: pd.DataFrame
    observations: dict[str, pd.DataFrame]
    report: ReadReport = field(default_factory=ReadReport)
    extras: pd.DataFrame = field(default_factory=pd.DataFrame)


Records = Admissions | Timelines
