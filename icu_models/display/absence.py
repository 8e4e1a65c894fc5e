"""A visitor whose connection is lost, or who leaves: their work waits, and is then freed."""

import asyncio
import ctypes
import gc
import sys
import time
from dataclasses import dataclass
from weakref import ref

import streamlit as st

from icu_models.display import internals
from icu_models.display.visit import Visit, visit

MEGABYTE = 1 << 20
MOST_HELD = 500 * MEGABYTE  # by absent visitors together, apart from the one who holds most
WORTH_FREEING = 10 * MEGABYTE
LONGEST_ROUND_SECONDS = 5

_ENDED = "ended"
_START_AGAIN = f"""<script>
onbeforeunload = null;
location.replace(location.pathname + "?{_ENDED}");
</script>"""
_ASK_FIRST = """<script>
onbeforeunload = (event) => {
    if (document.querySelector(".st-key-own-work")) event.preventDefault();
};
</script>"""
_visits: dict[str, ref[Visit]] = {}  # by session


def page_is_current() -> bool:
    """False, while the page reloads, if the browser still shows a visit that has ended.

    Such a browser sends its old boxes to a new session, which lacks the files, the model and all
    else that gave them meaning. It sends this box too, with the old visit's token in it.
    """
    present = visit()
    _visits[internals.follow_session()] = ref(present)
    with st.container(key="visit-token"):
        shown = st.text_input("Visit", present.token, key="visit-shown", autocomplete="off")
        _rerun_on_reconnecting()
        if shown != present.token:
            st.html(_START_AGAIN, unsafe_allow_javascript=True)
    return shown == present.token


def explain_emptied_page() -> None:
    place = st.empty()  # there in any case, so that the page below keeps its place
    if st.query_params.pop(_ENDED, None) is not None:
        place.warning(
            "This page was emptied, because it lost touch with the app for too long or the app "
            "was restarted. Enter or upload your data again, and your own model if you used one.",
            icon=":material/history:",
        )


def ask_before_leaving() -> None:
    """A reload ends the visit, and would bring back the shipped model without a word."""
    if visit().has_own_work:
        st.container(key="own-work").html(_ASK_FIRST, unsafe_allow_javascript=True)


@st.fragment(run_every="1d")
def _rerun_on_reconnecting() -> None:
    """Without a timed fragment, a browser that reconnects asks for nothing, and looks alive."""


@dataclass(frozen=True)
class Absent:
    session: str
    seconds: float
    size: int  # in bytes


def to_end(absent: list[Absent], longest_seconds: float) -> list[str]:
    """Those whose time is up; then, while too much is held, the largest and longest gone."""
    ended = [one for one in absent if one.seconds >= longest_seconds]
    waiting = sorted(set(absent) - set(ended), key=lambda one: (one.size, one.seconds))
    while sum(one.size for one in waiting[:-1]) > MOST_HELD:
        ended.append(waiting.pop())
    return [one.session for one in ended]


async def watch() -> None:
    """Streamlit only forgets a session whose time is up, and never frees what it holds."""
    limit = st.get_option("server.disconnectedSessionTTL")
    pause = min(LONGEST_ROUND_SECONDS, max(limit, 1) / 10)
    left_at: dict[str, float] = {}
    most_held = 0
    while True:
        await asyncio.sleep(pause)
        now, sizes = time.monotonic(), _sizes()
        left_at = {s: left_at.get(s, now) for s in sizes if not internals.is_connected(s)}
        absent = [Absent(session, now - at, sizes[session]) for session, at in left_at.items()]
        # A little early, since a session that Streamlit has forgotten cannot be ended.
        ended = to_end(absent, limit - 3 * pause)
        for session in ended:
            internals.end_session(session)
            if gone := _visits.pop(session)():
                gone.datasets.clear()
                gone.downloads.clear()
        held = sum(_sizes().values())
        if ended or held < most_held - WORTH_FREEING:
            _free_memory()
            most_held = 0
        most_held = max(most_held, held)


def _sizes() -> dict[str, int]:
    visits = {session: reference() for session, reference in _visits.copy().items()}
    return {session: one.size if one else 0 for session, one in visits.items()}


def _free_memory() -> None:
    """Python, Arrow and the C library each keep what is no longer used, until they are told."""
    gc.collect()
    if "pyarrow" in sys.modules:
        sys.modules["pyarrow"].default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
