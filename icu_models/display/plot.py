"""Puts a Plotly figure on a page."""

from typing import Any

import streamlit as st

from icu_models.display.theme import PLOTLY_CONFIG


def plot(figure: Any, **options: Any) -> Any:
    """`st.plotly_chart` in the figure's own colours, with no link to another host."""
    return st.plotly_chart(figure, theme=None, config=PLOTLY_CONFIG, **options)
