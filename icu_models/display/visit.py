"""The one place for what a visitor has given: files, answers, corrections, choices and models.

A widget's callback looks its data up here, or holds it weakly. Streamlit keeps the callbacks of
widgets that have gone, and with them whatever they hold.
"""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import streamlit as st

if TYPE_CHECKING:
    from icu_models.display.dataset import Dataset
    from icu_models.display.download import Download


@dataclass
class Visit:
    datasets: dict[str, "Dataset"] = field(default_factory=dict)  # one for each page's upload
    models: dict[str, Any] = field(default_factory=dict)  # one for each `ModelChoice`
    downloads: set["Download"] = field(default_factory=set)  # asked for, and not yet sent
    token: str = field(default_factory=lambda: uuid4().hex)

    @property
    def size(self) -> int:
        """About how many bytes of memory it holds."""
        return sum(dataset.size for dataset in list(self.datasets.values()))

    @property
    def has_own_work(self) -> bool:
        """Whether it holds an upload or a model of the visitor's."""
        uploads = (not one.is_example for one in self.datasets.values())
        return any(uploads) or any(self.models.values())

    def change(self, key: str, **changes: Any) -> None:
        """Change some fields of a dataset. The rest stays in force, and results are made anew."""
        self.datasets[key] = replace(self.datasets[key], **changes)

    def clear(self, key: str) -> None:
        self.datasets.pop(key, None)


def visit() -> Visit:
    """The present visitor's."""
    return st.session_state.setdefault("visit", Visit())
