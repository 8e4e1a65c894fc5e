"""A row opened in the form gives that row's numbers, whatever file it came from."""

import numpy as np
import pandas as pd
import pytest
import streamlit as st

from icu_models.clinical.scores.registry import SCORES
from icu_models.mortality.scoring import score_records
from icu_models.mortality.ui.form import state
from icu_models.mortality.ui.form.analysis import Analysis
from icu_models.mortality.ui.form.examples import MADE_UP_STAYS
from icu_models.mortality.ui.form.fields import FIELDS, PRESETS
from icu_models.mortality.ui.form.filling import fill
from icu_models.mortality.ui.form.layouts import COMPARISON, MORTALITY
from icu_models.mortality.ui.open_row import fill_from_row
from icu_models.mortality.ui.result.facts import Facts
from icu_models.mortality.ui.result.notes import for_notes
from icu_models.mortality.ui.result.view import answer_and_working
from icu_models.readers.read import read

FIGURES = [
    *(*SCORES, "saps2_risk", "apache2_risk", "sofa_risk"),
    *("sicula_risk", "sicula_low", "sicula_high"),
]
SI_RANGES = {
    "heart_rate_min": (30, 80),
    "heart_rate_max": (80, 180),
    "temperature_min (F)": (92, 99),
    "temperature_max (F)": (99, 106),
    "systolic_bp": (80, 210),
    "diastolic_bp": (30, 75),
    "pao2 (kPa)": (6, 30),
    "paco2 (kPa)": (3, 9),
    "fio2": (21, 100),
    "urea (mmol/L)": (2, 40),
    "creatinine_min (umol/L)": (40, 110),
    "creatinine_max (umol/L)": (110, 500),
    "bilirubin (umol/L)": (5, 220),
    "urine_output": (0, 900),
    "urine_hours": (3, 24),
    "gcs": (3, 15),
    "platelets": (10, 300),
    "dopamine": (0, 20),
    "phenylephrine (mcg/kg/min)": (0, 3),
    "lactate": (1, 12),
    "spo2": (80, 100),
    "weight": (45, 130),
}
CHOICES = {
    "admission_type": ["medical", "scheduled_surgical", "unscheduled_surgical"],
    **{name: ["yes", "no"] for name in ("ventilated", "aids", "metastatic_cancer", "vasopressin")},
}


@pytest.fixture(autouse=True)
def session(monkeypatch):
    monkeypatch.setattr(st, "session_state", {})


def opened(scored, row):
    """What Analyse gives after the row has been opened."""
    fill(scored, row, "A row")
    return Analysis(state.entry(), scored.model, st.session_state[state.ORIGIN])


def assert_every_row_agrees(data):
    scored = score_records(read(data))
    for row in range(len(scored.table)):
        analysis, expected = opened(scored, row), scored.table.loc[row, FIGURES].to_dict()
        assert analysis.faults(FIELDS) == {}
        assert analysis.scored.table.loc[0, FIGURES].to_dict() == pytest.approx(expected, abs=1e-7)
        assert analysis.risk.to_dict() == pytest.approx({k: expected[k] for k in FIGURES[-3:]})
        for layout in (MORTALITY, COMPARISON):
            facts = Facts(analysis, state.units(), layout)
            assert " nan" not in "".join((*answer_and_working(facts), for_notes(facts)))


def test_the_example_table():
    assert_every_row_agrees(MADE_UP_STAYS)


def test_tables_with_extremes_si_units_and_gaps():
    random, rows = np.random.default_rng(4), 15
    numbers = {name: random.integers(*ends, rows) for name, ends in SI_RANGES.items()}
    chosen = {name: random.choice(options, rows) for name, options in CHOICES.items()}
    table = pd.DataFrame(numbers | chosen).astype(str)
    table = table.mask(random.random(table.shape) < 0.25, "")
    assert_every_row_agrees(table.assign(age=random.integers(18, 95, rows)))


def test_a_row_with_an_arrest_and_one_with_only_some_diseases_stated():
    columns = {"heart_rate": [0, 90], "systolic_bp": [0, 85], "aids": ["", "no"], "age": 70}
    assert_every_row_agrees(pd.DataFrame(columns))


TIMELINE = pd.DataFrame(
    {
        "time": [1, 5, 9, 13],
        "age": 66,
        "heart_rate": [130, 90, 60, 80],
        "ventilated": ["no", "yes", "yes", "yes"],
        "pao2": [52, 210, 110, 64],
        "fio2": [0.6, 1, 0.5, 0.3],
        "paco2": [30, 45, 41, 38],
        "gcs": [9, 3, 3, 11],
        "urine_output": [30, 50, 120, 77],
    }
)


def test_a_timeline_whose_scores_take_different_gases():
    assert_every_row_agrees(TIMELINE)


def test_a_timelines_gases_are_dropped_once_the_visitor_changes_them():
    scored = score_records(read(TIMELINE))
    origin = opened(scored, 0).origin

    def points_for_oxygen():
        analysis = Analysis(state.entry(), scored.model, origin)
        return analysis.scored.scores["saps2"].points.loc[0, "pao2_fio2"]

    state.put("age", "80")
    assert points_for_oxygen() == 6  # 210 on the ventilator, not 87 before it
    state.put("pao2_fio2", "150")
    assert points_for_oxygen() == 9


@pytest.mark.parametrize("is_example", [True, False])
def test_the_notes_of_an_opened_row_say_whether_it_is_made_up(is_example):
    fill_from_row(score_records(read(TIMELINE)), 0, is_example=is_example)
    notes = for_notes(Facts(st.session_state[state.ANALYSIS], state.units(), MORTALITY))
    assert ("Made-up example" in notes) == is_example


def test_the_notes_round_a_value_that_was_worked_out():
    analysis = opened(score_records(read(TIMELINE)), 0)
    assert "- PaO₂/FiO₂: 86.67 mmHg" in for_notes(Facts(analysis, state.units(), MORTALITY))


def test_a_files_bound_is_shown_as_one_and_keeps_its_band():
    table = pd.DataFrame({"age": [50], "platelets": "<20", "bilirubin (umol/L)": ">204"})
    st.session_state[state.OWN_UNITS] = PRESETS["US"]
    analysis = opened(score_records(read(table)), 0)
    assert st.session_state[state.key("platelets")] == "<20"
    assert st.session_state[state.key("bilirubin")] == ">11.93"
    assert analysis.kept == {} and analysis.scored.scores["sofa"].total[0] == 4 + 4


def test_si_values_keep_their_printed_cuts_and_leave_the_visitors_units_alone():
    st.session_state[state.OWN_UNITS] = PRESETS["US"]
    table = pd.DataFrame({"age": [50], "bilirubin (umol/L)": 20, "creatinine (umol/L)": 171})
    scored = score_records(read(table))
    assert opened(scored, 0).kept == {}
    assert st.session_state[state.key("bilirubin")] == "1.17"
    assert Analysis(state.entry(), scored.model).scored.scores["sofa"].total[0] == 1 + 2


@pytest.mark.parametrize("layout", [MORTALITY, COMPARISON])
def test_a_title_from_a_file_stays_text_even_when_nothing_moves_the_risk(layout):
    scored = score_records(read(pd.DataFrame({"age": [40], "admission_type": "medical"})))
    fill(scored, 0, "<img src=x>")
    analysis = Analysis(state.entry(), scored.model, st.session_state[state.ORIGIN])
    shown = "".join(answer_and_working(Facts(analysis, state.units(), layout)))
    assert "&lt;img src=x&gt;" in shown and "<img" not in shown
