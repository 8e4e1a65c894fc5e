"""Opens one row of a scored table in the form."""

import streamlit as st

from icu_models.display.paths import page_file
from icu_models.mortality.scoring import Scored
from icu_models.mortality.ui.form.filling import fill
from icu_models.mortality.ui.form.state import ONE_PATIENT, VIEW


def fill_from_row(scored: Scored, row: int, *, is_example: bool) -> None:
    patient = scored.records.stays["patient_id"].iloc[row]
    title = f"Made-up example: {patient}" if is_example else f"Patient {patient}"
    fill(scored, row, title, is_example=is_example)
    st.session_state[VIEW] = ONE_PATIENT


def open_in_form(scored: Scored, row: int, *, is_example: bool) -> None:
    """Fill the form, analyse it and switch page. Call this in a page's body, not in a callback."""
    fill_from_row(scored, row, is_example=is_example)
    st.switch_page(page_file("mortality"))
