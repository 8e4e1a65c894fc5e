import pandas as pd
import pytest

from icu_models.clinical.first_day import first_day
from icu_models.readers.files import Upload
from icu_models.readers.read import read
from icu_models.readers.sources.eicu import DATABASE

PATIENT = {
    **{"uniquepid": "001-1", "hospitalid": 5, "age": "> 89", "gender": "Male"},
    **{"unitvisitnumber": 1, "unitdischargeoffset": 3000, "admissionweight": 50},
}
HOURLY = pd.DataFrame(
    {"stay_id": 7, "time": pd.to_timedelta([0, 23, 24], unit="h").as_unit("s"), "k": [4, 5, 8.0]}
)
DIAGNOSIS = "admission diagnosis|All Diagnosis|{}|Diagnosis|{}"


@pytest.fixture
def eicu(tmp_path, write_database):
    def read_with(hourly=False, **tables):
        tables = {"patient": [PATIENT]} | tables
        rows = {name: [{"patientunitstayid": 7} | row for row in tables[name]] for name in tables}
        if hourly:
            write_database(tmp_path / "hourly", DATABASE.schema, {"dyn": HOURLY}, ".parquet")
        return read(write_database(tmp_path, DATABASE.schema, rows, ".csv.gz"))

    return read_with


def test_an_hourly_value_is_known_only_when_its_hour_is_over(eicu, entries):
    records = eicu(hourly=True)
    assert entries(records, "potassium") == [(1, 4), (24, 5), (25, 8)]
    assert first_day(records)["potassium_max"][0] == 5


def test_the_full_tables_take_the_place_of_the_hourly_file(eicu, read_as):
    def nursed(minutes, label, value):
        names = ("nursingchartoffset", "nursingchartcelltypevalname", "nursingchartvalue")
        return dict(zip(names, (minutes, label, value), strict=True))

    records = eicu(
        hourly=True,
        lab=[
            {"labresultoffset": -30, "labname": "potassium", "labresult": 3.1},
            {"labresultoffset": 90, "labname": "FiO2", "labresult": 40},
        ],
        vitalperiodic=[{"observationoffset": 30, "heartrate": 101, "systemicsystolic": 88}],
        nursecharting=[
            nursed(30, "Non-Invasive BP Systolic", "120"),
            nursed(60, "Non-Invasive BP Systolic", "118"),
            nursed(60, "GCS Total", "13"),
            nursed(120, "GCS Total", "Unable to score due to medication"),
        ],
    )
    assert read_as(records, "potassium") == [(-0.5, 3.1)]
    assert read_as(records, "fio2") == [(1.5, 0.4)]
    assert read_as(records, "heart_rate") == [(0.5, 101)]
    assert read_as(records, "systolic_bp") == [(0.5, 88), (1, 118)]
    assert read_as(records, "gcs") == [(1, 13)]
    assert records.report.discard_counts["gcs", "not a number"] == 1


def test_apaches_values_are_first_day_values_and_minus_one_is_missing(eicu):
    worst = {"eyes": 3, "motor": 6, "verbal": 4, "urine": 800, "bun": -1, "pao2": 90, "fio2": 60}
    risks = [("IV", 0.5), ("IVa", 0.25)]
    records = eicu(
        apacheapsvar=[worst | {"vent": 1}],
        apachepredvar=[{"lymphoma": 0, "leukemia": 1}],
        apachepatientresult=[
            {"apacheversion": v, "predictedhospitalmortality": r} for v, r in risks
        ],
        physicalexam=[{"physicalexamoffset": 60, "physicalexampath": "Neurologic/GCS/3"}],
    )
    day = first_day(records).iloc[0]
    assert day[["age", "gcs", "urine_per_day", "pao2_fio2_supported"]].tolist() == [
        90,
        13,
        800,
        150,
    ]
    assert day["hematologic_malignancy"] == 1
    assert day[["bun_max", "died", "admission_type"]].isna().all()
    assert records.extras["apache_iva_risk"].tolist() == [0.25]


@pytest.mark.parametrize(
    ("drug", "rate", "dose"),
    [
        ("Norepinephrine (mcg/min)", "7", 0.14),
        ("Norepinephrine (mcg/kg/min)", "0.3", 0.3),
        ("Levophed (mg/hr)", "0.6", 0.2),
        ("Norepinephrine (mcg/hr)", "600", 0.2),
        ("Norepinephrine (mcg/kg/hr)", "12", 0.2),
        ("Norepinephrine (mg/min)", "0.01", 0.2),
        ("NSS with LEVO (ml/hr)", "20", 1e-6),
        ("Norepinephrine (ml/hr)", "20", 1e-6),
        ("Norepinephrine (mcg/kg/min)", "35", 1e-6),
    ],
)
def test_the_unit_of_a_dose_is_read_from_the_drugs_name(eicu, read_as, drug, rate, dose):
    rows = [
        {"infusionoffset": minutes, "drugname": drug, "drugrate": value}
        for minutes, value in ((60, rate), (120, "0"), (180, "ERROR"))
    ]
    records = eicu(infusiondrug=rows)
    assert read_as(records, "norepinephrine") == [(1, dose, 2)]
    assert "epinephrine" not in records.observations


@pytest.mark.parametrize(
    ("kind", "diagnosis", "elective", "expected"),
    [
        ("Non-operative", "Cardiovascular|Sepsis, GI", "", ["medical", "sepsis", 1]),
        ("Non-operative", "Respiratory|Atelectasis", "", ["medical", "respiratory", 0]),
        (
            "Operative",
            "Cardiovascular|Mitral valve repair",
            "Yes",
            ["scheduled_surgical", "heart valve surgery", 0],
        ),
        (
            "Operative",
            "Gastrointestinal|GI obstruction, surgery for",
            "No",
            ["unscheduled_surgical", "GI perforation/obstruction", 0],
        ),
    ],
)
def test_the_admission_diagnosis_sets_type_category_and_infection(
    eicu, kind, diagnosis, elective, expected
):
    paths = [DIAGNOSIS.format(kind, diagnosis), f"admission diagnosis|Elective|{elective}"]
    records = eicu(admissiondx=[{"admitdxpath": path} for path in paths])
    stay = records.stays.loc[0, ["admission_type", "apache_diagnosis"]].tolist()
    assert [*stay, records.observations["infection"]["value"].max()] == expected


def test_infection_starts_when_it_is_noted_and_stays(eicu, read_as):
    notes = [(600, "pulmonary|pulmonary infections|pneumonia"), (900, "renal|hyperkalemia")]
    records = eicu(diagnosis=[{"diagnosisoffset": m, "diagnosisstring": text} for m, text in notes])
    assert read_as(records, "infection") == [(10, 1, float("inf"))]


def test_counts_of_voids_are_not_urine_and_only_a_named_bolus_is_one(eicu, entries):
    cells = [
        ("Output (ml)|Urine", 200),
        ("Output (ml)|Urine Count", 2),
        ("Intake (ml)|Crystalloids (ml)|NS ", 900),
        ("Intake (ml)|Crystalloids (ml)|NS Bolus", 500),
        ("Intake (ml)|Generic Intake (ml)|Feeding Tube Flush/Water Bolus Amt (mL)", 300),
    ]
    rows = [
        {"intakeoutputoffset": 480, "cellpath": f"flowsheet|I&O|{cell}", "cellvaluenumeric": ml}
        for cell, ml in cells
    ]
    records = eicu(intakeoutput=rows)
    found = [entries(records, name) for name in ("urine_output", "fluid_input", "fluid_bolus")]
    assert found == [[(8, 200)], [(8, 900)], [(8, 500)]]


@pytest.mark.parametrize(
    ("name", "drugs"),
    [
        ("EPI (mcg/min)", ["epinephrine"]),
        ("Epinepherine (mcg/min)", ["epinephrine"]),
        ("neosynsprine (mcg/kg/hr)", ["phenylephrine"]),
        ("Epidural (ml/hr)", []),
        ("levothyroxine (mcg/kg/hr)", []),
        ("Angiomax (mg/kg/hr)", []),
    ],
)
def test_a_drug_is_known_by_its_hospitals_name_for_it(eicu, name, drugs):
    records = eicu(infusiondrug=[{"infusionoffset": 60, "drugname": name, "drugrate": 5}])
    assert [drug for drug, rows in records.observations.items() if rows["value"].any()] == drugs


def test_a_treatment_note_neither_stops_a_known_dose_nor_makes_it_unknown(eicu, read_as):
    rates = [(60, 0.3), (600, 0)]
    noted = "cardiovascular|shock|vasopressors|norepinephrine > 0.1 micrograms/kg/min"
    records = eicu(
        infusiondrug=[
            {"infusionoffset": minutes, "drugname": "Norepinephrine (mcg/kg/min)", "drugrate": rate}
            for minutes, rate in rates
        ],
        treatment=[{"treatmentoffset": m, "treatmentstring": noted} for m in (120, 1800)],
    )
    assert read_as(records, "norepinephrine") == [(1, 0.3, 10), (30, 1e-6, 34)]
    assert not first_day(records)["dose_unknown"][0]


def test_one_bad_row_of_the_monitor_is_no_worst_value_but_a_nurses_reading_is(eicu):
    rows = [{"observationoffset": 5 * n, "heartrate": 20 if n == 99 else 80} for n in range(299)]
    nursed = {"nursingchartoffset": 61, "nursingchartcelltypevalname": "Heart Rate"}
    records = eicu(vitalperiodic=rows, nursecharting=[nursed | {"nursingchartvalue": "150"}])
    assert first_day(records).loc[0, ["heart_rate_min", "heart_rate_max"]].tolist() == [80, 150]


def test_the_gcs_under_its_other_label_and_the_last_revision_of_a_result(eicu, entries):
    row = {"nursingchartoffset": 60, "nursingchartcelltypevalname": "Value"}
    labels = {"Score (Glasgow Coma Scale)": "9", "Pain Score": "4"}
    result = {"labresultoffset": 60, "labname": "potassium"}
    records = eicu(
        nursecharting=[
            row | {"nursingchartcelltypevallabel": label, "nursingchartvalue": value}
            for label, value in labels.items()
        ],
        lab=[
            result | {"labresultrevisedoffset": 200, "labresult": 4.1},
            result | {"labresultrevisedoffset": 90, "labresult": 7.1},
        ],
    )
    assert [entries(records, name) for name in ("gcs", "potassium")] == [[(1, 9)], [(1, 4.1)]]


def test_urine_by_condom_or_straight_catheter_counts(eicu, read_as):
    rows = [
        {"intakeoutputoffset": 60, "cellpath": f"I&O|Output (ml)|{cell}", "cellvaluenumeric": 100}
        for cell in ("Condom Catheter", "straightcath", "Straight  Cath", "Pigtail catheter")
    ]
    assert read_as(eicu(intakeoutput=rows), "urine_output") == [(1, 300)]


def test_antibiotics_are_orders_that_stood_and_a_culture_counts_once(eicu, entries):
    orders = [(60, "VANCOMYCIN HCL", "No"), (120, "ZOSYN", "Yes"), (180, "NYSTATIN", "No")]
    records = eicu(
        medication=[
            {"drugstartoffset": minutes, "drugname": name, "drugordercancelled": cancelled}
            for minutes, name, cancelled in orders
        ],
        microlab=[{"culturetakenoffset": -1800}] * 2,
    )
    assert entries(records, "antibiotic") == [(1, 1)]
    assert entries(records, "culture") == [(-30, 1)]


def test_a_users_own_patient_table_is_not_taken_for_eicu():
    assert "source" not in read(Upload("patient.csv", b"patient_id,age\n1,50\n")).stays


def test_the_demo_has_its_documented_stays_patients_hospitals_and_deaths(shared):
    stays = read(shared / "data" / "eicu-demo").stays
    assert (len(stays), stays["person"].nunique(), stays["hospital"].nunique()) == (2520, 1841, 186)
    assert stays["died"].isna().sum() == 28
    assert (stays["admission_type"] == "unscheduled_surgical").sum() == 37
    admissions = pd.read_csv(shared / "data" / "eicu-demo" / "patient.csv.gz")
    first = stays.loc[stays["readmission"] == 0, "patient_id"].astype(int)
    kept = admissions[admissions["patientunitstayid"].isin(first)]
    assert kept["patienthealthsystemstayid"].is_unique
