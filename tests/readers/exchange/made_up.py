"""Made-up FHIR resources. Hour 0 is 08:00 on 1 March 2024."""

import json

import pandas as pd

import icu_models
from icu_models.readers.files import Upload
from icu_models.readers.read import read

SUBJECT = {"subject": {"reference": "urn:uuid:p"}}
PATIENT = {
    "resourceType": "Patient",
    "name": [{"family": "Quillfeather"}],
    "birthDate": "1951-03-17",
    "identifier": [
        {"type": {"coding": [{"code": "SS"}]}, "value": "999-11-2222"},
        {"type": {"coding": [{"code": "MR"}]}, "value": "007"},
    ],
}


def at(hour, zone="+01:00"):
    return f"{pd.Timestamp('2024-03-01 08:00') + pd.Timedelta(hours=hour):%FT%T}{zone}"


def period(start, end):
    return {"start": at(start), "end": at(end)}


def encounter(**more):
    icu = {"type": [{"text": "Intensive care"}], "period": period(0, 48)}
    return {"resourceType": "Encounter", "id": "e", **SUBJECT, **icu, **more}


def coded(code):
    return {"code": {"coding": [{"system": "http://loinc.org", "code": code}]}}


def amount(value, unit, **more):
    return {"value": value, "system": "http://unitsofmeasure.org", "code": unit, **more}


def observed(code, value=None, unit="", **more):
    result = {} if value is None else {"valueQuantity": amount(value, unit)}
    about = {"resourceType": "Observation", "status": "final", "effectiveDateTime": at(1)}
    return {**about, **SUBJECT, **coded(code), **result, **more}


def given(name, **more):
    drug = {"medicationCodeableConcept": {"text": name}, "effectivePeriod": period(1, 5)}
    return {"resourceType": "MedicationAdministration", **SUBJECT, **drug, **more}


def bundle(*resources, stay=None):
    stay = encounter() if stay is None else stay
    entries = [{"resource": one} for one in (stay, observed("8867-4", 80, "/min"), *resources)]
    entries.append({"fullUrl": "urn:uuid:p", "resource": PATIENT})
    return Upload("ward.json", json.dumps({"resourceType": "Bundle", "entry": entries}).encode())


def scored(*resources, **options):
    return icu_models.score(bundle(*resources, **options), details=True).iloc[0]


def charted(name, *resources):
    frame = read(bundle(*resources)).observations.get(name, pd.DataFrame({"value": []}))
    return frame["value"].tolist()


def done(name, **more):
    when = more or {"performedPeriod": period(0, 9)}
    return {"resourceType": "Procedure", **SUBJECT, "code": {"text": name}, **when}


def to(reference):
    return {"reference": reference}


def bundled(*resources, name="ward.json"):
    """Just these, with no fullUrl."""
    entries = [{"resource": one} for one in resources]
    return Upload(name, json.dumps({"resourceType": "Bundle", "entry": entries}).encode())
