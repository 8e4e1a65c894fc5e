"""Analyse, Reset and the result. It is a fragment, so that the form is not drawn again."""

from dataclasses import replace
from typing import TYPE_CHECKING

import streamlit as st

from icu_models.mortality.ui.form import state, wording
from icu_models.mortality.ui.form.fields import FIELDS
from icu_models.mortality.ui.form.layouts import Layout
from icu_models.mortality.ui.model import SICULA

if TYPE_CHECKING:
    from icu_models.mortality.ui.form.analysis import Analysis

_DRAFT = "form-draft"
_INVITATION = (
    '<div class="result invitation"><p><b>Give the age and the type of admission</b>, then any '
    "values that you have, and press Analyse or Enter.</p><p>Where a value was both too low and "
    "too high, type both: you need not know which is worse. For an arrest, type 0.</p>"
    "<p>A grey value is scored as it stands. If you do not know that it was normal, mark it not "
    "measured: SICULA then averages it over similar patients, while the point scores still count "
    "it as normal.</p></div>"
)
_AGAIN = '<div class="result invitation"><p>Press Analyse again.</p></div>'
_OUT_OF_DATE = (
    '<div class="result"><p class="stale-notice" role="alert"><b>Out of date.</b> '
    "The form has changed since this result. Press Analyse.</p></div>"
)
# On a tablet the result lies below the form. The comment makes each copy new, so that it runs.
_BRING_INTO_VIEW = """<script>/* %d */
requestAnimationFrame(() => document.querySelector(".answer, .cards, .faults")
    ?.scrollIntoView({block: "nearest", behavior: "smooth"}))
</script>"""


@st.fragment
def show_result(layout: Layout) -> None:
    actions = st.container(key="actions")
    with actions.container(horizontal=True, gap="xsmall"):
        # Not a callback, which could run before that of a box that was typed in a moment earlier.
        if st.button("Analyse", "analyse", type="primary", width="stretch", shortcut="Mod+Enter"):
            st.session_state[state.ANALYSIS], st.session_state[state.IS_NEW] = _draft(), True
        st.button("Reset", on_click=_reset)
    analysis, fields, now = _last_analysis(), layout.fields, state.entry()
    if analysis and analysis.faults(fields):
        faults = _draft().faults(fields)
        st.html(_faults("No result yet", faults) if faults else _AGAIN)
    else:
        changed = analysis is not None and now != analysis.entry
        if now and (changed or not analysis) and (slips := _draft().slips(fields)):
            actions.html(_faults("Please check", slips))
        elif changed:
            actions.html(_OUT_OF_DATE)
        if analysis:
            _show_answer(analysis, layout, changed)
        else:
            st.html(_INVITATION)
    if st.session_state.pop(state.IS_NEW, False):
        st.html(_BRING_INTO_VIEW % id(analysis), unsafe_allow_javascript=True)
    elif now and (analysis is None or now != analysis.entry):
        _work_ahead(layout)


def _work_ahead(layout: Layout) -> None:
    """Score the form while the visitor pauses, so that Analyse only has to show the result."""
    from icu_models.mortality.ui.result import view
    from icu_models.mortality.ui.result.facts import Facts

    if not (draft := _draft()).faults(layout.fields):
        view.answer_and_working(Facts(draft, state.units(), layout))


def _draft() -> "Analysis":
    """What is in the form now, with all that has been worked out for it."""
    # Imported late, here and below, so that the form is usable before pandas has loaded.
    from icu_models.mortality.ui.form.analysis import Analysis

    now = Analysis(state.entry(), SICULA.in_use(), st.session_state.get(state.ORIGIN))
    last = st.session_state.get(_DRAFT)
    if last and last.entry == now.entry and last.model is now.model and last.origin is now.origin:
        return last
    st.session_state[_DRAFT] = now
    return now


def _reset() -> None:
    state.reset()
    st.session_state.pop(_DRAFT, None)
    st.rerun()


def _last_analysis() -> "Analysis | None":
    """The last analysis, by the model that the visitor uses now."""
    analysis = st.session_state.get(state.ANALYSIS)
    if analysis is not None and analysis.model is not SICULA.in_use():
        analysis = st.session_state[state.ANALYSIS] = replace(analysis, model=SICULA.in_use())
    return analysis


def _faults(heading: str, faults: dict[str, str]) -> str:
    from icu_models.mortality.ui.result.view import macros

    titled = {wording.title(FIELDS[name], state.units()): fault for name, fault in faults.items()}
    boxes = [state.key(slot) for name in faults for slot in FIELDS[name].slots]
    return macros("panel").faults(heading, titled, boxes)


def _show_answer(analysis: "Analysis", layout: Layout, changed: bool) -> None:
    from icu_models.mortality.ui.result import details, view
    from icu_models.mortality.ui.result.facts import Facts

    facts = Facts(analysis, state.units(), layout)
    for part in view.answer_and_working(facts, changed):
        st.html(part)
    if not changed:
        details.offer_details(facts)
