import pandas as pd

from icu_models.sepsis.viewer.ward_table import Listing, ward_table

SEPTIC = {"heart_rate": 120, "temperature": 39, "infection": "yes"}
TIMES = pd.date_range("2026-01-05 00:00", periods=80, freq="h")


def listed(ward, listing=Listing.CURRENT):
    return ward_table(ward, listing, hidden=False).set_index("Stay")


def test_the_sickest_comes_first_and_a_vasopressor_counts_without_a_score(chart, ward_of):
    hours = range(8)
    table = listed(
        ward_of(
            chart(hours, patient_id="child", age=9, **SEPTIC),
            chart(hours, patient_id="calm"),
            chart(hours, patient_id="mild", **SEPTIC),
            chart(hours, patient_id="supported", norepinephrine=0.3, **SEPTIC),
            chart(hours, patient_id="thin", heart_rate=None, norepinephrine=0.1),
        )
    )
    assert list(table.index) == ["thin", "supported", "mild", "calm", "child"]
    assert table.loc["supported", ["SOFA", "Dose", "Support"]].tolist() == [
        4,
        0.3,
        "Norepinephrine",
    ]
    assert table.loc["mild", "Support"] == "Not recorded" and pd.isna(table.loc["mild", "Dose"])
    assert (
        "Too little data" in table.loc["thin", "Note"] and "Under 16" in table.loc["child", "Note"]
    )


def test_a_drug_in_millilitres_or_with_no_stop_is_not_left_low_in_the_list(chart, ward_of):
    hours = range(14)
    ward = ward_of(
        chart(hours, patient_id="low", systolic_bp=70, lactate=6, **SEPTIC),
        chart(hours, patient_id="lapsed", dopamine=dict.fromkeys(range(6), 10)),
        chart(hours, patient_id="millilitres", **{"norepinephrine (mL/h)": 40}),
    )
    assert list(listed(ward).index) == ["millilitres", "lapsed", "low"]


def test_data_is_aged_against_the_newest_entry_and_the_long_silent_come_last(chart, ward_of):
    table = listed(
        ward_of(
            chart(TIMES[:8], patient_id="silent", norepinephrine=0.5, **SEPTIC),
            chart(TIMES[60:75], patient_id="behind", **SEPTIC),
            chart(TIMES[70:], patient_id="fresh"),
        )
    )
    assert list(table["Data age"].items()) == [("behind", 5), ("fresh", 0), ("silent", 72)]


def test_a_meeting_ranks_by_the_worst_hour(chart, ward_of):
    ward = ward_of(
        chart(range(60), patient_id="mended", norepinephrine={3: 0.9, 5: 0}, infection="yes"),
        chart(range(60), patient_id="fever", **SEPTIC),
    )
    assert list(listed(ward).index) == ["fever", "mended"]
    worst = listed(ward, Listing.WORST)
    assert list(worst["Ever in shock"].items()) == [("mended", True), ("fever", False)]
    assert worst.loc["mended", "Dose"] == 0.9 and worst.loc["mended", "At hour"] in (3, 4)
