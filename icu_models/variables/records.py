"""Patient data after reading: checked, in default units, and the same whatever the source.

`stays` has one row per stay and a RangeIndex. Only `patient_id` is always there. It may hold:

- per-stay variables by name: text and choices as strings, yes/no as 1.0, 0.0 or NaN, and
  moments as datetimes without a zone;
- first-day values, as an admission table gives them: states by name, and every measurement,
  infusion and volume as `NAME_min` and `NAME_max`, which are equal when one value was given;
- `NAME_si`, true where NAME came in a unit that has its own printed cuts;
- `person`, where several `patient_id`s can be one human being, and `hospital`;
- `source`, the label of an open data set;
- `problem`, why the whole stay cannot be scored, or an empty string;
- for timelines, `hour_zero`, the clock time of hour 0 where the file has clock times, and
  `first_hour` and `last_hour` where the source fixes the hours of a record, `died_hours`,
  and `long_gap`, true where the vital signs pause for over a day.
"""

from dataclasses import dataclass, field

import pandas as pd

DISCARD_COLUMNS = ("stay", "file", "row", "column", "text", "cause")
MOST_DISCARDS_LISTED = 20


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

    def lines(self) -> list[str]:
        """The report as sentences: the first discards one by one, and all of them by cause."""
        lines = list(self.notes)
        if len(self.columns) and len(unused := self.columns[self.columns["variable"] == ""]):
            lines.append(f"Not used: {', '.join(map(str, unused['column'].unique()))}.")
        for found in self.discards.head(MOST_DISCARDS_LISTED).to_dict("records"):
            lines.append("Left out: {file}, row {row}, {column} = {text}: {cause}.".format(**found))
        counts = list(self.discard_counts.items())
        if len(self.discards) > MOST_DISCARDS_LISTED:
            counts += self.discards.groupby(["column", "cause"]).size().items()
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
    admission, negative before it) and `value`, sorted by all three. States and infusions may have
    `end`, in hours or NaN. An `event`'s value is text. `readers.assemble` builds these.
    """

    stays: pd.DataFrame
    observations: dict[str, pd.DataFrame]
    report: ReadReport = field(default_factory=ReadReport)
    extras: pd.DataFrame = field(default_factory=pd.DataFrame)


Records = Admissions | Timelines
