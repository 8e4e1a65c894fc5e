"""What the visitor has put in the form. It lives in session state, and needs no pandas."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from icu_models.mortality.ui.form.fields import FIELDS, PRESETS, Field, Units, unit_of

ANALYSIS = "form-analysis"
ORIGIN = "form-origin"
UNITS = "form-units"
FILE_UNITS = "form-file-units"
IS_NEW = "form-result-is-new"
VIEW = "compare-view"
_EXACT = "form-exact"

ONE_PATIENT = "One patient"


@dataclass(frozen=True)
class Typed:
    """A text, and the unit that stood beside it when it was typed."""

    text: str
    unit: str


NOT_MEASURED = "not measured"

Entry = dict[str, Any]
"""By field, for those not left alone: NOT_MEASURED, a tuple of Typed, or what was chosen."""


@dataclass(frozen=True)
class Origin:
    """Where a filled-in form came from."""

    title: str
    entry: Entry
    # First-day columns that the form has no box for, each with the fields that it depends on.
    kept: dict[str, tuple[Any, tuple[str, ...]]]
    left_out: str  # what the file had on this row that could not be used

    def kept_for(self, entry: Entry) -> dict[str, Any]:
        """The kept values whose fields are still as they were filled in."""
        return {
            column: value
            for column, (value, names) in self.kept.items()
            if all(entry.get(name) == self.entry.get(name) for name in names)
        }


def key(slot: str) -> str:
    return f"box-{slot}"


def absent_key(name: str) -> str:
    return f"absent-{name}"


def units() -> Units:
    """The visitor's own choice, which no file overrides: they will type the next patient in it."""
    return st.session_state.get(UNITS) or PRESETS["US"] | st.session_state.get(FILE_UNITS, {})


def entry() -> Entry:
    answers = {name: _answer(field) for name, field in FIELDS.items()}
    return {name: answer for name, answer in answers.items() if answer}


def _answer(field: Field) -> Any:
    if not field.is_typed:
        return st.session_state.get(key(field.name))
    if st.session_state.get(absent_key(field.name)):
        return NOT_MEASURED
    return tuple(filter(None, (typed_in(field, slot) for slot in field.slots)))


def typed_in(field: Field, slot: str) -> Typed | None:
    """A box that shows a converted or rounded number still means the number behind it."""
    text = (st.session_state.get(key(slot)) or "").strip()
    shown, exact = st.session_state.get(_EXACT, {}).get(slot, (None, None))
    if exact and text == shown:
        return exact
    return Typed(text, unit_of(field.name, units())) if text else None


def put(slot: str, shown: str, exact: Typed | None = None) -> None:
    st.session_state[key(slot)] = shown
    st.session_state.setdefault(_EXACT, {})[slot] = (shown, exact)


def forget_exact(slot: str) -> None:
    """The visitor has typed in this box, so its text now means what it says."""
    st.session_state.get(_EXACT, {}).pop(slot, None)


def reset() -> None:
    """Empty the form for the next patient. The visitor's own units stay."""
    for field in FIELDS.values():
        if field.is_typed:
            st.session_state[absent_key(field.name)] = False
            for slot in field.slots:
                put(slot, "")
        else:
            st.session_state[key(field.name)] = [] if field.name == "diseases" else None
    st.session_state[ANALYSIS] = st.session_state[ORIGIN] = None
    st.session_state[FILE_UNITS] = {}
