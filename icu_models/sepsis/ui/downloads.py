"""Download buttons. Each file is made only when its button is pressed."""

import re
from collections.abc import Callable

import streamlit as st

from icu_models.display.export import to_csv
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.tables import scored_hours
from icu_models.sepsis.viewer.ward import Ward


def offer_hours(ward: Ward, hidden: bool) -> None:
    _offer(
        "All scored hours (CSV)",
        lambda: to_csv(scored_hours(ward, hidden)),
        "scored-hours.csv",
        "text/csv",
    )


def offer_stay(stay: Stay, report: Callable[[], bytes]) -> None:
    name = "-".join(re.findall(r"[A-Za-z0-9]+", stay.name))[:60] or "stay"
    _offer(
        "Hours (CSV)",
        lambda: to_csv(scored_hours(stay.ward, stay.hidden, stay.rows)),
        f"scored-hours-{name}.csv",
        "text/csv",
    )
    _offer("Trajectory (HTML)", report, f"trajectory-{name}.html", "text/html")


def _offer(label: str, make: Callable[[], bytes], file_name: str, mime: str) -> None:
    st.download_button(
        label,
        make,
        file_name,
        mime,
        key=f"trajectory-{label}",
        on_click="ignore",
        icon=":material/download:",
    )
