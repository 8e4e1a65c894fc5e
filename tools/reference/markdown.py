"""Markdown for the generated parts of the manual."""

from collections.abc import Iterable, Sequence

from icu_models.display.blocks import Table
from icu_models.display.figures import NO_BREAK_DASH, NO_BREAK_SPACE


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])
    return _plain("\n".join(lines))


def as_on_the_page(block: Table) -> str:
    header = list(dict.fromkeys(name for row in block.rows for name in row))
    return table(header, ([row.get(name, "") for name in header] for row in block.rows))


def paragraphs(*texts: str) -> str:
    return _plain("\n\n".join(texts))


def _plain(text: str) -> str:
    """Without the invisible characters that would defeat a search for a figure."""
    return text.replace(NO_BREAK_DASH, "–").replace(NO_BREAK_SPACE, " ")
