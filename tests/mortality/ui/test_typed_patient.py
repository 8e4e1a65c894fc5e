"""What the form makes of what is typed in it, and what its result and notes then say."""

import pandas as pd
import pytest

import icu_models
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.ui.form.analysis import Analysis
from icu_models.mortality.ui.form.fields import FIELDS, HAS_NORMAL, PRESETS, unit_of
from icu_models.mortality.ui.form.layouts import COMPARISON, MORTALITY
from icu_models.mortality.ui.form.state import NOT_MEASURED, Typed
from icu_models.mortality.ui.result import cautions
from icu_models.mortality.ui.result.facts import Facts
from icu_models.mortality.ui.result.notes import for_notes
from icu_models.mortality.ui.result.view import answer_and_working
from tests.mortality.ui.normal import NORMAL


def typed(units="US", model=None, **texts):
    entry = {"admission_type": "medical"}
    for name, text in ({"age": "60"} | texts).items():
        entry[name] = text
        if FIELDS[name].is_typed and text != NOT_MEASURED:
            unit = unit_of(name, PRESETS[units])
            entry[name] = tuple(Typed(part, unit) for part in text.split("|"))
    return Analysis(entry, model or SiculaModel.load())


def facts(analysis, layout=MORTALITY, units="US"):
    return Facts(analysis, PRESETS[units], layout)


def file_risk(**cells):
    table = pd.DataFrame([{"age": 60, "admission_type": "medical", **cells}])
    return icu_models.score(table).loc[0, "sicula_risk"]


@pytest.mark.parametrize("text", ["35,5|39.5", "39,5|35.5", "103.1 F|35.5"])
def test_two_values_come_in_any_order_and_spelling(text):
    analysis = typed(temperature=text, potassium="4.2", urine_output="1,200", fio2="40", pao2="80")
    assert analysis.faults(FIELDS) == {}
    day = analysis.scored.first_day.iloc[0]
    columns = ["temperature_min", "temperature_max", "urine_per_day", "pao2_fio2_min"]
    assert day[columns].tolist() == [35.5, 39.5, 1200, 200]


@pytest.mark.parametrize(
    ("name", "text"),
    [("gcs", "16"), ("sodium", "140|abc"), ("age", "12"), ("age", "n/a"), ("fio2", "4")],
)
def test_a_value_that_cannot_be_used_stops_the_result_and_names_its_field(name, text):
    assert list(typed(**{name: text}).faults(FIELDS)) == [name]


def test_an_ambiguous_number_stops_only_the_page_that_shows_it_and_hides_no_other_slip():
    analysis = typed(platelets="1,050", creatinine="abc", gcs="16")
    assert set(analysis.faults(COMPARISON.fields)) == {"platelets", "creatinine", "gcs"}
    assert set(analysis.faults(MORTALITY.fields)) == {"platelets", "gcs"}
    assert typed(creatinine="abc").faults(MORTALITY.fields) == {}


def test_left_at_normal_is_the_normal_value_and_not_measured_is_an_empty_cell():
    left, ticked = typed(heart_rate="130"), typed(heart_rate="130", gcs=NOT_MEASURED)
    cells = NORMAL | {"heart_rate": 130}
    assert left.risk["sicula_risk"] == pytest.approx(file_risk(**cells))
    assert ticked.risk["sicula_risk"] == pytest.approx(file_risk(**cells | {"gcs": ""}))
    assert "14 variables left at normal" in facts(left).assumption
    assert facts(ticked).gaps["Not measured"] == "GCS"
    assert "GCS" not in facts(ticked).gaps["Left at normal"]


def test_with_the_rest_not_measured_the_form_is_a_file_of_the_typed_values():
    analysis = typed(**dict.fromkeys(HAS_NORMAL, NOT_MEASURED) | {"heart_rate": "130"})
    assert analysis.risk["sicula_risk"] == pytest.approx(file_risk(heart_rate=130))
    assert facts(analysis).assumption == ""


@pytest.mark.parametrize(
    ("given", "unknown"),
    [
        ({"fio2": "1"}, "pao2_fio2_min"),
        ({"pao2": "55"}, "pao2_fio2_min"),
        ({"spo2": "85"}, "pao2_fio2_min"),
        ({"urine_hours": "6"}, "urine_per_day"),
        ({"mean_arterial_pressure": "45"}, "systolic_bp_min"),
    ],
)
def test_no_normal_value_is_assumed_against_one_that_was_typed(given, unknown):
    assert typed(**given).scored.first_day[unknown].isna().all()


def test_an_untouched_ph_does_not_hide_a_typed_bicarbonate_from_apache():
    assert typed(bicarbonate="10").scored.scores["apache2"].points.loc[0, "ph"] == 4


def test_the_notes_hold_every_value_as_it_was_typed():
    gas = {"pao2": "9,6", "fio2": "60", "paco2": "7.1", "ventilated": "yes"}
    others = {"urine_output": "200", "urine_hours": "8", "bun": "18,4", "platelets": "<20"}
    analysis = typed("UK", **gas, **others, temperature="103.1 F|35", apache_diagnosis="DKA")
    notes = for_notes(facts(analysis, COMPARISON, "US")).splitlines()
    assert {
        *("- PaO₂: 9,6 kPa", "- FiO₂: 60", "- PaCO₂: 7.1 kPa", "- Urea: 18,4 mmol/L"),
        *("- Urine output: 200 mL", "- Urine collected over: 8 h", "- Platelets: <20 ×10⁹/L"),
        *("- Temperature: 103.1 F and 35 °C", "- Diagnosis: DKA (diabetic ketoacidosis)"),
        *("- Scored as: PaO₂/FiO₂ 120 mmHg", "- Scored as: Urine output 600 mL/day"),
    } <= set(notes)
    assert not any("EXAMPLE" in line for line in notes)


def test_a_bound_is_printed_as_a_bound():
    analysis = typed("UK", wbc="<0.1", platelets="<20", bilirubin=">300", sodium="120")
    shown = "".join(answer_and_working(facts(analysis, COMPARISON, "UK")))
    for text in ("&lt;0.1 ×10⁹/L", "&lt;20 ×10⁹/L", "&gt;300 µmol/L", ">120 mmol/L"):
        assert text in shown


def test_a_value_beyond_the_training_data_is_named_in_the_visitors_unit():
    warnings = cautions.warnings(facts(typed(bilirubin="84"), units="UK"))
    assert "Bilirubin 1436 µmol/L is outside the range" in warnings[0]


def test_a_ratio_in_mmhg_typed_in_the_kpa_box_is_pointed_out():
    analysis = typed("UK", ventilated="yes", pao2_fio2="150")
    assert "check the unit" in cautions.warnings(facts(analysis, units="UK"))[0]


def test_a_gas_with_ventilation_left_at_no_is_pointed_out():
    assert "Ventilation was not answered" in cautions.warnings(facts(typed(pao2_fio2="90")))[0]
    assert cautions.warnings(facts(typed())) == []
