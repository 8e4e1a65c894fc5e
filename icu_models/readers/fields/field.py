"""The cells that hold one variable, and what became of each."""

from dataclasses import dataclass, field

import numpy as np

from icu_models.readers.labels import Label
from icu_models.readers.mapping import Mapping
from icu_models.readers.question import Question
from icu_models.readers.sheets.cells import Cells
from icu_models.readers.sheets.sheet import Sheet


@dataclass(eq=False)
class Field:
    """The filled cells of a column, or of a long file's rows with one name."""

    sheet: Sheet
    column: str  # the header or name, as written
    label: Label
    rows: np.ndarray  # positions in the sheet
    cells: Cells
    units: Cells | None = None  # from a column of units, cell for cell
    # Reading fills in the rest. Choices and texts are objects; all else is float. NaN is no value.
    values: np.ndarray = field(init=False)
    si: np.ndarray = field(init=False)
    unit_shown: str = ""
    left_out: list[tuple[np.ndarray, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    meanings: dict[str, str] = field(default_factory=dict)  # of its words
    bounds: dict[float, str] = field(default_factory=dict)  # see `ReadReport.bounds`

    def __post_init__(self) -> None:
        self.values = np.full(len(self.rows), np.nan)
        self.si = np.zeros(len(self.rows), dtype=bool)

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        column: str,
        label: Label,
        cells: Cells,
        units: Cells | None = None,
        among: np.ndarray | None = None,
    ) -> "Field":
        """From a whole column, or from the positions `among` it."""
        if among is None:
            rows = np.flatnonzero(cells.filled & ~sheet.faulty)
        else:
            rows = among[cells.filled[among] & ~sheet.faulty[among]]
        if len(rows) == len(cells):
            return cls(sheet, column, label, rows, cells, units)
        units = None if units is None else units.take(rows)
        return cls(sheet, column, label, rows, cells.take(rows), units)

    @property
    def name(self) -> str:
        return self.label.name

    @property
    def present(self) -> np.ndarray:
        return self.values == self.values

    @property
    def lost(self) -> np.ndarray:
        """The cells that said something, and were left out."""
        lost = np.zeros(len(self.rows), dtype=bool)
        for cells, _ in self.left_out:
            lost[cells] = True
        return lost

    def part(self, cells: np.ndarray, label: Label, rewritten: Cells) -> "Field":
        """Some of the cells, as a field of another variable."""
        return Field(self.sheet, self.column, label, self.rows[cells], rewritten.take(cells))

    def only(self, cells: np.ndarray) -> "Field":
        """Some of the cells, before they are read."""
        units = None if self.units is None else self.units.take(cells)
        return Field(
            self.sheet, self.column, self.label, self.rows[cells], self.cells.take(cells), units
        )

    def per_row(self, values: np.ndarray | None = None) -> np.ndarray:
        """The values, or any floats that go with them, with NaN for the sheet's other rows."""
        values = self.values if values is None else values
        spread = np.full(len(self.sheet), np.nan, dtype=values.dtype)
        spread[self.rows] = values
        return spread

    def leave_out(self, unwanted: np.ndarray, cause: str) -> None:
        """Drop and report values."""
        self.report(unwanted & self.present, cause)

    def report(self, cells: np.ndarray, cause: str) -> None:
        """Report cells that give no value."""
        if cells.any():
            self.values[cells] = np.nan
            self.left_out.append((np.flatnonzero(cells), cause))

    def note(self, sentence: str) -> None:
        self.notes.append(f'{self.sheet.name}: "{self.column}" {sentence}')

    def ask(
        self, prompt: str, cure: str, options: dict[str, Mapping], draft: Mapping | None = None
    ) -> Question:
        return Question(self.sheet.name, self.column, prompt, cure, options, draft)
