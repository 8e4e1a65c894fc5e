"""One stay: the answer, then the timeline, then detail on request."""

import math
from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from icu_models.clinical.scores.registry import BY_ORGAN
from icu_models.display.plot import plot
from icu_models.display.text import plain
from icu_models.sepsis.ui.downloads import offer_stay
from icu_models.sepsis.ui.place import Place
from icu_models.sepsis.ui.timeline_tab import (
    Unchecked,
    choose_panels,
    prepare_timeline,
    shown_panels,
)
from icu_models.sepsis.viewer import episodes, headline
from icu_models.sepsis.viewer.charts.episode import episode_chart
from icu_models.sepsis.viewer.report import part, trajectory_report
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.tables import daily_score

TAB = "trajectory-tab"
DAILY = {f"Daily {published.label}": published for published in BY_ORGAN}
TABS = ("Timeline", *DAILY, "Before shock", "Boluses")
EPISODES_AT_ONCE = 6


def show_stay(stay: Stay, place: Place, made_up: bool) -> None:
    if stay.problem:
        with _bar():
            _navigate(stay, place)
        st.warning(f"**Not scored.** {plain(stay.problem)}.")
        return
    tab, shown = st.session_state.get(TAB, TABS[0]), shown_panels()
    opening = stay.ward.worst_hour if place.at_worst else stay.ward.scored_hour
    hour = int(opening.hours[stay.row]) if place.hour is None else place.hour
    summary = part("summary.html", summary=headline.summarise(stay))
    show_tab = _tab(tab, stay, place, hour)
    with _bar():
        _navigate(stay, place)
        st.space("stretch")
        offer_stay(stay, lambda: trajectory_report(stay, shown, hour, made_up))
    st.html(summary)
    with st.container(horizontal=True, vertical_alignment="center"):
        # Not st.tabs, which searches its whole panel each time the chart changes.
        st.segmented_control(
            "View", TABS, default=TABS[0], required=True, key=TAB, label_visibility="collapsed"
        )
        if tab == TABS[0]:
            choose_panels()
    show_tab()


def _bar() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", key="trajectory-bar")


def _tab(name: str, stay: Stay, place: Place, hour: int) -> Callable[[], object]:
    """Only the open tab is worked out."""
    if name == "Timeline":
        return prepare_timeline(stay, place, hour)
    if name == "Before shock":
        return partial(
            _show_episodes, stay, episodes.before_shock(stay), "There is no shock onset to show."
        )
    if name == "Boluses":
        return partial(
            _show_episodes, stay, episodes.around_boluses(stay), "No fluid bolus is recorded."
        )
    return partial(st.html, part("daily.html", daily=daily_score(stay, DAILY[name])))


def _navigate(stay: Stay, place: Place) -> None:
    name, listed = f"**{plain(stay.name)}**", place.listed
    if len(stay.ward) > 1:
        st.button("Ward list", icon=":material/list:", on_click=place.open, args=(None,))
    if len(listed) > 1:
        position = listed.index(stay.row)
        name += f" :gray[{position + 1:,} of {len(listed):,}]"
        for label, step in (("Previous", -1), ("Next", 1)):
            neighbour = listed[(position + step) % len(listed)]
            st.button(label, type="tertiary", on_click=place.open, args=(neighbour,))
    st.markdown(name)


def _show_episodes(stay: Stay, found: list[episodes.Episode], if_none: str) -> None:
    if not found:
        st.markdown(if_none)
        return
    first = 0
    if len(found) > EPISODES_AT_ONCE:
        pages = math.ceil(len(found) / EPISODES_AT_ONCE)
        page = st.pagination(pages, key=f"trajectory-page-{found[0].kind}-{stay.row}")
        first = EPISODES_AT_ONCE * (page - 1)
    with st.container(key="trajectory-episodes"):
        for number, episode in enumerate(found[first : first + EPISODES_AT_ONCE]):
            with st.container(border=True, gap=None):
                st.html(part("episode.html", episode=episode))
                plot(Unchecked(episode_chart(stay, episode)), key=f"trajectory-episode-{number}")
