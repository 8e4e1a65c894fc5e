"""A table as it stands in a file: headers over columns of cells."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from icu_models.errors import Refusal
from icu_models.readers import limits, memory
from icu_models.readers.sheets.cells import Cells

MANY_FILES = 20  # fewer are not worth stacking


@dataclass(frozen=True)
class Stack:
    """The files that share a sheet, whose row numbers run on from each file to the next."""

    names: list[str]
    before: np.ndarray  # for each file, the last number that those before it take
    is_one_export: bool = False  # so no file can have habits of its own

    @classmethod
    def of(cls, files: list[tuple[str, list[int]]]) -> tuple["Stack", np.ndarray]:
        """From each file's name and row numbers. With it come the running numbers."""
        before = np.cumsum([0, *(max(rows) for _, rows in files[:-1])])
        running = [np.add(rows, start) for (_, rows), start in zip(files, before, strict=True)]
        return cls([name for name, _ in files], before), np.concatenate(running)

    @property
    def name(self) -> str:
        others = len(self.names) - 1
        return self.names[0] + f" and {others:,} more file{'s' * (others > 1)}" * (others > 0)


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: dict[str, Cells]
    rows: np.ndarray  # each row's number, as the user sees it, but see `Stack`
    faults: dict[int, str] = field(default_factory=dict)  # row number -> why it cannot be trusted
    notes: tuple[str, ...] = ()
    one_dialect: bool = False  # a program wrote every number, with one decimal mark
    in_time_order: bool = False  # as the columns of a flowsheet are
    stack: Stack | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def files(self) -> list[str]:
        return self.stack.names if self.stack else [self.name]

    @cached_property
    def file(self) -> np.ndarray:
        """For each row, its place in `files`."""
        if self.stack is None:
            return np.zeros(len(self), dtype=int)
        return np.searchsorted(self.stack.before, self.rows) - 1

    def where(self, places: np.ndarray) -> tuple[np.ndarray | str, np.ndarray]:
        """The file of each of these rows, and its number there."""
        if self.stack is None:
            return self.name, self.rows[places]
        file = self.file[places]
        return np.array(self.stack.names, object)[file], self.rows[places] - self.stack.before[file]

    @cached_property
    def memory_needed(self) -> int:
        """About how many bytes it takes to turn the sheet into records."""
        return sum(
            memory.PER_CELL * len(cells)
            + memory.PER_FILLED_CELL * int(cells.filled.sum())
            + memory.PER_DISTINCT_CELL * len(cells.distinct)
            for cells in self.columns.values()
        )

    @cached_property
    def faulty(self) -> np.ndarray:
        return np.isin(self.rows, list(self.faults)) if self.faults else np.zeros(len(self), bool)

    @cached_property
    def decimal_mark(self) -> str:
        """The mark that the file's plain numbers agree on, or ""."""
        marks = [
            mark
            for mark in (".," if self.one_dialect else "")
            if any(
                cells.matching(rf"^-?\d+[{mark}](\d\d?|\d{{4,}})$|^0[{mark}]\d+$").any()
                for cells in self.columns.values()
            )
        ]
        return marks[0] if len(marks) == 1 else ""


def by_header(headers: list[str], columns: list[Cells]) -> dict[str, Cells]:
    """Columns under distinct names: a second `HR` is `HR #2`. Nameless empty ones are dropped."""
    named: dict[str, Cells] = {}
    copies: Counter[str] = Counter()
    for number, (header, cells) in enumerate(zip(headers, columns, strict=True), start=1):
        if header or cells.filled.any():
            name = base = " ".join(header.split()) or f"column {number}"
            while name in named:
                copies[base] += 1
                name = f"{base} #{copies[base] + 1}"
            named[name] = cells
    return named


def check_size(name: str, rows: int, columns: int, most_cells: int | None = None) -> None:
    most_cells = most_cells or limits.MAX_CELLS
    if columns > limits.MAX_COLUMNS:
        raise Refusal(f"{name} has over {limits.MAX_COLUMNS:,} columns. Remove the unused ones.")
    if rows > limits.MAX_ROWS:
        raise Refusal(f"{name} has over {limits.MAX_ROWS:,} rows. Split it into several files.")
    if rows * columns > most_cells:
        raise Refusal(
            f"{name} spans over {most_cells:,} cells. Delete stray cells, or split it into"
            " several CSV files."
        )
