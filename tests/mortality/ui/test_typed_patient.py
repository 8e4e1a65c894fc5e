"""What the form makes of what is typed in it, and what its result and notes then say."""

from pathlib import Path

import pandas as pd
import pytest

import icu_models
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.mortality.ui.form.analysis import Analysis
from icu_models.mortality.ui.form.fields import DISEASES, FIELDS, HAS_NORMAL, PRESETS, unit_of
from icu_models.mortality.ui.form.layouts import COMPARISON, MORTALITY
from icu_models.mortality.ui.form.state import NOT_MEASURED, Typed
from icu_models.mortality.ui.result import cautions
from icu_models.mortality.ui.result.facts import Facts
from icu_models.mortality.ui.result.notes import for_notes
from icu_models.mortality.ui.result.view import answer_and_working
from icu_models.variables.dictionary import VASOPRESSORS
from tests.mortality.ui.normal import NORMAL

RELEASED = Path(__file__).parents[1] / "released"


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
    assert "temperature" not in analysis.reading.remarks


@pytest.mark.parametrize("name", ["wbc", "platelets"])
def test_a_count_of_zero_is_shown_as_zero(name):
    assert facts(typed(**{name: "0"})).stated(name).endswith(" 0 ×10⁹/L")


def test_a_dose_per_minute_is_noted_with_its_weight_and_as_it_was_scored():
    notes = for_notes(facts(typed(norepinephrine="12 mcg/min", weight="60")))
    for line in ("12 mcg/min", "Weight: 60 kg", "Norepinephrine equivalent 0.2 µg/kg/min"):
        assert line in notes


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
    for layout, others in ((MORTALITY, "SAPS II"), (COMPARISON, "the point scores")):
        said = f"normal in {others}, and in SICULA averaged over similar patients: GCS."
        assert said in for_notes(facts(ticked, layout))
    assert facts(ticked).points("saps2") == facts(left).points("saps2")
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
        ({"weight": "140"}, "urine_per_day"),
        ({"mean_arterial_pressure": "45"}, "systolic_bp_min"),
    ],
)
def test_no_normal_value_is_assumed_against_one_that_was_typed(given, unknown):
    assert typed(**given).scored.first_day[unknown].isna().all()


def test_two_scores_with_no_equation_name_the_values_behind_their_points():
    analysis = typed(ventilated="yes", spo2="85", fio2="100", norepinephrine="0.3")
    answer, working = answer_and_working(facts(analysis, COMPARISON))
    assert 'data-risk="sofa">4<' in answer and 'data-risk="sofa2">7<' in answer
    assert "SpO₂/FiO₂ 85" in working and "Norepinephrine + epinephrine 0.3" in working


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


def test_anuria_and_an_intubated_gcs_are_scored_and_explained():
    analysis = typed(urine_output="none", gcs="5T")
    points = analysis.scored.scores["saps2"].points.loc[0]
    assert (points["urine_output"], points["gcs"]) == (11, 13)
    notes = for_notes(facts(analysis))
    assert "- GCS: 5T" in notes and "5T counts as 6" in notes and "read as 0 mL" in notes


def test_values_that_contradict_each_other_are_pointed_out():
    analysis = typed(systolic_bp="70", mean_arterial_pressure="110")
    assert "mean pressure is above the systolic" in cautions.warnings(facts(analysis))[0]


def test_the_optional_inputs_move_the_risk_as_in_a_file_and_are_named():
    given = {"norepinephrine": "1", "lactate": "10", "apache_diagnosis": "Pneumonia"}
    analysis = typed(**given)
    assert analysis.risk["sicula_risk"] == pytest.approx(file_risk(**NORMAL, **given))
    assert analysis.risk["sicula_risk"] > 2 * typed().risk["sicula_risk"]
    shown = "".join(answer_and_working(facts(analysis)))
    assert "Norepinephrine equivalent 1 µg/kg/min" in shown
    assert "also used: Diagnosis, Norepinephrine equivalent, Lactate." in shown


def test_mortality_risk_has_a_field_for_each_input_of_the_shipped_model():
    taken = set(SiculaModel.load().design.inputs) - {"norepinephrine_equivalent", *DISEASES}
    assert taken | set(VASOPRESSORS) <= set(MORTALITY.fields)


@pytest.mark.parametrize("layout", [MORTALITY, COMPARISON])
def test_a_released_model_file_says_that_it_ignores_the_optional_inputs(layout):
    model = SiculaModel.load((RELEASED / "trained.icumodel").read_bytes())
    analysis = typed(model=model, lactate="10", gcs=NOT_MEASURED)
    assert analysis.risk.equals(typed(model=model, gcs=NOT_MEASURED).risk)
    for text in (
        answer_and_working(facts(analysis, layout))[0],
        for_notes(facts(analysis, layout)),
    ):
        assert "takes only the 17" in text


@pytest.mark.parametrize("layout", [MORTALITY, COMPARISON])
def test_the_result_and_the_notes_name_the_population_and_give_saps2(layout):
    ward = SiculaModel.load().recalibrated(0.5, 1, "Ward 9")
    for model, population in ((None, "US ICUs between 2001 and 2015"), (ward, "Ward 9")):
        stated = facts(typed(model=model, gcs="7"), layout)
        answer, notes = answer_and_working(stated)[0], for_notes(stated)
        assert (
            population in stated.sentence and stated.sentence in answer and stated.sentence in notes
        )
        # 12 for age, 6 for a medical admission and 13 for the GCS.
        assert "31 points" in answer and "SAPS II: 31 points, risk 11.7%." in notes


@pytest.mark.parametrize("layout", [MORTALITY, COMPARISON])
def test_with_no_physiology_there_is_a_reason_and_no_sicula_risk(layout):
    stated = facts(typed(**dict.fromkeys(HAS_NORMAL, NOT_MEASURED)), layout)
    shown = "".join((*answer_and_working(stated), for_notes(stated)))
    assert "No SICULA risk" in shown and 'data-risk="sicula"' not in shown and "nan%" not in shown


@pytest.mark.parametrize(("name", "points"), [("heart_rate", 11), ("systolic_bp", 13)])
def test_a_zero_is_an_arrest_and_takes_the_lowest_band(name, points):
    analysis = typed(**{name: "0"})
    assert analysis.faults(FIELDS) == {}
    assert analysis.scored.scores["saps2"].points.loc[0, name] == points
    assert analysis.risk["sicula_risk"] >= typed(**{name: "30"}).risk["sicula_risk"]
    assert "arrest" in for_notes(facts(analysis))
    assert list(typed(sodium="0").faults(FIELDS)) == ["sodium"]


def test_a_vasopressor_with_no_dose_makes_the_risk_a_lower_bound():
    assert "at least" in cautions.warnings(facts(typed(vasopressin="yes")))[0]
    assert cautions.warnings(facts(typed(vasopressin="0.03"))) == []
