"""The templates, and the parts of the manual that follow from the code, models and evidence.

A page marks a part with `<!-- name -->` and `<!-- /name -->`, and `make reference` fills it.
"""

import re
from collections.abc import Callable
from pathlib import Path

from tools.reference import examples, files, mortality, sepsis
from tools.reference.markdown import table

MARKED = re.compile(r"<!-- ([a-z-]+) -->\n.*?<!-- /\1 -->", re.DOTALL)


def _headlines() -> str:
    header = ("On patients that the fit did not see", "Ours", "Beside it")
    return table(header, [*mortality.headlines(), *sepsis.headlines()])


PARTS: dict[str, Callable[[], str]] = {
    "headlines": _headlines,
    "variables": files.variable_table,
    "limits": files.limit_table,
    "example-risks": examples.risks,
    "example-severities": examples.severities,
    "card": mortality.card,
    "every-model": mortality.every_model,
    "with-gaps": mortality.with_gaps,
    "contrasts": mortality.contrasts,
    "coverage": mortality.coverage,
    "deaths": sepsis.deaths,
    "ordering": sepsis.ordering,
    "jitter": sepsis.jitter,
    "before-shock": sepsis.before_shock,
    "boluses": sepsis.boluses,
    "stage-ranges": sepsis.stage_ranges,
    "features": sepsis.features,
}


def pages(root: Path) -> list[Path]:
    return sorted([root / "README.md", root / "CHANGELOG.md", *(root / "docs").rglob("*.md")])


def generated(root: Path) -> dict[Path, str]:
    """What each page and template should hold."""
    folder = root / "assets" / "templates"
    # The byte-order mark makes Excel read µ and ° rightly.
    empty = {folder / name: f"\ufeff{','.join(row)}\n" for name, row in files.templates().items()}
    return empty | {page: MARKED.sub(_filled, page.read_text("utf-8")) for page in pages(root)}


def _filled(marked: re.Match[str]) -> str:
    name = marked[1]
    return f"<!-- {name} -->\n{PARTS[name]()}\n<!-- /{name} -->"
