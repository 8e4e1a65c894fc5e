"""Gives every part of the form its cell in a grid.

Cells are stated, not taken from the order on the page, so that the keyboard's order can differ:
Tab goes from one value straight to the next, and reaches the "not measured" ticks last.
"""

from collections import Counter
from collections.abc import Iterator

from icu_models.mortality.ui.form import state
from icu_models.mortality.ui.form.fields import HAS_NORMAL, Control, Field
from icu_models.mortality.ui.form.layouts import Group

_FIRST_COLUMN = {"left": 1, "right": 6}
_TALL = (Control.ADMISSION, Control.DISEASES, Control.DIAGNOSIS)

# A selector, the column within a side (label, value, second value, tick) and the columns spanned.
Cell = tuple[str, int, int]


def heading_class(group: Group) -> str:
    return f"group-{group.fields[0].name}"


def placement(groups: tuple[Group, ...]) -> str:
    """The CSS variables that `assets/form.css` reads. `--stacked` is the row on a phone."""
    rows: Counter[str] = Counter()
    rules = []
    for group in groups:
        heading = [(f".stElementContainer:has(.{heading_class(group)})", 0, 4)]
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
    has_tick = field.name in HAS_NORMAL
    width = 4 - has_tick if field.control in _TALL else 2
    yield f".st-key-{state.key(field.name)}", 0, width
    for slot in field.slots[1:]:
        yield f".st-key-{state.key(slot)}", 2, 1
    if has_tick:
        yield f".st-key-{state.absent_key(field.name)}", 3, 1
