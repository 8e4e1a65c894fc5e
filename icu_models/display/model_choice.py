"""The model that this visitor uses: the shipped one, or one from a model file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import streamlit as st

from icu_models.display.text import plain
from icu_models.errors import Refusal


class Named(Protocol):
    @property
    def name(self) -> str: ...


Model = TypeVar("Model", bound=Named)


@dataclass(frozen=True)
class ModelChoice(Generic[Model]):
    key: str
    load: Callable[[bytes | None], Model]  # None loads the shipped model

    def in_use(self) -> Model:
        """Show its `.name` beside every result."""
        return st.session_state.get(self.key) or self.load(None)

    def use(self, model: Model | None) -> None:
        """Make every page use `model` for this visitor; None brings back the shipped one."""
        st.session_state[self.key] = model

    def offer(self) -> None:
        """A button that names the model in use and takes a model file."""
        key, own = self.key, st.session_state.get(self.key)
        popover = st.popover(
            "Your model" if own else "Model", key=f"{key}-menu", on_change="rerun", type="tertiary"
        )
        if not popover.open:
            return
        with popover:
            st.markdown(f"In use: **{plain(self.in_use().name)}**")
            st.file_uploader(
                "Use a model trained or recalibrated on your own patients",
                type="icumodel",
                key=f"{key}-file",
                on_change=self._take_file,
            )
            if refusal := st.session_state.pop(f"{key}-refusal", None):
                st.error(plain(refusal))
            if own:
                st.button("Back to the shipped model", on_click=self.use, args=(None,))

    def _take_file(self) -> None:
        file = st.session_state[f"{self.key}-file"]
        try:
            self.use(self.load(file.getvalue()) if file else None)
        except Refusal as refusal:
            st.session_state[f"{self.key}-refusal"] = str(refusal)
