"""What the visitor has put in the form. It lives in session state, and needs no pandas."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from icu_models.mortality.ui.form.fields import FIELDS, HAS_NORMAL, PRESETS, Field, Units, unit_of

ANALYSIS = "form-analysis"
ORIGIN = "form-origin"
UNITS = "form-units"  # those beside the boxes, which may be a file's
OWN_UNITS = "form-own-units"  # the visitor's choice, which no file overrides
IS_NEW = "form-result-is-new"
VIEW = "compare-view"
_EXACT = "form-exact"

ONE_PATIENT = "One patient"


@dataclass(frozen=True)
class Typed:
    """A text, and the unit that stood beside it when it was typed."""

    text: str
    unit: str

    @property
    def is_bare(self) -> bool:
        """Whether it is a number that names no unit of its own, as "103 F" does."""
        return self.text[-1].isdigit()


NOT_MEASURED = "not measured"

Entry = dict[str, Any]
"""By field, for those not left alone: NOT_MEASURED, a tuple of Typed, or what was chosen."""


@dataclass(frozen=True)
class Origin:
    """Where a filled-in form came from."""

    title: str
    is_example: bool
    entry: Entry
    # First-day columns that the boxes cannot say: the file's value, and what the boxes gave.
    beyond_the_form: dict[str, tuple[Any, Any]]
    left_out: str  # what the file had on this row that could not be used


def key(slot: str) -> str:
    return f"box-{slot}"


def absent_key(name: str) -> str:
    return f"absent-{name}"


def units() -> Units:
    return st.session_state.get(UNITS) or st.session_state.get(OWN_UNITS) or PRESETS["US"]


def entry() -> Entry:
    answers = {name: _answer(field) for name, field in FIELDS.items()}
    return {name: answer for name, answer in answers.items() if answer}


def left_at_normal(entry: Entry) -> list[str]:
    """The fields that show their normal value, and are scored as it."""
    return [name for name, rivals in HAS_NORMAL.items() if entry.keys().isdisjoint((name, *rivals))]


def _answer(field: Field) -> Any:
    if st.session_state.get(absent_key(field.name)):
        return NOT_MEASURED
    if not field.is_typed:
        return st.session_state.get(key(field.name))
    return tuple(filter(None, (typed_in(field, slot) for slot in field.slots)))


def typed_in(field: Field, slot: str) -> Typed | None:
    """A box that shows a converted or rounded number still means the number behind it."""
    text = (st.session_state.get(key(slot)) or "").strip()
    return behind(slot) or (Typed(text, unit_of(field.name, units())) if text else None)


def behind(slot: str) -> Typed | None:
    """What a box stands for, if its text was put there and not typed."""
    shown, exact = st.session_state.get(_EXACT, {}).get(slot, (None, None))
    return exact if st.session_state.get(key(slot)) == shown else None


def put(slot: str, shown: str, exact: Typed | None = None) -> None:
    st.session_state[key(slot)] = shown
    st.session_state.setdefault(_EXACT, {})[slot] = (shown, exact)


def forget_exact(slot: str) -> None:
    """Once the visitor has typed in a box, its text means what it says."""
    if not behind(slot):
        st.session_state.get(_EXACT, {}).pop(slot, None)


def mark_the_rest_not_measured() -> None:
    for name in left_at_normal(entry()):
        st.session_state[absent_key(name)] = True


def clear(field: Field) -> None:
    st.session_state[absent_key(field.name)] = False
    if field.is_typed:
        for slot in field.slots:
            put(slot, "")
    else:
        st.session_state[key(field.name)] = [] if field.name == "diseases" else None


def reset() -> None:
    """Empty the form for the next patient. The visitor's own units stay."""
    for field in FIELDS.values():
        clear(field)
    st.session_state[ANALYSIS] = st.session_state[ORIGIN] = st.session_state[UNITS] = None
