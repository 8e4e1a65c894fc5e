"""Analyse, Reset and the result. It is a fragment, so that the form is not drawn again."""

from dataclasses import replace
from typing import TYPE_CHECKING

import streamlit as st

from icu_models.mortality.ui.form import state
from icu_models.mortality.ui.form.fields import FIELDS, SICULA_FIELDS, Field
from icu_models.mortality.ui.model import SICULA

if TYPE_CHECKING:
    from icu_models.mortality.ui.form.analysis import Analysis

_INVITATION = (
    '<div class="result invitation"><p><b>Give the age and the type of admission</b>, then any '
    "values that you have, and press Analyse.</p><p>Where a value was both too low and too high, "
    "type both: you need not know which is worse.</p><p>A grey value is only a reminder of "
    "normal. If it was measured and is normal, type it.</p></div>"
)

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
def show_result(every_score: bool) -> None:
    fields = FIELDS if every_score else SICULA_FIELDS
    actions = st.container(key="actions")
    with actions.container(horizontal=True, gap="xsmall"):
        st.button(
            "Analyse", type="primary", on_click=_analyse, width="stretch", shortcut="Mod+Enter"
        )
        st.button("Reset", on_click=_reset)
    analysis = _last_analysis()
    if analysis is None:
        st.html(_INVITATION)
        return
    now = state.entry()
    changed = [name for name in fields if now.get(name) != analysis.entry.get(name)]
    if faults := analysis.faults(fields):
        st.html(_faults(faults, changed, fields))
    else:
        if changed:
            actions.html(_OUT_OF_DATE)
        _show_answer(analysis, every_score, bool(changed))
    if st.session_state.pop(state.IS_NEW, False):
        st.html(_BRING_INTO_VIEW % id(analysis), unsafe_allow_javascript=True)


def _analyse() -> None:
    # Imported late, here and below, so that the form is usable before pandas has loaded.
    from icu_models.mortality.ui.form.analysis import Analysis

    origin = st.session_state.get(state.ORIGIN)
    st.session_state[state.ANALYSIS] = Analysis(state.entry(), SICULA.in_use(), origin)
    st.session_state[state.IS_NEW] = True


def _reset() -> None:
    state.reset()
    st.rerun()


def _last_analysis() -> "Analysis | None":
    """The last analysis, by the model that the visitor uses now."""
    analysis = st.session_state.get(state.ANALYSIS)
    if analysis is not None and analysis.model is not SICULA.in_use():
        analysis = st.session_state[state.ANALYSIS] = replace(analysis, model=SICULA.in_use())
    return analysis


def _faults(faults: dict[str, str], changed: list[str], fields: dict[str, Field]) -> str:
    open_faults = {name: fault for name, fault in faults.items() if name not in changed}
    if not open_faults:
        return '<div class="result invitation"><p>Press Analyse again.</p></div>'
    from icu_models.mortality.ui.result.view import macros

    boxes = [state.key(slot) for name in open_faults if name for slot in fields[name].slots]
    return macros("panel").faults(open_faults, fields, boxes)


def _show_answer(analysis: "Analysis", every_score: bool, changed: bool) -> None:
    from icu_models.mortality.ui.result import details, view
    from icu_models.mortality.ui.result.facts import Facts

    facts = Facts(analysis, state.units(), every_score)
    for part in view.answer_and_working(facts, changed):
        st.html(part)
    if not changed:
        details.offer_details(facts)
