"""Keeps the form's units in the browser, which outlives a session.

The browser can send boxes that the session does not expect: after a long break in the connection,
or on a slow one, before a change of units has reached it. So the units are a widget's value too,
and arrive in the same message as the numbers. A cookie holds the visitor's own choice for a reload
or another day, when the boxes are empty.
"""

from collections.abc import Callable
from urllib.parse import quote, unquote

import streamlit as st

from icu_models.mortality.ui.form import state
from icu_models.mortality.ui.form.fields import PRESETS, UNIT_CHOICES, Units
from icu_models.variables.dictionary import VARIABLES

_CARRIER = "units-carrier"
_SET_COOKIE = '<script>document.cookie = "units=%s; max-age=31536000; samesite=strict"</script>'


def recall_units(on_other_units: Callable[[Units], None]) -> None:
    """Call this before anything reads the boxes. The callback gets units that were not expected."""
    session = st.session_state
    if state.OWN_UNITS not in session:
        session[state.OWN_UNITS] = _parsed(st.context.cookies.get("units", ""))
    own, is_new = session[state.OWN_UNITS], state.UNITS not in session
    if not is_new:
        session[_CARRIER] = _written(state.units())
    st.html("<style>div:has(> .st-key-unit-memory) { display: none }</style>")
    with st.container(key="unit-memory"):
        start = own or PRESETS["US"]
        carried = st.text_input(
            "Units",
            _written(start) if is_new else "",
            key=_CARRIER,
            on_change=lambda: on_other_units(_parsed(session[_CARRIER]) or state.units()),
        )
        if own:
            st.html(_SET_COOKIE % _written(own), unsafe_allow_javascript=True)
    if is_new:
        session[state.UNITS] = _parsed(carried) or start


def _written(units: Units) -> str:
    return quote("|".join(units[name] for name in UNIT_CHOICES))


def _parsed(text: str) -> Units | None:
    units = dict(zip(UNIT_CHOICES, unquote(text).split("|"), strict=False))
    known = (units.get(name) in [u.name for u in VARIABLES[name].units] for name in UNIT_CHOICES)
    return units if all(known) else None
