import json

import numpy as np
import pandas as pd
import pytest

from icu_models.display.paths import ASSETS
from icu_models.errors import Refusal
from icu_models.mortality.validation import answers
from icu_models.mortality.validation.deaths import unexpected_deaths
from icu_models.mortality.validation.report import validation_report
from icu_models.mortality.validation.summary import summary
from icu_models.mortality.validation.verdict import against_rivals
from tests.mortality.validation.made_up import registry


def first_page(result):
    report = validation_report(result).decode()
    return report[report.index('<section class="first">') : report.index("</section>")]


def test_a_unit_that_goes_wrong_is_found_with_its_date(validated):
    frame = registry(odds=6)
    result = validated(frame, risk=["national"], name="North").result
    signal = result["time"]["signals"][0]
    assert (
        signal["direction"] == "worse" and "2025-06" < signal["since"] <= signal["week"] < "2025-10"
    )
    assert [unit["alarm"] for unit in result["funnel"]["units"]] == [0, 0, 1]
    assert result["time"]["vlad"][-1] == pytest.approx(
        (frame.national - frame.died).sum(), abs=0.05
    )
    page = first_page(result)
    wanted = ["North: 3 units", "1 Jan 2025 to 31 Dec 2025", "“died”", "More patients died than"]
    wanted += ["SMR by quarter", "VLAD", "Funnel plot", "Flow of stays", "99.8% limit: C ("]
    assert [words for words in wanted if words not in page] == [] and "P-1" not in page


def test_a_file_sorted_by_outcome_gives_the_same_quiet_chart(validated):
    frame = registry().assign(admitted_at=lambda rows: rows["admitted_at"].str[:8] + "01")
    given, resorted = (
        validated(rows, risk=["national"]).result["time"]
        for rows in (frame, frame.sort_values("died"))
    )
    assert given["signals"] == resorted["signals"] == []


def test_a_total_as_expected_does_not_hide_a_units_excess(validated):
    frame = registry(odds=6)
    frame["national"] = (frame["national"] * frame["died"].sum() / frame["national"].sum()).clip(
        0, 1
    )
    said = answers.headline(validated(frame, risk=["national"]).result)
    assert "do not clearly differ" in said and "in 1 unit" in said


@pytest.mark.parametrize(("by", "letter"), [("month", "M"), ("Quarter", "Q"), ("year", "Y")])
def test_every_period_gets_its_deaths_however_few(validated, by, letter):
    frame = registry(60)
    result = validated(frame, risk=["national"], by=[by]).result
    periods = frame.groupby(pd.to_datetime(frame["admitted_at"]).dt.to_period(letter))
    rows = summary(result).dropna(subset="group")
    assert rows["deaths"].tolist() == periods["died"].sum().tolist()
    assert rows["expected_deaths"].tolist() == pytest.approx(periods["national"].sum().tolist())
    assert ((rows["smr_low"] <= rows["smr"]) & (rows["smr"] < rows["smr_high"])).all()
    charted = [(p["level"], p["observed_expected"]["high"]) for p in result["time"]["periods"]]
    assert [level for level, _ in charted] == rows["group"].tolist()
    assert [high for _, high in charted] == pytest.approx(rows["smr_high"].tolist())


def test_without_dates_the_order_of_the_rows_is_not_taken_for_time(validated):
    frame = registry().drop(columns="admitted_at")
    assert "no VLAD" in first_page(validated(frame, risk=["national"]).result)
    with pytest.raises(Refusal, match="admitted_at"):
        validated(frame, risk=["national"], by=["month"])


def test_a_unit_of_a_few_patients_is_not_named(validated):
    frame = registry()
    frame.loc[:8, "Hospital"] = "Secret"
    result = validated(frame, risk=["national"]).result
    assert result["funnel"]["not_drawn"] == 9 and "Secret" not in json.dumps(result)


def test_the_chosen_model_leads_and_the_papers_are_folded_away(cohort, validated):
    result = validated(cohort, lead="APACHE II").result
    assert result["time"]["vlad"][-1] == pytest.approx(
        result["models"]["apache2_risk"]["expected"] - result["deaths"], abs=0.05
    )
    report = validation_report(result).decode()
    shown, folded = report[report.index("<body>\n") :].split("Every model, with")
    assert "APACHE II expects" in shown and "SL1" not in shown and "SL1" in folded
    with pytest.raises(Refusal, match="Choose from: sicula_risk"):
        validated(cohort, lead="PIM")


def test_the_verdict_leads_with_unknown_outcomes_and_what_they_could_do(validated):
    frame = registry(1000).astype({"died": object})
    frame.loc[:199, "died"] = ""
    _, doubt, headline, *_ = answers.in_words(validated(frame, risk=["national"]).result)
    least, expected = frame["died"][200:].sum(), frame["national"].sum()
    assert "200 stays (20%)" in doubt and "expects" in headline
    assert f"{least / expected:.2f} if they all survived" in doubt
    assert f"{(least + 200) / expected:.2f} if they all died" in doubt


def test_the_verdict_leads_with_discarded_values_and_deaths_with_no_risk(cohort, validated):
    cohort.loc[:99, "sodium"] = 1400
    cohort.loc[cohort.index[cohort["died"] == "yes"][-15:], "age"] = np.nan
    no_risk, discarded = validated(cohort).result["doubts"]
    assert "no risk for 15 stays" in no_risk and "sodium (100)" in discarded


def test_each_model_that_lacks_an_input_is_named(cohort, validated):
    result = validated(cohort.drop(columns="gcs")).result
    (doubt,), others = result["doubts"], " ".join(result["cautions"])
    assert result["lacking"] == {name: ["Glasgow Coma Scale"] for name in result["models"]}
    assert "SICULA" in doubt and "averaged" in doubt
    assert all(name in others for name in ("SAPS II", "APACHE II", "SOFA", "SL1", "as normal"))


def test_no_model_is_called_better_than_one_that_lacks_its_inputs(cohort, validated):
    truth = cohort.assign(oracle=np.where(cohort["died"] == "yes", 0.6, 0.1))
    only_apache = ["mean_arterial_pressure", "respiratory_rate", "creatinine", "hematocrit"]
    whole, partial = (
        validated(frame, risk=["oracle"]).result
        for frame in (truth, truth.drop(columns=only_apache))
    )
    assert "better than that of SICULA, APACHE II and SAPS II." in against_rivals(whole)[0]
    assert against_rivals(partial)[0].endswith(
        "better than that of SICULA and SAPS II. "
        "For lack of inputs, the ranking of APACHE II cannot be compared."
    )
    assert len(partial["lacking"]["apache2_risk"]) == 4 and "sicula_risk" not in partial["lacking"]


def test_unexpected_deaths_are_the_included_deaths_under_the_limit(cohort, validated):
    validation = validated(cohort, "sex=male", lead="saps2")
    risk = validation.scored.table["saps2_risk"]
    expected = risk[(risk < 0.2) & (cohort["died"] == "yes") & (cohort["sex"] == "female")]
    rows, deaths = expected.sort_values(kind="stable").index, unexpected_deaths(validation, 0.2)
    assert len(rows) > 1 and deaths["patient_id"].tolist() == cohort["patient_id"][rows].tolist()
    assert deaths["admitted_at"].tolist() == pd.to_datetime(cohort["admitted_at"][rows]).tolist()


def test_contradictions_lead_the_verdict_when_they_are_common(cohort, validated):
    few, many = (
        validated(cohort.assign(mean_arterial_pressure=cohort["systolic_bp"] + extra)).result
        for extra in (np.where(cohort.index < 3, 15, -15), 15)
    )
    assert not few["doubts"] and any("In 3 of the stays" in line for line in few["cautions"])
    assert any("In 600 of the stays" in line for line in many["doubts"])


@pytest.mark.parametrize("named", [int, "ICU {}".format])
def test_each_of_forty_units_gets_its_row_and_a_widened_funnel(validated, named):
    frame = registry(8000).drop(columns="Hospital")
    frame["site"] = [named(row % 40) for row in frame.index]
    frame["national"] *= np.where(frame.index % 2, 1, 0.5)
    result = validated(frame, risk=["national"], by=["site"]).result
    rows = summary(result).dropna(subset="group").set_index("group")
    assert (
        rows["deaths"].to_dict() == frame.groupby(frame["site"].astype(str))["died"].sum().to_dict()
    )
    assert "widened for over-dispersion" in first_page(result)
    assert "Still outside once it is widened for over-dispersion: none" in first_page(result)


def test_the_example_tells_of_one_unit_that_goes_wrong_from_july(validated):
    example = ASSETS / "examples" / "cohort.csv"
    for risk in ([], ["national_audit_risk"]):
        result = validated(example, risk=risk).result
        signals, funnel = result["time"]["signals"], result["funnel"]
        assert {signal["direction"] for signal in signals} == {"worse"}
        assert "2025-06-15" < signals[0]["since"] < "2025-08"
        assert [unit["level"] for unit in funnel["units"] if unit["alarm"]] == ["Surgical"]
        assert "widened" not in funnel["limits"] and "Not widened" in first_page(result)
