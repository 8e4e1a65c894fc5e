"""Rows that never happened, samples that are not blood, and stays that are listed twice."""

import pytest

from icu_models.readers.question import WordsQuestion
from icu_models.readers.read import read
from tests.readers.tables.made_up import (
    causes,
    charted,
    points,
    read_lines,
    upload,
    values,
    workbook,
)


@pytest.mark.parametrize(
    ("header", "kept", "dropped"),
    [
        ("Result status", "Auth (Verified)", "In Error"),
        ("status", "", "entered-in-error"),
        ("status", "Corrected", "Cancelled: haemolysed"),
        ("Etat", "Validé", "Annulé"),
        ("Befundstatus", "", "storniert"),
        ("error", "0", "1"),
        ("valid", "yes", "no"),
        ("Lab state", "Final", "Order Cancelled"),
        ("Deleted", "FALSE", "TRUE"),
        ("is_cancelled", "0", "1"),
        ("Storniert", "nein", "ja"),
        ("Order state", "Completed", "Discontinued - entered in error"),
        ("Remark", "", "Cancelled by the laboratory"),
    ],
)
def test_a_row_that_never_happened_is_left_out_whatever_its_column_is_called(header, kept, dropped):
    rows = [["time", "test", "value", header], [1, "K", 7.9, dropped], [2, "K", 4.1, kept]]
    for source in (upload(*(",".join(map(str, row)) for row in rows)), workbook({"Labs": rows})):
        records = read(source)
        assert charted(records, "potassium") == [(0, 2, 4.1)]
        assert (records.report.left_out(routine=True), records.report.unused_columns) == (1, [])


def test_a_remark_or_an_unnamed_column_can_cancel_a_row_but_not_the_age_beside_it():
    remarks = ("50,1,K,7.9,entered in error", ",2,K,4,calm", ",3,K,4,rechecked", ",4,K,4,seen")
    long = read_lines("age,time,test,value,comment", *remarks)
    wide = read_lines("age,time,K,row", "50,1,7.9,deleted", ",2,4,", ",3,4,", ",4,4,")
    for records in (long, wide):
        assert (values(records, "age"), len(charted(records, "potassium"))) == ([50], 3)


def test_a_wide_row_that_was_not_given_keeps_its_vital_signs():
    lines = ("0,80,500,given", "1,85,500,not given", "2,190,,entered in error")
    records = read_lines("time,HR,bolus,status", *lines)
    assert charted(records, "heart_rate") == [(0, 0, 80), (0, 1, 85)]
    assert charted(records, "fluid_bolus") == [(0, 0, 500)]


@pytest.mark.parametrize("dose", ["0.3", ""])
def test_a_stop_ends_the_drug_whatever_dose_it_repeats(dose):
    lines = ("1,norad,0.05,mcg/kg/min,start", f"4,norad,{dose},,stop")
    records = read_lines("time,drug,dose,unit,MAR action", *lines)
    assert charted(records, "norepinephrine") == [(0, 1, 0.05), (0, 4, 0)]


def test_an_infusion_that_was_stopped_at_its_own_end_ran_until_then():
    records = read_lines("start,end,drug,rate,statusdescription", "1,5,norad,0.3,Stopped")
    assert charted(records, "norepinephrine") == [(0, 1, 0.3, 5)]


@pytest.mark.parametrize("header", ["specimen", "fluid", "Materiaal", "source", "SPEC_TYPE"])
@pytest.mark.parametrize(("blood", "other"), [("Serum", "Liquor"), ("", "Ascitic fluid")])
def test_only_blood_counts_whatever_the_column_is_called(header, blood, other):
    long = read_lines(f"time,test,value,{header}", f"1,WBC,8,{blood}", f"2,WBC,0.4,{other}")
    wide = read_lines(f"time,WBC,{header}", f"1,8,{blood}", f"2,0.4,{other}")
    assert charted(long, "wbc") == charted(wide, "wbc") == [(0, 1, 8)]


@pytest.mark.parametrize(
    ("header", "known", "meaning"),
    [
        ("specimen", "Blood", "not blood"),
        ("Mat", "Blood", "not blood"),
        ("status", "Final", "cancelled"),
    ],
)
def test_an_unknown_specimen_or_status_is_asked_about(header, known, meaning):
    lines = (f"time,test,value,{header}", f"1,WBC,8,{known}", "2,WBC,0.4,Xq")
    with pytest.raises(WordsQuestion, match="Xq") as caught:
        read_lines(*lines)
    records = read_lines(*lines, mapping=caught.value.answered({"Xq": meaning}))
    assert charted(records, "wbc") == [(0, 1, 8)]


@pytest.mark.parametrize(
    "lines",
    [
        ("time,HR,WBC,infection source", "0,80,8,urine", "1,85,9,urine"),
        ("time,WBC,infection source", "0,8,urine", "1,9,urine"),
        ("time,HR,WBC,status", "0,80,8,stable", "1,85,9,unwell"),
        ("time,HR,WBC,surgery", "0,80,8,cancelled", "1,85,9,cancelled"),
        ("time,test,value,admission", "0,WBC,8,planned", "1,WBC,9,planned"),
        ("time,test,value,flag", "0,WBC,8,A", "1,WBC,9,V"),
        ("time,WBC,sample", "0,8,S1001", "1,9,S1002"),
        ("age,WBC,source,status", "50,8,urine,alive", "60,9,blood,dead"),
    ],
)
def test_a_column_about_the_patient_qualifies_no_row(lines):
    records = read_lines(*lines)
    assert causes(records) == []
    assert lines[0].split(",")[-1] in records.report.unused_columns


def test_overlapping_exports_count_each_stay_once():
    header = "id,admitted_at,age,HR,died"
    march = upload(header, "a,2024-03-01 10:00,50,80,1", "b,2024-03-30 10:00,60,90,")
    april = upload(header, "b,2024-03-30 10:00,60,90,0", "b,2024-04-20 10:00,60,90,1")
    stays = read([march, april])
    assert (values(stays, "patient_id"), values(stays, "died")) == (["a", "b", "b"], [1, 0, 1])


def test_with_no_more_than_a_patient_in_common_only_equal_rows_are_one_stay():
    rows = ("a,50,80,120,15", "a,50,80,120,15", "a,50,95,120,15")
    assert values(read_lines("id,age,HR,SBP,GCS", *rows), "heart_rate_max") == [80, 95]
    assert len(read_lines("x,age,HR,SBP,GCS", *rows).stays) == 3
    short = ["a,50,80", "b,60,90", "c,70,85"]
    assert len(read_lines("id,age,HR", *short, *short).stays) == 3
    assert len(read_lines("id,age,HR", *short, short[0]).stays) == 4


def test_an_encounter_may_hold_two_stays_but_a_stay_has_one_set_of_values():
    rows = ("a,1,50,80", "a,1,50,95")
    assert len(read_lines("id,encounter,age,HR", *rows).stays) == 2
    (problem,) = read_lines("id,stay_id,age,HR", *rows).stays["problem"]
    assert "heart_rate has different values" in problem


@pytest.mark.parametrize("remark", ["Replaced", "Replaced per protocol", "Scheduled", "Due"])
def test_a_word_that_is_a_status_only_in_a_column_of_statuses_costs_no_row(remark):
    records = read_lines("time,test,value,Remark", f"1,K,2.4,{remark}")
    assert charted(records, "potassium") == [(0, 1, 2.4)]


def test_a_patient_s_condition_is_no_status_of_the_row():
    records = read_lines("time,HR,Status", "0,80,Stable", "1,120,Unstable", "2,140,Critical")
    assert len(charted(records, "heart_rate")) == 3


def test_a_specimen_that_changes_within_a_stay_counts_beside_vital_signs_too():
    records = read_lines("time,HR,creatinine,Type", "0,88,0.9,Serum", "2,90,30,Urine")
    assert charted(records, "creatinine") == [(0, 0, 0.9)]
    assert len(charted(records, "heart_rate")) == 2


def test_a_cuff_that_is_named_beside_its_reading_yields_to_the_line():
    lines = ["age,time,item,value,Method", "50,1,SBP,120,Arterial line", "50,1,SBP,65,Cuff"]
    assert points(read_lines(*lines))["saps2"][0] == 13


def test_a_column_for_each_tube_adds_up_in_a_timeline():
    tubes = "Urine (left nephrostomy),Urine (right nephrostomy)"
    records = read_lines(f"age,time,{tubes}", *(f"50,{hour},100,100" for hour in (6, 12, 18, 24)))
    assert points(records)["saps2"][0] == 13 + 4  # 500 to 999 mL
    assert len(read_lines(f"age,HR,{tubes}", "50,80,400,400").report.unused_columns) == 2


@pytest.mark.parametrize(
    ("header", "words"),
    [("lab_result_status", "FW"), ("Entry state", "FW"), ("Sample origin", ["PERIT", "ASC"])],
)
def test_unknown_words_under_any_header_of_a_status_or_specimen_are_asked_about(header, words):
    with pytest.raises(WordsQuestion):
        read_lines(f"time,test,value,{header}", *(f"1,WBC,0.4,{word}" for word in words))


def test_a_study_s_sample_is_no_specimen():
    records = read_lines("age,WBC,Sample", "50,25,derivation", "60,8,validation")
    assert values(records, "wbc_max") == [25, 8]


def test_a_drug_s_row_without_a_rate_is_reported_unless_it_is_a_stop():
    rows = ("0,HR,80,", "1,noradrenaline,,started", "5,noradrenaline,,stopped")
    assert "has no rate in 1 of" in " ".join(
        read_lines("time,item,value,action", *rows).report.notes
    )


def test_a_stopped_pump_leaves_the_rest_of_a_wide_row_alone():
    header = "time,noradrenaline,ventilated,urine,Pump status"
    records = read_lines(header, "1,0.2,yes,50,Running", "2,0.2,yes,40,Stopped")
    assert charted(records, "norepinephrine") == [(0, 1, 0.2), (0, 2, 0)]
    assert charted(records, "ventilated") == [(0, 1, 1), (0, 2, 1)]
    assert charted(records, "urine_output") == [(0, 1, 50), (0, 2, 40)]
