"""The model that this visitor uses: the shipped one, or one from a model file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

import streamlit as st

from icu_models.display.file_drop import file_drop
from icu_models.display.text import plain
from icu_models.display.visit import visit

if TYPE_CHECKING:
    from icu_models.display.dataset import Dataset

LABEL_LENGTH = 28


class Named(Protocol):
    @property
    def name(self) -> str: ...


Model = TypeVar("Model", bound=Named)


@dataclass(frozen=True)
class ModelChoice(Generic[Model]):
    key: str
    load: Callable[[bytes | None], Model]  # None loads the shipped model

    def in_use(self, data: "Dataset | None" = None) -> Model:
        """The model for `data`, or for any patient. Show its `.name` beside every result."""
        return self._kept_with(data).get(self.key) or self._own() or self.load(None)

    def use(self, model: Model | None, made_from: "Dataset | None" = None) -> None:
        """Make every page use `model`; None brings back the shipped one.

        A model made from an example judges that example alone, and goes when it is cleared.
        """
        self._kept_with(made_from)[self.key] = model

    def offer(self) -> None:
        """A button that names the model in use and takes a model file."""
        own = self._own()
        label = f"Your model: {plain(_shortened(own.name))}" if own else "Model"
        popover = st.popover(label, key=f"{self.key}-menu", on_change="rerun", type="tertiary")
        if not popover.open:
            return
        with popover:
            st.markdown(f"In use: **{plain(self.in_use().name)}**")
            file_drop(
                "Use a model trained or recalibrated on your own patients",
                f"{self.key}-file",
                lambda files: self.use(self.load(files[0].data)),
                type="icumodel",
            )
            if own:
                st.button("Back to the shipped model", on_click=self.use, args=(None,))

    def _own(self) -> Model | None:
        return visit().models.get(self.key)

    def _kept_with(self, data: "Dataset | None") -> dict[str, Model | None]:
        return data.choices if data and data.is_example else visit().models


def _shortened(name: str) -> str:
    return name if len(name) <= LABEL_LENGTH else f"{name[: LABEL_LENGTH - 1]}…"
