"""The timeline, with the working of a chosen hour beside it."""

from collections.abc import Callable, Sequence

import streamlit as st
from plotly.graph_objects import Figure

from icu_models.display.plot import plot
from icu_models.sepsis import styles
from icu_models.sepsis.ui.place import Place
from icu_models.sepsis.viewer import headline
from icu_models.sepsis.viewer.charts.panel import Spec
from icu_models.sepsis.viewer.charts.timeline import OTHER_SCORES, USUAL, timeline
from icu_models.sepsis.viewer.hour import describe_hour
from icu_models.sepsis.viewer.report import part
from icu_models.sepsis.viewer.stay import Stay
from icu_models.variables.dictionary import VARIABLES

HOUR, CHART, SHOWN = "trajectory-hour", "trajectory-chart", "trajectory-shown"
CHOICES = (*OTHER_SCORES, *(name for name, known in VARIABLES.items() if known.normal_range))


def shown_panels() -> Sequence[str]:
    return st.session_state.get(SHOWN, USUAL)


def choose_panels() -> None:
    def label(name: str) -> str:
        if name == "stage":
            return "2012 stage"
        return styles.MODELS[name].label if name in OTHER_SCORES else VARIABLES[name].label

    menu = st.popover("Add to the chart", key=f"{SHOWN}-menu", on_change="rerun", type="tertiary")
    if menu.open:
        menu.pills(
            "Scores and measurements on the chart",
            CHOICES,
            selection_mode="multi",
            default=USUAL,
            format_func=label,
            key=SHOWN,
            persist_state="session",
        )


def prepare_timeline(stay: Stay, place: Place, hour: int) -> Callable[[], None]:
    """Does the work, and returns what shows it: the browser redraws once per burst of elements."""
    figure = Unchecked(timeline(stay, shown_panels()))
    working = part("hour.html", hour=describe_hour(stay, hour))
    times = {hours: stay.clock.tell(hours) for hours in stay.grid.hours.astype(int).tolist()}
    caveats = part("caveats.html", caveats=headline.caveats(stay))

    def take_click() -> None:
        # A second click on one place comes as an empty selection.
        for point in st.session_state[CHART].selection.points:
            place.clicked_hour = int(point["customdata"])
        place.hour = place.clicked_hour

    def show() -> None:
        with st.container(horizontal=True, key="trajectory-timeline"):
            curves = st.container(key="trajectory-curves")
            with st.container(key="trajectory-detail", gap=None):
                _choose_hour(times, hour, place)
                st.html(working)
        st.html(caveats)
        with curves:
            plot(figure, key=CHART, on_select=take_click, selection_mode="points")

    return show


def _choose_hour(times: dict[int, str], hour: int, place: Place) -> None:
    if len(times) > 1:
        st.session_state[HOUR] = hour
        st.select_slider(
            "Explain an hour: slide, or click the chart",
            list(times),
            format_func=times.__getitem__,
            key=HOUR,
            on_change=lambda: setattr(place, "hour", st.session_state[HOUR]),
        )


class Unchecked(Figure):
    """A finished figure. Streamlit would check and copy every property of a plain dict."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec

    def to_dict(self) -> Spec:
        return self._spec
