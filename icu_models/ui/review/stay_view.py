"""One stay: the answer, then the timeline, then detail on request."""

import math

import numpy as np
import streamlit as st
from plotly.graph_objects import Figure

from icu_models.charts import theme
from icu_models.charts.review.episode import episode_chart
from icu_models.charts.review.timeline import OTHER_SCORES, USUAL, timeline
from icu_models.concepts.dictionary import VARIABLES
from icu_models.reports.review import part, review_report
from icu_models.studies.review import episodes, words
from icu_models.studies.review.hour import describe_hour
from icu_models.studies.review.stay import Stay
from icu_models.studies.review.tables import daily_sofa
from icu_models.ui.plot import plot
from icu_models.ui.review.downloads import offer_stay
from icu_models.ui.review.place import Place
from icu_models.ui.text import plain

STAY, HOUR, CHART, SHOWN = (f"trajectory-{key}" for key in ("stay", "hour", "chart", "shown"))
EPISODES_AT_ONCE = 6


def show_stay(stay: Stay, place: Place, made_up: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="trajectory-bar"):
        _navigate(stay, place)
        st.space("stretch")
        if not stay.problem:
            shown = st.session_state.get(SHOWN, USUAL)
            offer_stay(stay, lambda: review_report(stay, shown, _hour(stay, place.hour), made_up))
    if stay.problem:
        st.warning(f"**Not scored.** {plain(stay.problem)}.")
        return
    st.html(part("summary.html", summary=words.summarise(stay)))
    names = ["Timeline", "Before shock", "Boluses", "Daily SOFA"]
    course, shock, boluses, sofa = st.tabs(names, key="trajectory-tab", on_change="rerun")
    if course.open:
        with course:
            _show_timeline(stay, place)
    elif shock.open:
        with shock:
            _show_episodes(stay, episodes.before_shock(stay), "This stay has no shock onset.")
    elif boluses.open:
        with boluses:
            _show_episodes(stay, episodes.around_boluses(stay), "No fluid bolus is recorded.")
    else:
        sofa.html(part("sofa.html", sofa=daily_sofa(stay)))


def _navigate(stay: Stay, place: Place) -> None:
    ward = stay.ward
    if len(ward) == 1:
        st.markdown(f"**{plain(stay.name)}**")
        return
    st.button("Ward list", icon=":material/list:", on_click=place.open, args=(None,))
    order = ward.order.tolist()
    st.session_state[STAY] = stay.row
    st.selectbox(
        "Stay",
        order,
        format_func=ward.names(stay.hidden).__getitem__,
        key=STAY,
        on_change=lambda: place.open(st.session_state[STAY]),
        label_visibility="collapsed",
        width=210,
    )
    position = order.index(stay.row)
    for label, step in (("Previous", -1), ("Next", 1)):
        neighbour = order[(position + step) % len(order)]
        st.button(label, type="tertiary", on_click=place.open, args=(neighbour,))


def _show_timeline(stay: Stay, place: Place) -> None:
    def take_click() -> None:
        for point in st.session_state[CHART].selection.points[:1]:
            # A reading first counts at the next whole hour.
            hour = np.ceil(round(stay.clock.hours_at(point["x"]), 1))
            place.hour = int(np.clip(hour, *stay.grid.hours[[0, -1]]))

    with st.container(horizontal=True, key="trajectory-timeline"):
        with st.container(key="trajectory-curves"):
            shown = st.session_state.get(SHOWN, USUAL)
            figure = timeline(stay, shown, _hour(stay, place.drawn_hour))
            plot(_unchecked(figure), key=CHART, on_select=take_click, selection_mode="points")
        with st.container(key="trajectory-detail", gap=None):
            _choose_hour(stay, place)
            st.html(part("hour.html", hour=describe_hour(stay, _hour(stay, place.hour))))
    _choose_panels()
    st.caption(plain(" ".join(words.caveats(stay))))


def _choose_panels() -> None:
    def label(name: str) -> str:
        return theme.model_style(name).label if name in OTHER_SCORES else VARIABLES[name].label

    st.multiselect(
        "Scores and measurements on the chart",
        [*OTHER_SCORES, *(name for name, variable in VARIABLES.items() if variable.normal_range)],
        USUAL,
        format_func=label,
        key=SHOWN,
        persist_state="session",
        select_all=False,
    )


def _choose_hour(stay: Stay, place: Place) -> None:
    def take() -> None:
        place.hour = place.drawn_hour = st.session_state[HOUR]

    if len(stay.grid) > 1:
        st.session_state[HOUR] = _hour(stay, place.hour)
        st.select_slider(
            "Explain an hour: slide, or click the chart",
            stay.grid.hours.astype(int).tolist(),
            format_func=stay.clock.tell,
            key=HOUR,
            on_change=take,
        )


def _show_episodes(stay: Stay, found: list[episodes.Episode], if_none: str) -> None:
    if not found:
        st.markdown(if_none)
        return
    first = 0
    if len(found) > EPISODES_AT_ONCE:
        pages = math.ceil(len(found) / EPISODES_AT_ONCE)
        first = EPISODES_AT_ONCE * (st.pagination(pages, key=f"trajectory-page-{stay.row}") - 1)
    with st.container(key="trajectory-episodes"):
        for number, episode in enumerate(found[first : first + EPISODES_AT_ONCE]):
            with st.container(border=True, gap=None):
                st.html(part("episode.html", episode=episode))
                plot(_unchecked(episode_chart(stay, episode)), key=f"{CHART}-{number}")
    st.caption(episodes.EXPLAINED[found[0].kind])


def _hour(stay: Stay, chosen: int | None) -> int:
    return stay.last_scored_hour if chosen is None else chosen


def _unchecked(figure: dict) -> Figure:
    """Streamlit checks every property of a plain dict, which takes longer than all else here."""
    return Figure(figure, _validate=False)
