import io
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from icu_models.clinical.boluses import boluses, fluids
from icu_models.clinical.chart import Chart
from icu_models.clinical.first_day import first_day
from icu_models.clinical.infection import infection_at
from icu_models.clinical.series import Points
from icu_models.errors import Refusal
from icu_models.readers import limits
from icu_models.readers.assemble import ORDER
from icu_models.readers.files import Upload, members
from icu_models.readers.read import read
from icu_models.readers.sources import batches, mimic_iii, mimic_iv, scan
from icu_models.readers.sources.combine import concatenate

ADMITTED = pd.Timestamp("2150-03-01 08:00")


def at(hours):
    return ADMITTED + pd.Timedelta(hours=hours)


def tables(version, **events):
    """One made-up patient, with a stay of three days and a second one a week later."""
    stay = "stay_id" if version is mimic_iv else "icustay_id"
    patient = {"subject_id": 1, "hadm_id": 2}
    born = {"anchor_age": 60, "anchor_year": 2148, "dob": "1850-01-01"}
    given = {
        "icustays": [
            {stay: 30, "first_careunit": "MICU", "intime": at(0), "outtime": at(72)},
            {stay: 31, "first_careunit": "MICU", "intime": at(200), "outtime": at(230)},
        ],
        "admissions": [{"admission_type": "URGENT", "hospital_expire_flag": 0}],
        "patients": [{"gender": "F", **born}],
        "chartevents": [charted(1, 220045, 80)],
    }
    return {
        name: [{stay: 30} | patient | row for row in rows]
        for name, rows in (given | events).items()
    }


def charted(hours, item, number=None, text=None, **more):
    return {"charttime": at(hours), "itemid": item, "valuenum": number, "value": text, **more}


def given(start, end, item, amount=None, rate=None, unit="mcg/kg/min", order="01-Drips", **more):
    return {
        **{"starttime": at(start), "endtime": at(end), "itemid": item, "ordercategoryname": order},
        **{"amount": amount, "amountuom": "ml" if amount else "mg", "rate": rate, "rateuom": unit},
        **more,
    }


@pytest.fixture
def mimic(tmp_path, write_database):
    def read_with(version=mimic_iv, **events):
        return read(write_database(tmp_path, version.DATABASE.schema, tables(version, **events)))

    return read_with


def test_a_stay_has_its_age_outcome_diseases_and_admission_type(mimic, entries):
    records = mimic(
        admissions=[
            {"admission_type": "ELECTIVE", "hospital_expire_flag": 1, "deathtime": at(210)}
        ],
        services=[
            {"transfertime": at(-5), "curr_service": "CSURG"},
            {"transfertime": at(100), "curr_service": "MED"},
        ],
        diagnoses_icd=[
            {"icd_code": "C787", "icd_version": 10},
            {"icd_code": "0389", "icd_version": 9},
            {"icd_code": "V08", "icd_version": 9},
        ],
        chartevents=[charted(205, 220045, 80, stay_id=31), charted(211, 220045, 30, stay_id=31)],
    )
    stays = records.stays
    assert stays["patient_id"].tolist() == ["30", "31"]
    assert stays["admission_type"].tolist() == ["scheduled_surgical", "medical"]
    assert stays[["readmission", "last_hour"]].to_numpy().tolist() == [[0, 72], [1, 10]]
    assert stays.loc[0, ["age", "died", "metastatic_cancer", "aids"]].tolist() == [62, 1, 1, 0]
    assert entries(records, "infection") == [(0, 1)]
    assert entries(records, "heart_rate", stay=1) == [(5, 80)]
    assert records.report.discard_counts == {("heart_rate", "after ICU discharge or death"): 1}


def test_units_are_converted(mimic, entries):
    rows = [charted(1, 223761, 102.2), charted(1, 223835, 50), charted(2, 223835, 4)]
    records = mimic(chartevents=[*rows, charted(0, 226531, 154)])
    assert entries(records, "temperature") == [(1, 39)]
    assert entries(records, "fio2") == [(1, 0.5)]
    assert records.stays["weight"][0] == 69.9


def test_only_the_arterial_one_of_two_gases_is_read(mimic, entries):
    records = mimic(
        labevents=[
            charted(2, 52033, text="ART.", specimen_id=7),
            charted(2, 50821, 180, specimen_id=7),
            charted(2, 52033, text="VEN.", specimen_id=8),
            charted(2, 50821, 40, specimen_id=8),
            charted(2, 50813, 3.1, specimen_id=8),
            charted(3, 50885, text="<0.2"),
            charted(100, 50885, 9),
        ]
    )
    assert entries(records, "pao2") == [(2, 180)]
    assert entries(records, "lactate") == [(2, 3.1)]
    assert entries(records, "bilirubin") == [(3, 0.2)]
    assert records.report.discard_counts == {
        ("pao2", "not labelled as arterial"): 1,
        ("bilirubin", "in no ICU stay"): 1,
    }


def test_two_bags_of_a_drug_add_up_and_a_rewritten_order_never_ran(mimic, read_as):
    bags = [given(1, 4, 221906, rate=0.08), given(3, 6, 221906, rate=0.05)]
    records = mimic(inputevents=[*bags, given(1, 9, 221906, rate=2, statusdescription="Rewritten")])
    assert read_as(records, "norepinephrine") == [(1, 0.08, 3), (3, 0.13, 4), (4, 0.05, 6)]


@pytest.mark.parametrize(("weights", "dose"), [([charted(0, 226512, 50)], 0.14), ([], 1e-6)])
def test_a_dose_per_minute_needs_a_weight(mimic, entries, weights, dose):
    records = mimic(
        chartevents=[charted(1, 220045, 80), *weights],
        inputevents=[given(1, 2, 221906, rate=7, unit="mcg/min")],
    )
    assert entries(records, "norepinephrine") == [(1, dose, 2)]


def test_the_pumps_rounding_does_not_push_a_dose_over_a_cut(mimic):
    bags = [given(1, 2, 221662, rate=5.012), given(1, 2, 221906, rate=0.10008)]
    day = first_day(mimic(inputevents=bags))
    assert day.loc[0, ["dopamine_max", "norepinephrine_max"]].tolist() == [5, 0.1]


def test_only_rapid_intravenous_salt_or_colloid_is_a_bolus(mimic):
    records = mimic(
        inputevents=[
            given(1, 1.02, 225158, 500, order="03-IV Fluid Bolus"),
            given(2, 2.5, 220864, 250, order="04-Fluids (Colloids)"),
            given(3, 3.5, 226364, 5000, order="16-Pre Admission/Non-ICU"),
            given(4, 4.02, 225797, 300, order="14-Oral/Gastric Intake"),
            given(5, 7.5, 225828, 250, order="02-Fluids (Crystalloids)"),
        ]
    )
    rapid, every = boluses(Chart(records)), fluids(Chart(records))
    assert (rapid.hours.tolist(), rapid.value.tolist()) == ([1, 2], [500, 250])
    assert every.hours.tolist() == [1, 2, 3.5, 6, 7, 7.5]
    assert every.value.tolist() == [500, 250, 5000, 100, 100, 50]


def test_the_gcs_under_propofol_is_passed_over(mimic):
    def coma_scale(hours, *parts):
        return [charted(hours, *pair) for pair in zip((220739, 223900, 223901), parts, strict=True)]

    records = mimic(
        chartevents=[*coma_scale(1, 4, 4, 6), *coma_scale(3, 1, 1, 1), *coma_scale(8.5, 2, 1, 4)],
        inputevents=[given(2, 8, 222168, rate=40)],
    )
    assert first_day(records)["gcs"][0] == 14


def test_ventilation_runs_from_a_setting_or_mask_until_another_device(mimic, read_as):
    records = mimic(
        chartevents=[
            charted(1, 220339, 5),
            charted(3, 226732, text="Endotracheal tube"),
            charted(4, 226732, text="High flow nasal cannula"),
            charted(20, 226732, text="Bipap mask "),
        ],
        procedureevents=[{"itemid": 225794, "starttime": at(24), "endtime": at(40)}],
    )
    assert read_as(records, "ventilated") == [(1, 1, 4), (20, 1, 40)]


def test_irrigation_and_theatre_urine_are_not_urine(mimic, entries):
    volumes = [(1, 226627, 900), (2, 226559, 60), (3, 227488, 3000), (3, 227489, 3100)]
    volumes.append((4, 227489, 3000))
    records = mimic(outputevents=[charted(hours, item, text=ml) for hours, item, ml in volumes])
    assert entries(records, "urine_output") == [(2, 60), (3, 100)]


def test_carevue_rates_hold_until_the_next_entry_and_errors_are_left_out(mimic, read_as):
    rate = {"itemid": 30120, "rateuom": "mcgkgmin"}
    fluid = {"amountuom": "ml", "originalroute": "Intravenous Push"}
    records = mimic(
        mimic_iii,
        chartevents=[charted(1, 211, 80), charted(2, 211, 200, error=1)],
        inputevents_cv=[
            {"charttime": at(1), "rate": 0.2, **rate},
            {"charttime": at(2), "stopped": "D/C'd", **rate},
            {"charttime": at(3), "itemid": 30018, "amount": 500, **fluid},
            {"charttime": at(4), "itemid": 30101, "amount": 1500, **fluid},
        ],
    )
    assert records.stays.loc[0, ["source", "age"]].tolist() == ["mimic-iii", 90]
    assert read_as(records, "heart_rate") == [(1, 80)]
    assert read_as(records, "norepinephrine") == [(1, 0.2, 2)]
    assert boluses(Chart(records)).value.tolist() == [500]


def test_a_result_below_the_limit_is_in_the_comments(mimic, entries):
    remarks = {51006: "<3*.", 50885: "<0.2.", 51237: "UNABLE TO REPORT. 2 tubes"}
    records = mimic(labevents=[charted(3, item, comments=text) for item, text in remarks.items()])
    found = [entries(records, name) for name in ("bun", "bilirubin", "inr")]
    assert found == [[(3, 3)], [(3, 0.2)], []]


def test_lorazepam_sedates_and_a_mode_charted_off_ventilates_nobody(mimic, read_as):
    records = mimic(
        chartevents=[charted(1, 227583, text="Off"), charted(30, 227583, text="On")],
        inputevents=[given(2, 8, 221385, rate=2, unit="mg/hour")],
    )
    assert read_as(records, "sedated") == [(2, 1, 9)]
    assert read_as(records, "ventilated") == [(30, 1, 36)]


def test_vasopressin_is_charted_by_the_hour(mimic, read_as):
    records = mimic(inputevents=[given(1, 5, 222315, rate=2.39999, unit="units/hour")])
    assert read_as(records, "vasopressin") == [(1, 0.04, 5)]


def test_further_kinds_of_support(mimic, read_as):
    records = mimic(
        chartevents=[
            charted(1, 226732, text="High flow nasal cannula"),
            charted(3, 226732, text="High flow neb"),
            charted(10, 229270, 4.2),
            charted(10, 229268, text="VV"),
            charted(20, 229268, text="VA"),
            charted(40, 224322, 80),
        ],
        inputevents=[given(2, 8, 225150, rate=0.5)],
        prescriptions=[{"starttime": at(30), "stoptime": at(50), "drug": "QUEtiapine Fumarate"}],
    )
    assert read_as(records, "high_flow_oxygen") == [(1, 1, 3)]
    assert read_as(records, "ecmo") == [(10, 1, 16)]
    assert read_as(records, "mechanical_circulatory_support") == [(20, 1, 26), (40, 1, 46)]
    assert read_as(records, "delirium_drug") == [(2, 1, 8), (30, 1, 50)]


@pytest.mark.parametrize(
    ("code", "drug", "route", "specimen", "cultured", "infected"),
    [
        ("0389", "CefePIME", "IV", "BLOOD CULTURE", 20, [False, True]),
        ("0389", "CefePIME", "IV", "BLOOD CULTURE", -40, [True, True]),
        ("4019", "CefazoLIN", "IV", "BLOOD CULTURE", 20, [False, False]),
        ("0389", "CefePIME", "IV", "MRSA SCREEN", 20, [True, True]),
        ("0389", "Erythromycin", "BOTH EYES", "BLOOD CULTURE", 20, [True, True]),
    ],
)
def test_the_code_says_whether_there_is_infection_and_the_first_pair_from_when(
    mimic, code, drug, route, specimen, cultured, infected
):
    records = mimic(
        diagnoses_icd=[{"icd_code": code, "icd_version": 9}],
        prescriptions=[{"starttime": at(22), "drug": drug, "route": route}],
        microbiologyevents=[{"charttime": at(cultured), "spec_type_desc": specimen}],
    )
    hours = Points(np.zeros(2, int), np.array([19.0, 20]))
    assert infection_at(Chart(records), hours).present.tolist() == infected


@pytest.mark.parametrize(("ending", "upper"), [(".csv.gz", True), (".parquet", False)])
def test_the_form_of_the_files_does_not_matter(tmp_path, write_database, entries, ending, upper):
    rows = tables(mimic_iii, outputevents=[charted(2, 40055, text=70)])
    folder = write_database(tmp_path / "it's [1]", mimic_iii.DATABASE.schema, rows, ending, upper)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in folder.iterdir():
            archive.write(path, f"demo/{path.name}")
    for records in (read(folder), read(Upload("demo.zip", packed.getvalue()))):
        assert entries(records, "heart_rate") == [(1, 80)]
        assert entries(records, "urine_output") == [(2, 70)]


@pytest.mark.parametrize("limit", [10**9, 2000])
def test_a_zip_beside_its_unpacked_folder_is_passed_over(
    tmp_path, write_database, monkeypatch, limit
):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", limit)
    folder = write_database(tmp_path / "mimic", mimic_iv.DATABASE.schema, tables(mimic_iv))
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        for path in folder.iterdir():
            archive.write(path, f"mimic/{path.name}")
        if limit == 2000:
            archive.writestr("mimic/never unpacked.csv", "x" * limit)
    assert read(tmp_path).stays["patient_id"].tolist() == ["30", "31"]
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(Refusal, match="Unpack it"):
        read(tmp_path / "download.zip")


def test_two_databases_with_tables_of_one_name_are_kept_apart(tmp_path, write_database):
    for version, rate in ((mimic_iii, 70), (mimic_iv, 110)):
        rows = tables(version, chartevents=[charted(1, 220045, rate)])
        write_database(tmp_path / version.DATABASE.label, version.DATABASE.schema, rows)
    records = read(tmp_path)
    assert records.stays["person"].nunique() == 2
    assert batches(members([tmp_path])) is None
    assert records.observations["heart_rate"][ORDER].to_numpy().tolist() == [
        [0, 1, 70],
        [2, 1, 110],
    ]


def test_a_missing_or_damaged_table_is_refused_without_quoting_a_row(tmp_path, write_database):
    rows = tables(
        mimic_iv, chartevents=[charted(n / 100, 220045, n % 97 + 40) for n in range(5000)]
    )
    folder = write_database(tmp_path, mimic_iv.DATABASE.schema, rows, ".csv.gz")
    chart = folder / "chartevents.csv.gz"
    chart.write_bytes(chart.read_bytes()[:-3000])
    with pytest.raises(Refusal, match="damaged or incomplete") as refusal:
        read(folder)
    assert "2150" not in str(refusal.value)
    chart.unlink()
    with pytest.raises(Refusal, match="lacks the table chartevents"):
        read(folder)


def test_a_query_too_large_for_memory_is_refused_and_not_spilled(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (
        pytest.raises(Refusal, match="too little memory"),
        scan.connected("it", {}, {}) as database,
    ):
        database.execute("SET memory_limit = '10MB'")
        database.execute("CREATE TABLE large AS SELECT random() FROM range(5000000)")
    assert not list(tmp_path.iterdir())


def test_the_demo_reads_the_same_in_any_batches_and_every_value_is_counted(shared, monkeypatch):
    folder = shared / "data" / "mimic-iv-demo"
    whole = read(folder)
    small = replace(mimic_iv.DATABASE, stays_per_batch=50, batches_per_pass=2)
    monkeypatch.setattr(mimic_iv, "DATABASE", small)
    parts = list(batches(members([folder])))
    assert [len(part.stays) for part in parts] == [50, 50, 40]
    joined = concatenate(parts)
    pd.testing.assert_frame_equal(joined.stays, whole.stays)
    for name, frame in whole.observations.items():
        pd.testing.assert_frame_equal(joined.observations[name], frame)
    counts = whole.report.discard_counts
    assert joined.report.discard_counts == counts

    items = pd.read_csv(folder / "icu" / "chartevents.csv.gz", usecols=["itemid"])["itemid"]
    left_out = sum(count for (name, _), count in counts.items() if name == "heart_rate")
    assert len(whole.observations["heart_rate"]) + left_out == (items == 220045).sum()
