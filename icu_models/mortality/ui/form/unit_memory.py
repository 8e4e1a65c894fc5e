"""Keeps the form's units in the browser as well as in the session.

On a slow connection, the browser can send its boxes before a change of units has reached it. So the
units are a widget's value too, and arrive in the same message as the numbers. A cookie holds the
visitor's own choice for a reload or another day.
"""

from collections.abc import Callable
from urllib.parse import quote, unquote

import streamlit as st

from icu_models.mortality.ui.form import state
from icu_models.mortality.ui.form.fields import UNIT_CHOICES, Units
from icu_models.variables.dictionary import VARIABLES

_CARRIER = "units-carrier"
_SET_COOKIE = '<script>document.cookie = "units=%s; max-age=31536000; samesite=strict"</script>'


def own_units() -> Units | None:
    """What the visitor chose, on this visit or an earlier one."""
    if state.OWN_UNITS not in st.session_state:
        st.session_state[state.OWN_UNITS] = _parsed(st.context.cookies.get("units", ""))
    return st.session_state[state.OWN_UNITS]


def recall_units(on_other_units: Callable[[Units], None]) -> None:
    """Call this before the boxes are drawn. The callback gets the units of boxes sent too early."""
    session, own = st.session_state, own_units()
    session[_CARRIER] = _written(state.units())
    st.html("<style>div:has(> .st-key-unit-memory) { display: none }</style>")
    with st.container(key="unit-memory"):
        st.text_input(
            "Units",
            key=_CARRIER,
            on_change=lambda: on_other_units(_parsed(session[_CARRIER]) or state.units()),
        )
        if own:
            st.html(_SET_COOKIE % _written(own), unsafe_allow_javascript=True)


def _written(units: Units) -> str:
    return quote("|".join(units[name] for name in UNIT_CHOICES))


def _parsed(text: str) -> Units | None:
    units = dict(zip(UNIT_CHOICES, unquote(text).split("|"), strict=False))
    known = (units.get(name) in [u.name for u in VARIABLES[name].units] for name in UNIT_CHOICES)
    return units if all(known) else None
