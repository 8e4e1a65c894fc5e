"""Drives the ward list, which is drawn on a canvas and so has nothing to click by name."""

from icu_models.sepsis.ui.ward_list import ROW_HEIGHT

HEADING = -1


def press(visitor, row):
    """Clicks in the list's first column."""
    visitor.page.wait_for_selector("[data-testid=stDataFrame] canvas td", state="attached")
    grid, spot = (
        visitor.page.get_by_test_id("stDataFrame"),
        {"x": 40, "y": (row + 1.5) * ROW_HEIGHT},
    )
    # The grid ignores a press that comes in the same instant as the pointer.
    grid.hover(position=spot)
    visitor.settle()
    grid.click(position=spot, delay=80)
    return visitor.settle()


def open_stay(visitor, row):
    press(visitor, row).page.get_by_role("button", name="Ward list").wait_for()
    return visitor.settle()
