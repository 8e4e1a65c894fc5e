"""The parts of a document that a page and an offline report both show."""

from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True)
class Heading:
    text: str
    note: str = ""


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Caution:
    text: str


@dataclass(frozen=True)
class Points:
    lines: list[str]


@dataclass(frozen=True)
class Table:
    rows: list[dict[str, str]]

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows).fillna("")


@dataclass(frozen=True)
class Charts:
    """Side by side where there is room."""

    figures: list[dict[str, Any]]


@dataclass(frozen=True)
class Choice:
    """A page shows one option at a time, and a report shows them all."""

    label: str
    options: dict[str, list["Block"]]


Block = Heading | Text | Caution | Points | Table | Charts | Choice
Sections = dict[str, list[Block]]
