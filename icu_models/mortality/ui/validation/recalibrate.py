"""Recalibrates SICULA to a cohort, after saying what that hides."""

from dataclasses import dataclass
from weakref import proxy

import streamlit as st

from icu_models.display.blocks import Charts, Points
from icu_models.display.dataset import Dataset
from icu_models.display.download import offer_download
from icu_models.display.page_blocks import show_blocks
from icu_models.display.text import plain
from icu_models.display.working import working
from icu_models.errors import Refusal
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.ui.model import SICULA
from icu_models.mortality.validation.charts import calibration_curves
from icu_models.mortality.validation.cohort import Validation
from icu_models.mortality.validation.recalibration import Recalibration, hidden_by, recalibrate

PANELS = (("Before", "before"), ("After, cross-validated", "after"))
MADE = "recalibration"


@dataclass(frozen=True)
class _Made:
    """The last recalibration to this data, and the model that it started from."""

    original: SiculaModel
    recalibration: Recalibration


def model_to_validate(data: Dataset) -> SiculaModel:
    """The visitor's model, from before any recalibration to this very data."""
    return data.choices[MADE].original if is_in_use(data) else SICULA.in_use(data)


def is_in_use(data: Dataset) -> bool:
    return MADE in data.choices and data.choices[MADE].recalibration.model is SICULA.in_use(data)


def show_recalibration(data: Dataset, validation: Validation) -> None:
    st.markdown(
        "SICULA's risks can be shifted to match your patients' deaths, for use at the bedside. "
        f"{plain(hidden_by(validation))}"
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Name of the model",
            placeholder=validation.result["name"] or "Such as North ICU 2025",
            max_chars=60,
            width=320,
            **data.widget("model-name"),
        )
        asked = st.button("Recalibrate SICULA to these patients")
    if asked:
        _recalibrate(data, validation, name or validation.result["name"])
    if MADE in data.choices:
        _show_made(data, data.choices[MADE])


def _recalibrate(data: Dataset, validation: Validation, name: str) -> None:
    name = f"{name} (made-up patients)" if data.is_example else name
    try:
        with working("Recalibrating"):
            recalibration = recalibrate(validation, name)
    except Refusal as refusal:
        st.error(plain(refusal))
        return
    made = data.choices[MADE] = _Made(validation.scored.model, recalibration)
    _switch(data, made, on=recalibration.helps and not data.is_example)
    st.rerun()


def _switch(data: Dataset, made: _Made, *, on: bool) -> None:
    earlier = None if made.original is SiculaModel.load() else made.original
    SICULA.use(made.recalibration.model if on else earlier, made_from=data)


def _show_made(data: Dataset, made: _Made) -> None:
    recalibration, in_use = made.recalibration, is_in_use(data)
    name = f"**{plain(recalibration.model.name)}**"
    with st.container(border=True, key="recalibration"):
        if in_use:
            (st.success if recalibration.helps else st.warning)(f"The other pages now use {name}.")
        else:
            why = "It was made on made-up patients, so no page uses it." * data.is_example
            st.info(f"{name} is not switched on. {why}")
        show_blocks([Points(recalibration.findings)], "recalibration")
        with st.container(horizontal=True):
            offer_download(
                "Download the model", recalibration.model.to_bytes, "sicula-recalibrated.icumodel"
            )
            if not data.is_example:
                use = "Use it" if recalibration.helps else "Use it anyway"
                on = {"on": not in_use}
                st.button(
                    "Undo" if in_use else use,
                    on_click=_switch,
                    args=(proxy(data), proxy(made)),
                    kwargs=on,
                )
        panels = [(title, "sicula_risk", recalibration.result[when]) for title, when in PANELS]
        show_blocks([Charts([calibration_curves(panels)])], "recalibration-curves")
        st.caption(
            "Download it to use it another day. The rest of this page still judges SICULA as it "
            "was, since the new model has seen these stays."
        )
