"""Shows that long work is under way."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from icu_models import progress

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.2


@contextmanager
def working(label: str) -> Iterator[None]:
    """A spinner after half a second, and a bar for the loops that report their progress."""
    place = st.empty()
    next_draw = time.monotonic() + QUIET_SECONDS

    def draw(step: str, done: int, total: int | None) -> None:
        nonlocal next_draw
        if total and time.monotonic() >= next_draw:
            place.progress(min(done / total, 1.0), f"{step}: {done:,} of {total:,}")
            next_draw = time.monotonic() + REDRAW_SECONDS

    try:
        with st.spinner(label, show_time=True), progress.listening(draw):
            yield
    finally:
        place.empty()
