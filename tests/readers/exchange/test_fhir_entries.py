"""Observations, drugs and procedures, as different systems write them."""

import pytest

import icu_models
from icu_models.readers.question import Question
from icu_models.readers.read import read
from tests.readers.exchange.made_up import (
    amount,
    at,
    bundle,
    charted,
    coded,
    done,
    given,
    observed,
    period,
    scored,
    to,
)


def moment(hour):
    return {"effectivePeriod": None, "effectiveDateTime": at(hour)}


def worded(code, text, hour=1):
    return observed(code, valueCodeableConcept={"text": text}, effectiveDateTime=at(hour))


def test_a_gas_of_unstated_site_is_asked_about():
    gases = observed("11556-8", 40, "mm[Hg]"), observed("11558-4", 7.2, "[pH]")
    file = bundle(*gases, observed("2703-7", 90, "mm[Hg]", effectiveDateTime=at(2)))
    with pytest.raises(Question, match="arterial") as asked:
        read(file)
    answers = [read(file, mapping=one).observations for one in asked.value.options.values()]
    assert [(len(found["pao2"]), "ph" in found) for found in answers] == [(2, True), (1, False)]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ({"specimen": {"display": "Arterial blood"}}, [40]),
        ({"code": coded("11556-8")["code"] | {"text": "pO2, arterial"}}, [40]),
        ({"code": coded("11556-8")["code"] | {"text": "pO2 (VBG)"}}, []),
        ({"code": {"text": "PaO2"}}, [40]),
    ],
)
def test_a_gas_whose_site_is_stated_is_not(more, expected):
    assert charted("pao2", observed("11556-8", 40, "mm[Hg]") | more) == expected


def test_a_gcs_may_be_a_panel_of_worded_members():
    parts = {"9267-6": "To pain", "9270-0": "Incomprehensible sounds", "9268-4": "Localizes pain"}
    members = [worded(code, text) | {"id": code} for code, text in parts.items()]
    panel = observed("35088-4", hasMember=[to(f"Observation/{code}") for code in parts])
    assert scored(panel, *members)["saps2_gcs_value"] == 2 + 2 + 5


@pytest.mark.parametrize(
    ("code", "hours", "value", "unit"),
    [
        ("9187-6", 4, 80, "mL"),
        ("9188-4", 1, 20, "mL/h"),
        ("9188-4", 1, 20, "mL"),
        ("9192-6", 24, 480, "mL/(24.h)"),
        ("9192-6", 24, 480, "mL"),
    ],
)
def test_urine_over_a_period_adds_up(code, hours, value, unit):
    entries = [
        observed(
            code, value, unit, id="u", effectiveDateTime="", effectivePeriod=period(h, h + hours)
        )
        for h in range(0, 24, hours)
    ]
    assert scored(*entries)["saps2_urine_output_value"] == 480


def test_a_device_says_when_a_patient_was_ventilated():
    devices = (
        worded("107117-4", "Ventilator"),
        worded("107117-4", "Nasal cannula (physical object)", 5),
    )
    for hour, points in ((3, 3), (6, 2)):
        gas = observed("50984-4", 150, "mm[Hg]", effectiveDateTime=at(hour))
        assert scored(*devices, gas, done("Chest X-ray"))["sofa_respiratory_points"] == points


def test_a_ventilators_mode_speaks_for_some_hours():
    for hour, points in ((3, 3), (12, 2)):
        gas = observed("50984-4", 150, "mm[Hg]", effectiveDateTime=at(hour))
        assert scored(worded("20124-4", "SIMV"), gas)["sofa_respiratory_points"] == points


RATE = {"rateQuantity": amount(0.3, "ug/kg/min")}
BY_PUMP = {"dose": amount(0.3, "ug/kg/min"), "rateQuantity": amount(9, "mL/h")}
INGREDIENT = {"itemCodeableConcept": {"coding": [{"code": "C01CA03", "display": "Noradrenalin"}]}}


@pytest.mark.parametrize(
    ("drug", "points"),
    [
        (given("Norepinephrine", dosage=BY_PUMP, **moment(1)), 3),
        (given("Norepinephrine", dosage={"dose": BY_PUMP["dose"]}, **moment(1)), 3),
        (given("Norepinephrine", dosage={"dose": amount(5.76, "mg")}), 3),
        (given("Norepinephrine", dosage={"rateQuantity": amount(0.3, "ug.kg-1.min-1")}), 3),
        (
            given(
                "",
                dosage=RATE,
                medicationCodeableConcept={
                    "text": "Sinora",
                    "coding": [{"display": "norepinephrine"}],
                },
            ),
            3,
        ),
        (
            given(
                "",
                dosage=RATE,
                medicationCodeableConcept=None,
                medicationReference=to("#m"),
                contained=[{"resourceType": "Medication", "id": "m", "ingredient": [INGREDIENT]}],
            ),
            3,
        ),
        (given("Epinephrin 1 mg/ml", dosage=RATE), 3),
        (given("Dopamin 250 mg", dosage={"rateQuantity": amount(25, "ug/kg/min")}), 3),
        (given("Milrinone 20 mg in 100 mL", dosage=RATE), 2),
        (given("Terlipressin acetate", dosage={"rateQuantity": amount(0.1, "mg/h")}), 2),
        (
            given("Epinephrine", dosage={"dose": amount(5, "mg"), "route": {"text": "Inhalation"}}),
            0,
        ),
        (given("Levo-thyroxine", dosage={"dose": amount(100, "ug")}), 0),
    ],
)
def test_a_drug_is_neither_lost_nor_invented(drug, points):
    assert scored(drug, observed("29463-7", 80, "kg"))["sofa2_cardiovascular_points"] == points


def test_a_stop_without_a_rate_ends_an_infusion():
    started = given("Norepinephrine", dosage=RATE, **moment(1))
    stopped = given("Norepinephrine", status="stopped", **moment(3))
    later = observed("8867-4", 80, "/min", effectiveDateTime=at(5))
    doses = icu_models.trajectory(bundle(started, stopped, later))["norepinephrine_equivalent"]
    assert doses[:6].tolist() == [0, 0.3, 0.3, 0, 0, 0]


def test_a_weight_from_the_ward_converts_a_dose():
    weights = [
        observed("29463-7", kg, "kg", effectiveDateTime=at(h)) for kg, h in ((50, -300), (80, -99))
    ]
    drug = given("Norepinephrine", dosage={"rateQuantity": amount(24, "ug/min")})
    assert scored(drug, *weights)["sofa2_cardiovascular_value"] == 0.3


def began(name, hour):
    return done(name, performedDateTime=at(hour))


@pytest.mark.parametrize(
    ("procedures", "lungs", "heart", "kidneys"),
    [
        ([done("Venoarterial extracorporeal membrane oxygenation")], 4, 4, 0),
        ([done("VV-ECMO")], 4, 0, 0),
        ([done("") | {"code": {"coding": [{"code": "233573008"}]}}], 4, 0, 0),
        ([done("Invasive Beatmung")], 3, 0, 0),
        ([done("Haemodialysis via catheter")], 2, 0, 4),
        ([done("CVVH with fluid removal")], 2, 0, 4),
        ([done("Post-extubation CPAP")], 3, 0, 0),
        ([done("Dialysis catheter")], 2, 0, 0),
        ([done("Removal of intra-aortic balloon pump")], 2, 0, 0),
        ([done("Nasogastric intubation")], 2, 0, 0),
        ([began("Bag-mask ventilation", 1)], 2, 0, 0),
        ([began("Intubation", 1), began("Extubation", 3)], 2, 0, 0),
        ([began("Mechanical ventilation", 1), began("Discontinuation of ventilation", 3)], 2, 0, 0),
        (
            [began("Intubation", 1), done("Ventilation", performedPeriod=period(-900, -800))],
            3,
            0,
            0,
        ),
    ],
)
def test_a_procedure_counts_for_what_it_is(procedures, lungs, heart, kidneys):
    row = scored(*procedures, observed("50984-4", 140, "mm[Hg]", effectiveDateTime=at(5)))
    organs = ("respiratory", "cardiovascular", "renal")
    assert [row[f"sofa2_{organ}_points"] for organ in organs] == [lungs, heart, kidneys]


def test_sedation_for_a_procedure_does_not_last():
    coma = observed("9269-2", 6, "{score}", effectiveDateTime=at(9))
    assert scored(began("Sedation", 1), coma)["saps2_gcs_value"] == 6


@pytest.mark.parametrize(
    ("code", "value", "unit", "name", "expected"),
    [
        ("8867-4", 80, "{H.B.}/min", "heart_rate", 80),
        ("59408-5", 91, "%{saturation}", "spo2", 91),
        ("6690-2", 9000, "{cells}/uL", "wbc", 9),
        ("6690-2", 9000, "10*6/L", "wbc", 9),
        ("777-3", 90, "10*3/mm3", "platelets", 90),
        ("1742-6", 1.5, "ukat/L", "alt", 90),
        ("1920-8", 90, "[IU]/L", "ast", 90),
        ("14118-4", 18.016, "mg/dL", "lactate", 2),
        ("14937-7", 10, "mmol/L", "bun", 28),
        ("4544-3", 0.3, "L/L", "hematocrit", 30),
        ("6301-6", 1.5, "{INR}", "inr", 1.5),
        ("89579-7", 50, "pg/mL", "troponin_i", 0.05),
        ("50984-4", 200, "mm[Hg]{ratio}", "pao2_fio2", 200),
    ],
)
def test_ucum_is_read_with_its_annotations(code, value, unit, name, expected):
    assert charted(name, observed(code, value, unit))[-1] == pytest.approx(expected)
