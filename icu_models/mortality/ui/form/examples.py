"""Patients that fill the form in one click. They are read and scored like anyone's."""

from pathlib import Path

import streamlit as st

from icu_models.display.paths import ASSETS
from icu_models.mortality.ui.form import state
from icu_models.mortality.ui.form.fields import FIELDS
from icu_models.mortality.ui.form.layouts import COMPARISON, MORTALITY, Layout, fields_of
from icu_models.mortality.ui.model import SICULA

MADE_UP_STAYS = ASSETS / "examples" / "made-up-admissions.csv"
PAPER_PATIENTS = ASSETS / "examples" / "sicula-table-4.csv"

# As printed in Table 4 of Pirracchio and others, Lancet Respir Med 2015;3:42.
PAPER_FIGURES = {
    f"SICULA paper, Table 4, patient {title}": {
        "saps2_risk": saps2,
        "apache2_risk": apache2,
        "sicula_risk": sicula,
    }
    for title, saps2, apache2, sicula in (
        ("1: haemorrhagic shock", "46.1%", "32.2%", "29.4%"),
        ("2: medical sepsis", "41.5%", "23.5%", "29.9%"),
        ("3: scheduled high-risk surgery", "21.3%", "26.2%", "28.7%"),
    )
}
_AGREES = "SAPS II matches the paper once the patient is taken as ventilated, with urea in mmol/L."
_SLIP = (
    "The paper’s 21.3% is SAPS II 38, but its inputs give 33: a systolic pressure of 100 seems to "
    "have been put in the band below."
)
_OTHERS = (
    "Its APACHE II cannot be rebuilt, as several inputs are not printed. Its SICULA was never "
    "published: ours is a new fit on other patients."
)
PAPER_NOTES = {
    title: f"{saps2} {_OTHERS}"
    for title, saps2 in zip(PAPER_FIGURES, (_AGREES, _AGREES, _SLIP), strict=True)
}


def offer_example() -> None:
    title = "Made-up example: pneumonia with septic shock"
    st.button("Load an example", on_click=_load, args=(MADE_UP_STAYS, 0, title), size="medium")


def offer_paper_patients() -> None:
    with st.container(horizontal=True, width="content", vertical_alignment="center", gap="xxsmall"):
        st.caption("Paper’s Table 4:", width="content")
        for row, title in enumerate(PAPER_FIGURES):
            st.button(
                f"Patient {row + 1}",
                on_click=_load,
                args=(PAPER_PATIENTS, row, title),
                size="medium",
            )


def drop_what_is_hidden(layout: Layout) -> None:
    """Whoever types over an example must not inherit its values that they cannot see."""
    origin = st.session_state.get(state.ORIGIN)
    if not origin or not origin.is_example:
        return
    seen = layout.fields if st.session_state.get(layout.fold_key) else fields_of(layout.in_view)
    hidden = [
        name
        for name, answer in state.entry().items()
        if name not in seen and answer == origin.entry.get(name)
    ]
    for name in hidden:
        state.clear(FIELDS[name])
    if hidden:
        st.toast("The example’s values that are not on screen were cleared.")


def _load(path: Path, row: int, title: str) -> None:
    from icu_models.mortality.scoring import score_records
    from icu_models.mortality.ui.form.filling import fill
    from icu_models.readers.read import read

    fill(score_records(read(path), model=SICULA.in_use()), row, title, is_example=True)
    st.session_state[MORTALITY.fold_key] = st.session_state[COMPARISON.fold_key] = False
