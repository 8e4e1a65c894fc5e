"""The models that this visitor uses: the shipped ones, or those from a model file."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import streamlit as st

from icu_models.errors import Refusal
from icu_models.ui.text import plain

if TYPE_CHECKING:
    from icu_models.severity.model import SeverityModel
    from icu_models.sicula.model import SiculaModel


def sicula_model() -> "SiculaModel":
    """Show its `.name` beside every risk."""
    return st.session_state.get("model-sicula") or _load_sicula(None)


def severity_model() -> "SeverityModel":
    return st.session_state.get("model-ldss") or _load_severity(None)


def use_sicula_model(model: "SiculaModel | None") -> None:
    """Make every page use `model` for this visitor; None brings back the shipped one."""
    st.session_state["model-sicula"] = model


def choose_sicula_model() -> None:
    _choose("model-sicula", _load_sicula)


def choose_severity_model() -> None:
    _choose("model-ldss", _load_severity)


def _load_sicula(data: bytes | None) -> "SiculaModel":
    # Imported late, here and below, so that a page is usable before any model is read.
    from icu_models.sicula.model import SiculaModel

    return SiculaModel.load(data)


def _load_severity(data: bytes | None) -> "SeverityModel":
    from icu_models.severity.model import SeverityModel

    return SeverityModel.load(data)


def _choose(key: str, load: Callable[[bytes | None], Any]) -> None:
    """A button that names the model in use and takes a model file."""
    own = st.session_state.get(key)
    popover = st.popover(
        "Your model" if own else "Model", key=f"{key}-menu", on_change="rerun", type="tertiary"
    )
    if not popover.open:
        return
    with popover:
        st.markdown(f"In use: **{plain((own or load(None)).name)}**")
        st.file_uploader(
            "Use a model trained or recalibrated on your own patients",
            type="icumodel",
            key=f"{key}-file",
            on_change=_take_file,
            args=(key, load),
        )
        if refusal := st.session_state.pop(f"{key}-refusal", None):
            st.error(plain(refusal))
        if own:
            st.button("Back to the shipped model", on_click=st.session_state.pop, args=(key,))


def _take_file(key: str, load: Callable[[bytes | None], Any]) -> None:
    file = st.session_state[f"{key}-file"]
    try:
        st.session_state[key] = load(file.getvalue()) if file else None
    except Refusal as refusal:
        st.session_state[f"{key}-refusal"] = str(refusal)
