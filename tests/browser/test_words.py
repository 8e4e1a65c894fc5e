"""The app asks what a column's words mean, and the saved mapping keeps the answers."""

import json
from pathlib import Path

from playwright.sync_api import expect

OUTCOMES = Path(__file__).parents[1] / "readers" / "faults" / "outcome-words.csv"
ALIVE = ("Nursing home", "Rehab", "Transferred")


def test_unknown_outcomes_are_asked_once_and_saved(visit):
    visitor = visit().go_to("Validate on your patients")
    visitor.upload({"icu.csv": OUTCOMES.read_text().replace("2024-07-26", "26/07/2024")})
    expect(visitor.page.get_by_role("button", name="Use these meanings")).to_be_disabled()
    for word in ALIVE:
        visitor.choose(f"“{word}” means", "left hospital alive")
    visitor.click("Use these meanings")
    assert "40 stays" in visitor.text
    assert "outcome from “Hospital outcome”" in visitor.text

    visitor.page.get_by_text("See how it was read").click()
    saved = json.loads(visitor.settle().download("Download the mapping"))
    assert saved["columns"]["Hospital outcome"]["values"] == dict.fromkeys(ALIVE, "no")
    assert saved["date_order"] == "dmy"


def test_a_file_with_no_measurement_is_refused_until_a_column_is_matched(visit):
    visitor = visit().go_to("Sepsis trajectory")
    visitor.upload({"icu.csv": "time,age,hrt1\n0,60,120\n1,60,125\n"})
    assert "Not used: hrt1" in visitor.text
    visitor.page.get_by_text("See how it was read").click()
    visitor.settle().choose("Column to correct", "hrt1").choose("Read as", "Heart rate")
    assert "No measurement was read" not in visitor.click("Apply").text
