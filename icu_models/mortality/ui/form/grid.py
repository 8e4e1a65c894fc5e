"""Gives every part of the form its cell in one grid.

Cells are stated, not taken from the order on the page, so that the keyboard's order can differ:
Tab goes from one value straight to the next, and reaches the "not measured" ticks last.
"""

from collections import Counter
from collections.abc import Iterator

from icu_models.mortality.ui.form import state
from icu_models.mortality.ui.form.fields import Control, Field, Group

_FIRST_COLUMN = {"left": 1, "right": 6}
_TALL = (Control.ADMISSION, Control.DISEASES)

# A selector, the column within a side (label, value, second value, tick) and the columns spanned.
Cell = tuple[str, int, int]


def placement(groups: list[Group]) -> str:
    """The CSS variables that `assets/form.css` reads. `--stacked` is the row on a phone."""
    rows: Counter[str] = Counter()
    rules = []
    for number, group in enumerate(groups):
        heading = [(f".stElementContainer:has(.group-{number})", 0, 4)]
        lines = [(heading, 1)]
        lines += [(list(_cells(field)), 1 + (field.control in _TALL)) for field in group.fields]
        for cells, height in lines:
            rules += [
                f"{selector}{{--row:{rows[group.side] + 1};--stacked:{rows.total() + 1};"
                f"--height:{height};--side:{_FIRST_COLUMN[group.side]};--at:{at};--span:{span}}}"
                for selector, at, span in cells
            ]
            rows[group.side] += height
    return "".join(rules)


def _cells(field: Field) -> Iterator[Cell]:
    yield f".st-key-{state.key(field.name)}", 0, 2 if field.is_typed else 4
    for slot in field.slots[1:]:
        yield f".st-key-{state.key(slot)}", 2, 1
    if field.is_measurement:
        yield f".st-key-{state.absent_key(field.name)}", 3, 1
