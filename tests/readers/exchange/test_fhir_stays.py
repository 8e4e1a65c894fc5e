"""Whose an entry is, when the stay began and how it ended, as different systems write them."""

import gzip
import io
import json
import zipfile

import pytest

import icu_models
from icu_models.errors import Refusal
from icu_models.readers.files import Upload
from icu_models.readers.question import Question
from icu_models.readers.read import read
from tests.readers.exchange.made_up import (
    PATIENT,
    at,
    bundle,
    bundled,
    encounter,
    given,
    observed,
    period,
    to,
)

SYSTEM = "https://hospital.test/mrn"
REFERENCES = {
    "relative": lambda n: to(f"Patient/p{n}"),
    "absolute": lambda n: to(f"https://hospital.test/fhir/Patient/p{n}/_history/3"),
    "uuid": lambda n: to(f"urn:uuid:p{n}"),
    "conditional": lambda n: to(f"Patient?identifier={SYSTEM}|M{n}"),
    "escaped": lambda n: to(f"Patient?identifier={SYSTEM}%7CM{n}"),
    "logical": lambda n: {"identifier": {"system": SYSTEM, "value": f"M{n}"}},
}


def person(n, refer=REFERENCES["relative"]):
    """A patient who is 70 + n years old, with a pulse of 120 + n."""
    number = [{"system": SYSTEM, "value": f"M{n}"}]
    return [
        PATIENT | {"id": f"p{n}", "identifier": number, "birthDate": f"{1954 - n}-01-09"},
        encounter(id=f"e{n}", subject=refer(n)),
        observed("8867-4", 120 + n, "/min", subject=refer(n)),
    ]


def pulses(files):
    rates = read(files).observations["heart_rate"].sort_values("stay")
    assert rates["stay"].is_unique
    return rates["value"].tolist()


@pytest.mark.parametrize("kind", REFERENCES)
def test_any_kind_of_reference_keeps_patients_apart(kind):
    resources = [*person(1, REFERENCES[kind]), *person(2, REFERENCES[kind])]
    table = icu_models.score(bundled(*resources), details=True)
    found = table[["patient_id", "saps2_age_value", "saps2_heart_rate_value"]].to_numpy().tolist()
    assert found == [["M1", 71, 121], ["M2", 72, 122]]
    assert sorted(pulses(bundled(*resources[1:3], *resources[4:]))) == [121, 122]


@pytest.mark.parametrize("subject", [None, {"display": "Ada Quillfeather"}])
def test_an_entry_may_name_only_its_encounter(subject):
    stays = [encounter(id=f"e{n}", subject=subject) for n in (1, 2)]
    rates = [
        observed("8867-4", 120 + n, "/min", subject=subject, encounter=to(f"Encounter/e{n}"))
        for n in (1, 2)
    ]
    nobodys = observed("8867-4", 190, "/min", subject=subject)
    assert pulses(bundled(*stays, *rates, nobodys)) == [121, 122]
    assert pulses(bundled(*person(1)[:2], rates[0])) == [121]


def test_files_are_read_however_they_are_packed():
    def lines(resources):
        return "\n".join(map(json.dumps, resources)).encode()

    manifest = Upload("manifest.json", b'{"output": [{"type": "Patient", "url": "a.ndjson"}]}')
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("export/manifest.json", manifest.data)
        packed.writestr("export/log.ndjson", b'{"eventId": "kickoff"}')
        packed.writestr("export/a.ndjson", lines(person(1) + person(2)))
    apart = [bundled(*person(n), name=f"{n}.json") for n in (1, 2)]
    notice = {"resourceType": "OperationOutcome", "issue": []}
    unmeasured = observed("8867-4", dataAbsentReason={"text": "Not performed"})
    for files in (
        apart,
        [*apart, bundled(unmeasured, name="3.json")],
        bundled(notice, *(json.loads(file.data) for file in apart)),
        [manifest, Upload("a.ndjson.gz", gzip.compress(lines(person(1) + person(2))))],
        Upload("a.jsonl", lines(person(1) + person(2))),
        Upload("export.zip", archive.getvalue()),
    ):
        assert pulses(files) == [121, 122]


def test_one_id_for_two_drugs_is_refused():
    drugs = [
        {"resourceType": "Medication", "id": "1", "code": {"text": name}}
        for name in ("Heparin", "Norepinephrine")
    ]
    with pytest.raises(Refusal, match="two different"):
        read([bundled(*person(n), drugs[n], name=f"{n}.json") for n in (0, 1)])


def test_drugs_that_the_files_do_not_name_are_asked_for():
    drug = given("", medicationCodeableConcept=None, medicationReference=to("Medication/9"))
    with pytest.raises(Refusal, match="Export those too"):
        read(bundle(drug))


def lay(name, start, end=None):
    when = {"start": at(start)} if end is None else period(start, end)
    return {"location": {"display": name}, "period": when}


def hospital(**more):
    return encounter(**{"id": "h", "type": [], "period": period(-30, 200), **more})


def went(code):
    return {"hospitalization": {"dischargeDisposition": {"text": code}}}


def stays_of(stay, *others):
    """The day and hour of each admission and discharge."""
    stays = read(bundle(*others, stay=stay)).stays.reindex(columns=["admitted_at", "discharged_at"])
    return [tuple(f"{t:%d %H}" if t == t else "" for t in row) for row in stays.itertuples(False)]


PART = {"partOf": to("Encounter/h")}
ICU_SERVICE = {"serviceType": {"text": "Critical care"}}


@pytest.mark.parametrize(
    "encounters",
    [
        [hospital(location=[lay("MICU", 0), lay("Ward 7", 48)])],
        [hospital(location=[lay("MICU", 0)], period=period(-30, 48))],
        [hospital(location=[lay("MICU", 0, 48)], **ICU_SERVICE)],
        [hospital(location=[lay("Post-operative ICU", 0, 48), lay("Post-ICU ward", 48, 90)])],
        [hospital(), encounter(type=[], serviceType={"text": "Intensivmedizin"}, **PART)],
        [hospital(), encounter(**PART), encounter(id="bed", partOf=to("Encounter/e"))],
        [hospital(location=[lay("MICU", 0, 48)]), encounter()],
        [
            hospital(),
            encounter(period=period(0, 9), **PART),
            encounter(id="f", period=period(9, 48), **PART),
        ],
        [encounter(), encounter(id="ed", period=period(-9, -3), **{"class": {"code": "EMER"}})],
        [encounter(), hospital(identifier=[{"system": "https://icu.test/visit", "value": "1"}])],
        [
            encounter(meta={"lastUpdated": "2024-04-01"}),
            encounter(meta={"lastUpdated": "2024-03-01"}, period={"start": at(0)}),
        ],
    ],
)
def test_one_stay_of_two_days_is_found(encounters):
    assert stays_of(*encounters) == [("01 08", "03 08")]


def test_a_stay_may_still_be_open():
    file = bundle(stay=encounter(status="in-progress", period={"start": at(0)}))
    assert pulses(file) == [80]
    assert "died" not in read(file).stays


def test_one_patients_icu_encounter_does_not_hide_anothers_icu_location():
    patient, _, pulse = person(2)
    other = hospital(id="h2", subject=pulse["subject"], location=[lay("MICU", 0, 48)])
    assert pulses(bundle(hospital(), patient, other, pulse, stay=encounter(**PART))) == [80, 122]


def test_the_outcome_is_that_of_the_hospital_stay_around_an_icu_encounter():
    file = bundle(hospital(**went("Expired")), stay=encounter(**went("other-hcf")))
    assert read(file).stays["died"].tolist() == [1]


@pytest.mark.parametrize(
    ("words", "died"), [("Funeral home", 1), ("Expired at home", 1), ("Home or self care", 0)]
)
def test_a_home_is_not_always_survival(words, died):
    assert read(bundle(stay=encounter(**went(words)))).stays["died"].tolist() == [died]


@pytest.mark.parametrize(
    "facts",
    [
        {"identifier": [{"system": "urn:oid:1.2.208.176.1.2", "value": "1703511234"}]},
        {"identifier": [{"type": {"text": "MR"}, "value": "19510317-1234"}]},
        {"birthDate": "1851-03-17"},
        {"birthDate": "2051-03-17"},
        {"birthDate": "1951-03-17x"},
        {"birthDate": "03/17/51"},
    ],
)
def test_no_birth_date_escapes_in_a_number_or_a_complaint(facts):
    patient, *others = person(1)
    try:
        records = read(bundled(patient | {"birthDate": "1951-03-17"} | facts, *others))
        text = f"{records.stays.to_csv()} {records.report.lines()} {records.report}"
    except Refusal as refusal:
        text = str(refusal)
    assert not [part for part in ("170351", "510317", "51-03", "17/51") if part in text]


def test_a_question_or_an_id_names_no_patient():
    search = to("Patient?name=Quillfeather&birthdate=1951-03-17")
    pulse = observed("8867-4", 80, "/min", subject=search, specimen={"display": "Quillfeather"})
    potassium = pulse | observed("2823-3", 4, "mmol/L", subject=search)
    table = read(bundled(encounter(subject=search), pulse, potassium)).stays
    assert "Quillfeather" not in table.to_csv()
    visit = {"class": {"code": "HH"}, "location": [lay("Home of Ada Quillfeather", 300, 301)]}
    with pytest.raises(Question) as asked:
        read(bundle(hospital(id="visit", **visit), stay=hospital()))
    assert "Quillfeather" not in str(asked.value)
