"""Opens one row of a scored table in the form."""

import streamlit as st

from icu_models.display.paths import page_file
from icu_models.mortality.scoring import Scored
from icu_models.mortality.ui.form.filling import fill
from icu_models.mortality.ui.form.state import ONE_PATIENT, VIEW


def fill_from_row(scored: Scored, row: int) -> None:
    fill(scored, row, f"Patient {scored.records.stays['patient_id'].iloc[row]}")
    st.session_state[VIEW] = ONE_PATIENT


def open_in_form(scored: Scored, row: int, page: str = "compare") -> None:
    """Fill the form, analyse it and switch page. Call this in a page's body, not in a callback."""
    fill_from_row(scored, row)
    st.switch_page(page_file(page))
