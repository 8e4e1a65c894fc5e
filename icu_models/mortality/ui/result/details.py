"""What a result gives on request: text for the notes, a curve, and the model card."""

from functools import partial

import streamlit as st

from icu_models.display.plot import plot
from icu_models.display.text import plain
from icu_models.mortality.model.card import model_card, shipped_evidence
from icu_models.mortality.model.explain import risk_curve
from icu_models.mortality.ui.form import wording
from icu_models.mortality.ui.form.fields import unit_of
from icu_models.mortality.ui.result.facts import Facts
from icu_models.mortality.ui.result.notes import for_notes
from icu_models.mortality.ui.result.risk_curve import risk_curve_figure

# Without a full rerun on closing, a closed dialog can open again at the next change to the form.
_dialog = partial(st.dialog, width="medium", on_dismiss=st.rerun)


def offer_details(facts: Facts) -> None:
    with st.container(horizontal=True, key="details", gap="xsmall"):
        if st.button("Copy for notes", size="medium"):
            _show_notes(facts)
        if st.button("Risk by one variable", size="medium", disabled=not facts.has_risk):
            _show_curve(facts)
        if st.button("Model card", size="medium"):
            _show_card(facts)


@_dialog("Copy for notes")
def _show_notes(facts: Facts) -> None:
    with st.container(key="notes"):
        st.code(for_notes(facts), language=None, wrap_lines=True)


@_dialog("Model card")
def _show_card(facts: Facts) -> None:
    st.markdown(model_card(facts.analysis.model, shipped_evidence()))


@_dialog("Risk by one variable")
def _show_curve(facts: Facts) -> None:
    analysis = facts.analysis
    names = list(analysis.explanation.contributions.index.drop("apache_diagnosis", errors="ignore"))
    name = st.selectbox("Variable", names, format_func=facts.label)
    curve = risk_curve(analysis.model, analysis.scored.first_day, name)
    unit = "mL/day" if name == "urine_output" else wording.unit_label(name, facts.units)
    figure = risk_curve_figure(
        _on_the_axis(facts, name, curve["value"].tolist()),
        curve["risk"].tolist(),
        f"{facts.label(name)} ({unit})" if unit else facts.label(name),
        _on_the_axis(facts, name, list(dict.fromkeys(facts.values(name)))),
        analysis.risk["sicula_risk"],
    )
    plot(figure)
    st.markdown(
        "**An association, not the effect of treatment.** The curve is the risk of patients who "
        "had that one value and were otherwise like this one. Correcting the value need not "
        "move the risk along it."
    )
    st.caption(f"Model: {plain(analysis.model.name)}")


def _on_the_axis(facts: Facts, name: str, values: list) -> list:
    if facts.analysis.model.design.inputs[name].is_number:
        return [float(wording.in_unit(name, one, unit_of(name, facts.units))) for one in values]
    return [wording.value_text(name, [one], facts.units) for one in values]
