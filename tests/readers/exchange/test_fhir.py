"""Made-up FHIR resources."""

import json

import pandas as pd
import pytest

import icu_models
from icu_models.errors import Refusal
from icu_models.readers import limits
from icu_models.readers.files import Upload
from icu_models.readers.question import Question
from icu_models.readers.read import read
from tests.readers.exchange.made_up import (
    PATIENT,
    SUBJECT,
    amount,
    at,
    bundle,
    charted,
    coded,
    encounter,
    given,
    observed,
    period,
    scored,
)


def test_components_coded_values_and_bounds_are_read():
    pressures = [
        coded("8480-6") | {"valueQuantity": amount(65, "mm[Hg]")},
        coded("8462-4") | {"valueQuantity": amount(35, "mm[Hg]")},
    ]
    answers = {"9267-6": "LA6554-5", "9270-0": "LA6558-6", "9268-4": "LA6565-1"}
    parts = [
        coded(code) | {"valueCodeableConcept": {"coding": [{"code": answer}]}}
        for code, answer in answers.items()
    ]
    row = scored(
        observed("85354-9", component=pressures),
        observed("35088-4", component=parts),
        observed("777-3", valueQuantity=amount(20, "10*3/uL", comparator="<")),
    )
    assert (row["saps2_systolic_bp_value"], row["apache2_mean_arterial_pressure_value"]) == (65, 45)
    assert (row["saps2_gcs_value"], row["sofa_coagulation_points"]) == (8, 4)


@pytest.mark.parametrize(
    ("code", "value", "unit", "name", "expected"),
    [
        ("8310-5", 102.2, "[degF]", "temperature", 39),
        ("14682-9", 176.8, "umol/L", "creatinine", 2),
        ("22664-7", 10, "mmol/L", "bun", 28),
        ("3091-6", 60.06, "mg/dL", "bun", 28),
        ("2703-7", 10, "kPa", "pao2", 75.0062),
        ("3150-0", 0.5, "1", "fio2", 0.5),
        ("2744-1", 7.123, "[pH]", "ph", 7.123),
        ("9269-2", 9, "{score}", "gcs", 9),
        ("9279-1", 30, "{Breaths}/min", "respiratory_rate", 30),
        ("2823-3", 4.123, "meq/L", "potassium", 4.123),
    ],
)
def test_ucum_units_are_converted(code, value, unit, name, expected):
    assert charted(name, observed(code, value, unit)) == [pytest.approx(expected)]


def test_a_code_outranks_its_words_and_a_local_code_goes_by_them():
    in_urine = observed("5821-4", 40, "10*9/L")
    in_urine["code"]["text"] = "WBC"
    local = observed("", 9, "10*9/L") | {"code": {"coding": [{"display": "WBC"}]}}
    assert charted("wbc", in_urine, local) == [9]


def test_drugs_that_were_only_ordered_are_said_to_be_unused():
    records = read(bundle({"resourceType": "MedicationRequest"}))
    assert "FHIR resources not used: MedicationRequest (1)." in records.report.notes


def test_a_plain_long_table_is_read_by_its_codes():
    table = pd.DataFrame({"time": 1, "code": ["6690-2", "5821-4"], "name": "WBC", "value": [9, 40]})
    assert read(table).observations["wbc"]["value"].tolist() == [9]


def test_only_the_latest_version_counts_and_only_if_it_happened():
    first = observed("2823-3", 7, "mmol/L", id="k", meta={"lastUpdated": "2024-03-01"})
    withdrawn = first | {"status": "entered-in-error", "meta": {"lastUpdated": "2024-03-02"}}
    assert charted("potassium", withdrawn, first) == []
    assert charted("potassium", first, first) == [7]


def test_zones_are_lined_up_and_a_venous_gas_is_left_out():
    gas = observed("2703-7", 60, "mm[Hg]", effectiveDateTime=at(2, "Z"))
    venous = observed("11556-8", 30, "mm[Hg]", specimen={"display": "Venous blood"})
    found = read(bundle(gas, venous)).observations["pao2"]
    assert found[["hours", "value"]].to_numpy().tolist() == [[3, 60]]


RATIO = {"numerator": amount(0.6, "mg"), "denominator": amount(1, "h")}


@pytest.mark.parametrize(
    ("drug", "points"),
    [
        (given("Levophed", dosage={"rateQuantity": amount(0.2, "ug/kg/min")}), 4),
        (given("Levophed", dosage={"rateQuantity": amount(0.10000321, "ug/kg/min")}), 3),
        (given("norepinephrine 1 MG/ML Injection", dosage={"rateRatio": RATIO}), 4),
        (given("Noradrenaline", dosage={"rateQuantity": amount(9, "mL/h")}, status="stopped"), 3),
        (given("Noradrenaline", dosage={"rateRatio": RATIO}, status="not-done"), 0),
        (given("Adrenaline", effectivePeriod=None, effectiveDateTime=at(2)), 0),
        (given("Bupivacaine with epinephrine", dosage={"rateQuantity": amount(9, "mL/h")}), 0),
    ],
)
def test_a_vasopressor_counts_as_it_ran(drug, points):
    assert scored(drug, observed("29463-7", 80, "kg"))["sofa_cardiovascular_points"] == points


def test_a_referred_or_contained_sedative_hides_the_gcs():
    propofol = {"resourceType": "Medication", "id": "m", "code": {"text": "Propofol 10 MG/ML"}}
    comatose = observed("9269-2", 3, "", effectiveDateTime=at(3))
    awake = observed("9269-2", 14, "", effectiveDateTime=at(9))
    drug = given("", medicationCodeableConcept=None)
    referred = drug | {"medicationReference": {"reference": "https://x.test/fhir/Medication/m"}}
    contained = drug | {"medicationReference": {"reference": "#m"}, "contained": [propofol]}
    assert scored(comatose, awake, referred, propofol)["saps2_gcs_value"] == 14
    assert scored(comatose, awake, contained)["saps2_gcs_value"] == 14
    assert scored(comatose, awake)["saps2_gcs_value"] == 3


@pytest.mark.parametrize(
    ("name", "ventilated"),
    [("Artificial respiration", 3), ("Intubation", 3), ("Lung ventilation scan", 2)],
)
def test_ventilation_is_a_procedure(name, ventilated):
    done = {"resourceType": "Procedure", "code": {"text": name}, "performedPeriod": period(0, 9)}
    row = scored(done | SUBJECT, observed("50984-4", 150, "mm[Hg]"))
    assert row["sofa_respiratory_points"] == ventilated


def places(*stretches):
    location = [{"location": {"display": name}, "period": period(*p)} for name, *p in stretches]
    return encounter(type=[], period=period(-30, 200), location=location)


def test_a_stay_is_the_time_in_intensive_care_and_a_return_is_another():
    moves = places(
        ("Ward 7", -30, 0), ("MICU", 0, 9), ("SICU", 9, 20), ("Ward 7", 20, 90), ("MICU", 90, 99)
    )
    stays = read(bundle(stay=moves)).stays
    assert stays["admitted_at"].dt.strftime("%d %H").tolist() == ["01 08", "05 02"]
    assert (stays["stay_id"].tolist(), stays["readmission"].tolist()) == (["e", "e-2"], [0, 1])


def test_an_unmarked_unit_is_asked_about():
    file = bundle(stay=places(("ICU step-down", -30, 0), ("Ward 7", 0, 20)))
    with pytest.raises(Question) as asked:
        read(file)
    stays = read(file, mapping=asked.value.options["Location Ward 7"]).stays
    assert stays["admitted_at"].tolist() == [pd.Timestamp("2024-03-01 08:00")]


def left(code):
    return encounter(hospitalization={"dischargeDisposition": {"coding": [{"code": code}]}})


def test_the_outcome_is_never_guessed():
    assert [scored(stay=left(code))["died"] for code in ("exp", "snf")] == [1, 0]
    assert "died" not in read(bundle()).stays
    assert read(bundle(stay=left("exp"))).report.outcome_column == "hospital discharge status"
    with pytest.raises(Question, match="What does each mean"):
        read(bundle(stay=left("1")))


def test_no_name_or_birth_date_reaches_an_output():
    table = icu_models.score(bundle(), details=True)
    hours = icu_models.trajectory(bundle())
    text = f"{table.to_csv()} {table.attrs} {hours.to_csv()} {hours.attrs}"
    assert (table["patient_id"][0], table["saps2_age_value"][0]) == ("007", 72)
    assert not [secret for secret in ("Quillfeather", "1951", "999-11") if secret in text]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", bundle().data[:-40], "not valid JSON"),
        ("a.json", b'{"resourceType":"Bundle","x":' + b"[" * 200_000, "nested too deeply"),
        (
            "a.json",
            b'{"resourceType":"Bundle","entry":[{"resource":' * 9 + b"{}" + b"}]}" * 9,
            "deep",
        ),
        ("a.json", b'{"resourceType":"Bundle","entry":[' + b"{}," * 3000 + b"{}]}", "too large"),
        ("a.json", b'{"age": 70}', "not FHIR R4"),
        ("a.json", b'{"resourceType": "observation"}', "not FHIR R4"),
        ("a.xml", b'<Bundle xmlns="http://hl7.org/fhir">', "XML"),
        ("a.ndjson", b'{"resourceType":"Patient"}\n{"resourceType":"Patient","id":7}', "line 2"),
        ("a.ndjson", json.dumps(PATIENT).encode(), "no Encounter"),
    ],
    ids=range(9),
)
def test_a_broken_export_is_refused_with_its_cause(monkeypatch, name, content, cause):
    monkeypatch.setattr(limits, "MAX_BUNDLE_OBJECTS", 2000)
    with pytest.raises(Refusal, match=cause):
        read(Upload(name, content))
