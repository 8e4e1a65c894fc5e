"""The parts of a document that a page and an offline report both show."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Heading:
    text: str
    note: str = ""


@dataclass(frozen=True)
class Headline:
    text: str


@dataclass(frozen=True)
class Facts:
    """Short named facts, run together."""

    facts: dict[str, str]


@dataclass(frozen=True)
class Bars:
    shares: dict[str, float]


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Note:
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


@dataclass(frozen=True)
class Charts:
    """Side by side where there is room."""

    figures: list[dict[str, Any]]


@dataclass(frozen=True)
class Choice:
    """A page shows one option at a time, and a report shows them all."""

    label: str
    options: dict[str, list["Block"]]


@dataclass(frozen=True)
class Beside:
    """Panels, two to a row."""

    panels: list[list["Block"]]


@dataclass(frozen=True)
class Folded:
    """One click away, and printed only if opened."""

    title: str
    blocks: list["Block"]


Block = (
    Heading
    | Headline
    | Facts
    | Bars
    | Text
    | Note
    | Caution
    | Points
    | Table
    | Charts
    | Choice
    | Beside
    | Folded
)
Sections = dict[str, list[Block]]
