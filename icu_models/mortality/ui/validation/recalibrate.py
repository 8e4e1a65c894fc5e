"""One click recalibrates SICULA, and every page then uses the result."""

from dataclasses import dataclass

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
from icu_models.mortality.validation.recalibration import Recalibration, recalibrate

PANELS = (("Before", "before"), ("After, cross-validated", "after"))


@dataclass
class _Made:
    """The last recalibration to this data, and the model that it started from."""

    original: SiculaModel | None = None
    recalibration: Recalibration | None = None


def model_to_validate(data: Dataset) -> SiculaModel:
    """The visitor's model, from before any recalibration to this very data."""
    made = data.remember("recalibration", _Made)
    return made.original if made.original and _in_use(data) else SICULA.in_use()


def recalibrate_now(data: Dataset, validation: Validation) -> None:
    try:
        with working("Recalibrating"):
            recalibration = recalibrate(validation, "made-up patients" if data.is_example else "")
    except Refusal as refusal:
        st.error(plain(refusal))
        return
    made = data.remember("recalibration", _Made)
    made.original, made.recalibration = validation.scored.model, recalibration
    SICULA.use(recalibration.model)
    st.rerun()


def show_recalibration(data: Dataset) -> None:
    recalibration = _in_use(data)
    if recalibration is None:
        return
    original = model_to_validate(data)
    with st.container(border=True, key="recalibration"):
        st.success(f"The other pages now use **{plain(recalibration.model.name)}**.")
        show_blocks([Points(recalibration.findings)], "recalibration")
        with st.container(horizontal=True):
            offer_download(
                "Download the model", recalibration.model.to_bytes, "sicula-recalibrated.icumodel"
            )
            earlier = None if original is SiculaModel.load() else original
            st.button("Undo", on_click=SICULA.use, args=(earlier,))
        with st.expander("Calibration before and after"):
            panels = [(title, "sicula_risk", recalibration.result[when]) for title, when in PANELS]
            show_blocks([Charts([calibration_curves(panels)])], "recalibration-curves")
        st.caption(
            "It lasts until you close this tab: download it to use it again. The rest of this "
            "page still judges SICULA as it was, since the new model has seen these stays."
        )


def _in_use(data: Dataset) -> Recalibration | None:
    recalibration = data.remember("recalibration", _Made).recalibration
    return recalibration if recalibration and recalibration.model is SICULA.in_use() else None
