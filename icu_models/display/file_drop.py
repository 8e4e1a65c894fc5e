"""An uploader that hands its files over and is empty again.

Streamlit's own list of files is lost on a page switch, so it cannot say what is in force.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import streamlit as st

from icu_models.display.internals import forget_upload
from icu_models.display.text import plain
from icu_models.errors import Refusal

if TYPE_CHECKING:
    from icu_models.readers.files import Upload

Take = Callable[[list["Upload"]], None]


def file_drop(label: str, key: str, take: Take, **uploader: Any) -> None:
    """Calls `take` with the files that arrive, and shows its refusal. `uploader` is Streamlit's."""
    # A new key is the only way to empty an uploader.
    turn = st.session_state.setdefault(f"{key}-turn", 0)
    widget = f"{key}-{turn}"
    with st.container(key=key):
        st.file_uploader(
            label, key=widget, on_change=_hand_over, args=(key, widget, take), **uploader
        )
        if turn and uploader.get("accept_multiple_files"):
            # Only the last uploader knows if one of its files did not arrive. The style sheet
            # hides all of it but such a file.
            st.file_uploader(label, key=f"{key}-{turn - 1}", disabled=True, **uploader)
        if refusal := st.session_state.pop(f"{key}-refusal", None):
            st.error(plain(refusal))


def _hand_over(key: str, widget: str, take: Take) -> None:
    from icu_models.readers.files import Upload

    arrived = st.session_state[widget]
    if not arrived:
        return
    files = arrived if isinstance(arrived, list) else [arrived]
    st.session_state[f"{key}-turn"] += 1
    for file in files:
        forget_upload(file.file_id)
    try:
        take([Upload(file.name, file.getvalue()) for file in files])
    except Refusal as refusal:
        st.session_state[f"{key}-refusal"] = str(refusal)
