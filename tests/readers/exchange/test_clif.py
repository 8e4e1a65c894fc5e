"""Made-up CLIF tables."""

import io

import pandas as pd
import pytest

import icu_models
from icu_models.cli.main import main
from icu_models.clinical.horizon import bears_on_first_day
from icu_models.errors import Refusal
from icu_models.readers.exchange import translation
from icu_models.readers.files import Upload
from icu_models.readers.read import read

ADT = """in_dttm,out_dttm,location_category
    2024-03-01 02:00Z,2024-03-01 06:00Z,ed
    2024-03-01 06:00Z,2024-03-01 08:00Z,procedural
    2024-03-01 08:00Z,2024-03-01 20:00Z,icu
    2024-03-01 20:00Z,2024-03-01 23:00Z,procedural
    2024-03-01 23:00Z,2024-03-03 08:00Z,icu
    2024-03-03 08:00Z,2024-03-06 08:00Z,ward
    2024-03-06 08:00Z,2024-03-07 08:00Z,icu"""
TABLES = {
    "adt": ADT,
    "hospitalization": "patient_id,age_at_admission,discharge_category\nP,70,Expired",
    "vitals": """recorded_dttm,vital_category,vital_value
        2024-03-01 03:00Z,heart_rate,170
        2024-03-01 09:00Z,heart_rate,125
        2024-03-06 09:00Z,heart_rate,35""",
}


def files(**tables):
    def upload(name, text):
        header, *rows = (line.strip() for line in text.splitlines())
        lines = [f"hospitalization_id,{header}", *(f"07,{row}" for row in rows)]
        return Upload(f"clif_{name}.csv", "\n".join(lines).encode())

    return [upload(name, text) for name, text in (TABLES | tables).items() if text]


def test_hour_zero_is_icu_admission_and_theatre_does_not_end_the_stay():
    table = icu_models.score(files(), details=True)
    assert table["stay_id"].tolist() == ["07", "07-2"]
    assert table["discharged_at"][0] == pd.Timestamp("2024-03-03 08:00")
    assert table["saps2_heart_rate_value"].tolist() == [125, 35]
    assert (table["readmission"].tolist(), table["died"].tolist()) == ([0, 1], [1, 1])


def test_only_blood_counts_and_a_bound_keeps_its_side():
    labs = """lab_collect_dttm,lab_category,lab_value,lab_value_numeric,lab_specimen_category
        2024-03-01 09:00Z,platelet_count,<20,,plasma_blood
        2024-03-01 09:00Z,wbc,8.125,8.125,blood/plasma/serum
        2024-03-01 10:00Z,wbc,400,400,csf
        2024-03-01 10:00Z,ph_venous,7.0,7.0,plasma_blood"""
    row = icu_models.score(files(labs=labs), details=True).iloc[0]
    assert (row["sofa_coagulation_points"], row["saps2_wbc_value"]) == (4, 8.125)
    assert "ph" in row["missing"].split("; ")


def test_stopping_one_sedative_does_not_stop_another_and_a_stop_ends_a_dose():
    drugs = """admin_dttm,med_category,med_dose,med_dose_unit,mar_action_category
        2024-03-01 09:00Z,propofol,30,mcg/kg/min,start
        2024-03-01 09:00Z,midazolam,3,mg/hr,start
        2024-03-01 10:00Z,propofol,30,mcg/kg/min,stop
        2024-03-01 18:00Z,midazolam,,,stop
        2024-03-01 09:00Z,norepinephrine,0.2,mcg/kg/min,start
        2024-03-01 10:00Z,norepinephrine,,,verify
        2024-03-01 12:00Z,norepinephrine,0.2,mcg/kg/min,stop"""
    gcs = """recorded_dttm,assessment_category,numerical_value
        2024-03-01 14:00Z,gcs_total,3
        2024-03-01 22:00Z,gcs_total,13"""
    given = files(medication_admin_continuous=drugs, patient_assessments=gcs)
    assert icu_models.score(given, details=True)["saps2_gcs_value"][0] == 13
    doses = icu_models.trajectory(given)["norepinephrine_equivalent"]
    assert doses[:6].tolist() == [0, 0.2, 0.2, 0.2, 0, 0]


def test_a_flow_ends_the_ventilators_oxygen():
    breathing = """recorded_dttm,device_category,fio2_set,lpm_set
        2024-03-01 07:00Z,IMV,1.0,
        2024-03-01 12:00Z,Nasal Cannula,,2"""
    gases = """lab_collect_dttm,lab_category,lab_value_numeric
        2024-03-01 09:00Z,po2_arterial,180
        2024-03-01 13:00Z,po2_arterial,80"""
    row = icu_models.score(files(respiratory_support=breathing, labs=gases), details=True).iloc[0]
    assert (row["sofa_respiratory_value"], row["sofa_respiratory_points"]) == (180, 3)


def test_a_table_of_ones_own_joins_by_stay():
    own = Upload("types.csv", b"stay_id,admission_type\n07,scheduled_surgical")
    assert read([*files(), own]).stays["admission_type"][0] == "scheduled_surgical"


@pytest.mark.parametrize(
    ("tables", "cause"),
    [
        ({"adt": ""}, "clif_adt is lacking"),
        ({"adt": ADT.replace("icu", "ward")}, "no row whose location_category is icu"),
        ({"vitals": "recorded_dttm,vital_value\n2024-03-01 09:00Z,1"}, "column vital_category"),
    ],
)
def test_what_is_lacking_is_named(tables, cause):
    with pytest.raises(Refusal, match=cause):
        read(files(**tables))


DRUG = "admin_dttm,med_category,med_dose,med_dose_unit,mar_action_category"


def cardiovascular(given):
    return icu_models.score(given, details=True)["sofa_cardiovascular_points"][0]


@pytest.mark.parametrize("ids", ["int64", "float64", "str"])
@pytest.mark.parametrize("zone", [None, "UTC", "America/Chicago"])
def test_parquet_is_read_whatever_its_types(ids, zone):
    def parquet(file):
        table = pd.read_csv(io.BytesIO(file.data))
        key = table["hospitalization_id"] + 20_000_000
        table["hospitalization_id"] = key if "adt" in file.name else key.astype(ids)
        for column in table.filter(like="_dttm"):
            table[column] = pd.to_datetime(table[column], utc=True).dt.tz_convert(zone)
        numbers = dict.fromkeys(table.filter(regex="_value$|_dose$"), "float32")
        return Upload(file.name.replace("csv", "parquet"), table.astype(numbers).to_parquet())

    drugs = f"{DRUG}\n2024-03-01 09:00Z,Norepinephrine,0.1,mcg/kg/min,Start"
    given = files(medication_admin_continuous=drugs, crrt_therapy="recorded_dttm")
    table = icu_models.score(list(map(parquet, given)), details=True)
    assert table["stay_id"].tolist() == ["20000007", "20000007-2"]
    assert (table["saps2_heart_rate_value"][0], table["sofa_cardiovascular_points"][0]) == (125, 3)
    assert table["died"].tolist() == [1, 1]


def test_an_id_that_was_saved_as_a_float_is_the_same_id():
    given = [
        Upload(file.name, file.data.replace(b"\n07,", b"\n7," if "adt" in file.name else b"\n7.0,"))
        for file in files()
    ]
    assert icu_models.score(given, details=True)["saps2_heart_rate_value"].tolist() == [125, 35]


def test_tables_with_nothing_to_read_change_nothing():
    row = "\n2024-03-01 09:00Z,"
    idle = {
        "labs": f"lab_collect_dttm,lab_category,lab_value_numeric{row}crp,9",
        "medication_admin_continuous": f"{DRUG}{row}heparin,,,verify",
        "medication_admin_intermittent": DRUG,
        "respiratory_support": f"recorded_dttm,device_category{row}Other",
        "ecmo_mcs": f"recorded_dttm,device_category{row}",
        "output": f"recorded_dttm,output_group,output_volume{row}gi,50",
        "input": "recorded_dttm,input_category,input_volume",
        "patient": "patient_id,sex_category",
    }
    assert icu_models.score(files(**idle))["saps2"].equals(icu_models.score(files())["saps2"])


def test_an_icu_row_with_no_end_lasts_until_the_next_row():
    stays = read(files(adt=ADT.replace("23:00Z,2024-03-03 08:00Z", "23:00Z,"))).stays
    assert stays["discharged_at"].dt.day.tolist() == [3, 7]


@pytest.mark.parametrize(
    ("columns", "row", "points"),
    [
        ("", "norepinephrine,,,start", 3),
        (",med_route_category", "epinephrine,5,mg/hr,start,inhaled", 0),
        (",mar_action_group", "epinephrine,0.2,mcg/kg/min,other,not_administered", 0),
    ],
)
def test_a_drug_is_neither_lost_nor_invented(columns, row, points):
    drugs = f"{DRUG}{columns}\n2024-03-01 09:00Z,{row}"
    assert cardiovascular(files(medication_admin_continuous=drugs)) == points


def test_a_weight_from_the_ward_converts_a_dose():
    vitals = f"{TABLES['vitals']}\n2024-02-25 09:00Z,weight_kg,80"
    drugs = f"{DRUG}\n2024-03-01 09:00Z,norepinephrine,16,mcg/min,start"
    assert cardiovascular(files(vitals=vitals, medication_admin_continuous=drugs)) == 4


def test_one_score_alone_needs_no_later_readings_and_is_the_same():
    def vitals(*readings):
        rows = (f"2024-03-{at}Z,{name},{value}" for at, name, value in readings)
        return "\n".join(["recorded_dttm,vital_category,vital_value", *rows])

    early = [("01 09:01", "map", 80), ("01 09:02", "map", 40), ("01 09:04", "map", 82)]
    late = [("02 20:00", "map", 90), ("03 06:00", "map", 30), ("03 07:00", "weight_kg", 100)]
    feed = [(f"03 05:{minute:02}", "map", 75) for minute in range(30)]
    urine = "\n".join(
        ["recorded_dttm,output_group,output_volume"]
        + [f"2024-03-01 {hour}:00Z,urine,40" for hour in range(10, 19)]
    )
    # Only a feed, two days on, shows that the 40 was a monitor's and counts in a median.
    for readings, points, count in ((early + late, 1, 4), (early + late + feed, 0, 35)):
        given = files(vitals=vitals(*readings), output=urine)
        whole = icu_models.score(given, details=True)
        alone = icu_models.score(given, details=True, only="sofa2")
        pd.testing.assert_frame_equal(alone.filter(like="sofa2"), whole.filter(like="sofa2"))
        assert alone["sofa2_cardiovascular_points"][0] == points
        assert alone["sofa2_renal_points"][0] == 1  # by the weight of the third day
        assert "Provisional" not in alone["notes"][0]
        found = read(given, needed=bears_on_first_day).observations["mean_arterial_pressure"]
        assert len(found) == count


def test_stopping_one_inotrope_does_not_stop_another():
    drugs = f"""{DRUG}
        2024-03-01 09:00Z,milrinone,0.2,mcg/kg/min,start
        2024-03-01 09:00Z,isoproterenol,0.1,mcg/kg/min,start
        2024-03-01 10:00Z,isoproterenol,0,mcg/kg/min,stop
        2024-03-01 12:00Z,norepinephrine,0.1,mcg/kg/min,start"""
    table = icu_models.score(files(medication_admin_continuous=drugs), details=True)
    assert table["sofa2_cardiovascular_points"][0] == 3


def test_a_batch_that_lacks_a_column_keeps_its_values_under_their_headers(tmp_path, monkeypatch):
    monkeypatch.setattr(translation, "ENTRIES_PER_BATCH", 1)
    for file in files(vitals=f"{TABLES['vitals']}\n2024-03-01 09:00Z,weight_kg,80"):
        other = b"\n".join(line for line in file.data.splitlines()[1:] if b"weight" not in line)
        (tmp_path / file.name).write_bytes(file.data + b"\n" + other.replace(b"07,", b"08,"))
    out = tmp_path.with_suffix(".csv")
    assert main(["score", str(tmp_path), "--details", "--out", str(out)]) == 0
    table = pd.read_csv(out)
    assert table["weight"].fillna(0).tolist() == [80, 80, 0, 0]
    assert table["age"].tolist() == [70] * 4


def test_a_column_that_the_first_batch_lacks_is_kept_for_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(translation, "ENTRIES_PER_BATCH", 1)
    for file in files():
        other = b"\n".join(file.data.splitlines()[1:]).replace(b"07,", b"08,").replace(b"P,", b"Q,")
        (tmp_path / file.name).write_bytes(file.data.replace(b"Expired", b"") + b"\n" + other)
    (tmp_path / "clif_patient.csv").write_text(
        "patient_id,sex_category,death_dttm\nP,,\nQ,Female,2024-03-07 08:00Z"
    )
    out = tmp_path.with_suffix(".csv")
    assert main(["score", str(tmp_path), "--details", "--out", str(out)]) == 0
    table = pd.read_csv(out, dtype=str).fillna("")
    assert table["died"].tolist() == ["", "", "1", "1"]
    assert table["sex"].tolist() == ["", "", "female", "female"]
    assert table["died_at"].str[:10].tolist() == ["", "", "2024-03-07", "2024-03-07"]
