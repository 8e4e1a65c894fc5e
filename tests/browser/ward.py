"""Drives the ward list, which is drawn on a canvas and so has nothing to click by name."""

from icu_models.sepsis.ui.ward_list import ROW_HEIGHT


def open_stay(visitor, position):
    """Clicks the stay in that row of the list."""
    visitor.page.wait_for_selector("[data-testid=stDataFrame] canvas td", state="attached")
    grid, spot = visitor.page.get_by_test_id("stDataFrame"), (position + 1.5) * ROW_HEIGHT
    # The grid ignores a press that comes in the same instant as the pointer.
    grid.hover(position={"x": 50, "y": spot})
    visitor.settle()
    grid.click(position={"x": 50, "y": spot}, delay=80)
    visitor.page.get_by_role("button", name="Ward list").wait_for()
    return visitor.settle()
