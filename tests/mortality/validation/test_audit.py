import json

import numpy as np
import pandas as pd
import pytest

from icu_models.errors import Refusal
from icu_models.mortality.validation import answers
from icu_models.mortality.validation.deaths import unexpected_deaths
from icu_models.mortality.validation.report import validation_report
from icu_models.mortality.validation.summary import summary
from icu_models.mortality.validation.verdict import against_rivals


def registry(size=3000, odds=1.0):
    """No physiology. From July, the odds of death in unit C are multiplied by `odds`."""
    random = np.random.default_rng(4)
    risk = (1 / (1 + np.exp(-random.normal(-2, 1.2, size)))).round(3).clip(0.001)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(0, 365, size), "D")
    unit = random.choice(list("ABC"), size)
    ratio = np.where((unit == "C") & (days >= "2025-07-01"), odds, 1)
    died = random.random(size) < ratio * risk / (1 - risk + ratio * risk)
    columns = {"admitted_at": days.strftime("%Y-%m-%d"), "Hospital": unit, "national": risk}
    return pd.DataFrame(columns | {"died": 1 * died, "patient_id": [f"P-{n}" for n in range(size)]})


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


@pytest.mark.parametrize(
    "written",
    [
        lambda risk: risk,
        lambda risk: round(100 * risk, 1),
        "{:.1%}".format,
        lambda risk: f"{100 * risk:.3f} %".replace(".", ","),
        lambda risk: f"{100 * risk:.3f}".replace(".", ","),
        lambda risk: f"{risk:.3f}".replace(".", ","),
    ],
)
def test_a_risk_column_reads_alike_however_it_is_written(validated, written):
    frame = registry(400)
    cells = frame["national"].map(written).astype(object)
    cells[:4] = ["NA", "", -1, 250]
    result = validated(frame.assign(national=cells), risk=["National"]).result
    (row,) = summary(result).itertuples()
    assert (row.model, row.n) == ("national", 396)
    assert row.expected_deaths == pytest.approx(frame["national"][4:].sum())
    assert result["doubts"] == ["The column national has 2 values that cannot be a risk."]


def test_one_slip_does_not_turn_fractions_into_percentages(validated):
    frame = registry(400)
    frame.loc[0, "national"] = 12.5
    model = validated(frame, risk=["national"]).result["models"]["national"]
    assert model["expected"] == pytest.approx(frame["national"][1:].sum())


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["high", "low"] * 50, "does not hold risks"),
        ([0, 1] * 50, "does not hold risks"),
        ([140, 220] * 50, "does not hold risks"),
        ([0.2] * 90 + [20] * 10, "may mix"),
    ],
)
def test_a_column_that_is_not_plainly_risks_is_refused(validated, cells, message):
    with pytest.raises(Refusal, match=message):
        validated(registry(100).assign(national=cells), risk=["national"])


def test_a_file_with_no_physiology_needs_a_risk(validated):
    with pytest.raises(Refusal, match=r"national.*--risk"):
        validated(registry(100).assign(age=70))


def test_an_own_risk_is_judged_like_ours_and_leaves_their_rows_alone(cohort, validated):
    plain = validated(cohort)
    frame = cohort.assign(saps2_risk=plain.risks["saps2_risk"])
    result = validated(frame, risk=["saps2_risk"]).result
    table, before = summary(result).set_index("model"), summary(plain.result).set_index("model")
    pd.testing.assert_frame_equal(table.drop("saps2_risk (given)"), before)
    figures = table.loc[["saps2_risk", "saps2_risk (given)"], ["auroc", "smr", "cox_slope"]]
    assert figures.iloc[0].tolist() == pytest.approx(figures.iloc[1].tolist())
    assert result["lead"] == "saps2_risk (given)"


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
