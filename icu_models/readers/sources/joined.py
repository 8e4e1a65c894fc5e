"""Thousands of small files of one layout, parsed in one call."""

import io
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from pyarrow import csv

from icu_models.readers.assemble import assemble
from icu_models.readers.files import Member
from icu_models.variables.dictionary import VARIABLES
from icu_models.variables.records import DISCARD_COLUMNS, ReadReport, Timelines

FIRST_ROW = 2  # the header is row 1


def header_and_body(member: Member) -> tuple[bytes, bytes]:
    """A file's first line, and its other lines, each ending in a line feed."""
    header, *rows = member.read().rstrip().splitlines()
    return header, b"\n".join([*rows, b""])


@dataclass
class Ledger:
    """Turns cells into observations, and lists each cell that it leaves out.

    Its frames have `stay`, which is also the file's place in `members`, and `row`.
    """

    members: list[Member]
    label: str
    observations: dict[str, list[pd.DataFrame]] = field(default_factory=dict)
    discards: list[pd.DataFrame] = field(default_factory=list)
    columns: list[tuple[str, str, str, str, int]] = field(default_factory=list)

    def parse(self, bodies: dict[int, bytes], names: list[str], delimiter: str) -> pd.DataFrame:
        """The rows of the given stays' files, without those that have too many or few cells."""
        lengths = np.array([body.count(b"\n") for body in bodies.values()])
        places = pd.DataFrame({"stay": np.repeat(list(bodies), lengths)})
        places["row"] = places.index - np.repeat(lengths.cumsum() - lengths, lengths) + FIRST_ROW
        broken: list[int] = []

        def skip(line: csv.InvalidRow) -> str:
            broken.append(line.number - 1)
            return "skip"

        # The parser cannot report a broken line that is not UTF-8, and refuses empty input.
        text = b"".join([*bodies.values(), b"\n"]).decode(errors="replace").encode()
        table = csv.read_csv(
            io.BytesIO(text),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
            csv.ParseOptions(
                delimiter=delimiter,
                quote_char=False,
                ignore_empty_lines=False,
                invalid_row_handler=skip,
            ),
            csv.ConvertOptions(strings_can_be_null=True),
        )
        self.discard(places.iloc[broken].assign(value=""), "", "a row with too many or few cells")
        places = places.drop(broken).reset_index(drop=True)
        return pd.concat([table[: len(places)].to_pandas(), places], axis=1)

    def numbers(self, cells: pd.DataFrame, column: str) -> pd.DataFrame:
        """The cells whose `value` is a number. Empty ones go without remark."""
        if cells["value"].dtype.kind in "iuf":
            cells = cells[cells["value"].notna()]
            values = cells["value"].astype(float)
        else:
            text = cells["value"].astype("str").str.strip()
            cells = cells[text.notna() & ~text.isin(["", "NaN", "NA"])]
            values = pd.to_numeric(text[cells.index], errors="coerce").astype(float)
        finite = np.isfinite(values)
        self.discard(cells[~finite], column, "not a number")
        return cells.assign(value=values)[finite]

    def without(self, cells: pd.DataFrame, bad: pd.Series, column: str, cause: str) -> pd.DataFrame:
        self.discard(cells[bad], column, cause)
        return cells[~bad]

    def possible(self, cells: pd.DataFrame, column: str, name: str) -> pd.DataFrame:
        """The cells that a living patient can have as the variable `name`."""
        variable = VARIABLES[name]
        cells = self.without(cells, variable.impossible(cells["value"]), column, "impossible")
        self.columns.append((self.label, column, name, variable.unit, len(cells)))
        return cells

    def per_stay(self, cells: pd.DataFrame) -> pd.Series:
        """Each stay's first value."""
        return cells.groupby("stay")["value"].first().reindex(range(len(self.members)))

    def observe(self, name: str, frame: pd.DataFrame) -> None:
        self.observations.setdefault(name, []).append(frame.drop(columns="row", errors="ignore"))

    def unused(self, column: str) -> None:
        self.columns.append((self.label, column, "", "", 0))

    def discard(self, cells: pd.DataFrame, column: str, cause: str) -> None:
        if len(cells):
            files = [self.members[stay].name for stay in cells["stay"]]
            text = cells["value"].astype("str")
            listed = cells.assign(file=files, column=column, text=text, cause=cause)
            self.discards.append(listed[list(DISCARD_COLUMNS)])

    def timelines(self, stays: pd.DataFrame, notes: list[str]) -> Timelines:
        columns = pd.DataFrame(self.columns, columns=["file", "column", "variable", "unit", "used"])
        report = ReadReport(columns=columns, notes=list(notes))
        if self.discards:
            report.discards = pd.concat(self.discards).sort_values(
                ["stay", "row"], ignore_index=True
            )
        frames = {
            name: pd.concat(found, ignore_index=True) for name, found in self.observations.items()
        }
        return assemble(stays, frames, report)

    def stays(self) -> pd.DataFrame:
        """One row per file, named after it."""
        files = pd.Series([member.filename for member in self.members], dtype="str")
        names = files.str.removesuffix(".gz").str.replace(r"\.[^.]*$", "", regex=True)
        return pd.DataFrame({"patient_id": names, "source": self.label, "problem": ""})
