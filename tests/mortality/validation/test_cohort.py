import json

import numpy as np
import pandas as pd
import pytest

from icu_models.errors import Refusal
from icu_models.mortality.validation.report import validation_report
from icu_models.mortality.validation.summary import summary
from icu_models.mortality.validation.verdict import on_the_lead


def removed(result):
    return [(step["stays"], step["deaths"]) for step in result["flow"]]


def levels(result, title):
    return {group["level"]: group["stays"] for group in result["subgroups"][title]}


def test_each_step_shows_the_stays_and_deaths_that_it_removed(cohort, validated):
    cohort["icu_type"] = "General"
    cohort.loc[:19, "died"] = ["yes", "no"] * 10
    cohort.loc[0:3, "readmission"] = "yes"
    cohort.loc[2:9, "icu_type"] = "Burns"
    cohort.loc[9:12, "died"] = ""
    cohort.loc[12:14, "age"] = 12
    result = validated(cohort, "ICU type=burns").result
    assert removed(result) == [(4, 2), (6, 3), (3, 0), (2, 1)]
    assert (result["stays"], result["deaths"]) == (585, (cohort["died"][15:] == "yes").sum())
    assert validated(cohort, keep_readmissions=True).result["stays"] == 594


def test_a_death_counts_once_though_no_column_marks_the_readmission(cohort, validated):
    again = cohort[cohort["died"] == "yes"].head(3).assign(admitted_at="2026-02-01 10:00")
    frame = pd.concat([again, cohort]).drop(columns=["readmission", "discharged_at"])
    validation = validated(frame)
    assert validation.result["deaths"] == (cohort["died"] == "yes").sum()
    assert np.flatnonzero(~validation.included).tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("rule", "query"),
    [
        ("age<50", "age < 50"),
        ("gcs <= 8", "gcs <= 8"),
        ("bun>40", "bun > 40"),
        ("bilirubin=", "bilirubin.isna()"),
        ("ventilated=YES", "ventilated == 'yes'"),
        ("icu_type!=medical", "icu_type != 'Medical'"),
        ("admitted_at>=2025-07-01", "admitted_at >= '2025-07-01'"),
        ("admitted_at<=2025-03-01", "admitted_at < '2025-03-02'"),
        ("code=038", "code == '038'"),
        ("Burnt Area>=7", "`burnt area` >= 7"),
    ],
)
def test_any_column_can_exclude(cohort, validated, rule, query):
    cohort["burnt area"] = np.arange(600) % 30
    cohort["code"] = ["038", "38"] * 300
    left_out = np.flatnonzero(~validated(cohort, rule).included)
    assert len(left_out) and left_out.tolist() == cohort.query(query).index.tolist()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("burns", "a column, a sign and a value"),
        ("colour=red", "no column 'colour'.*icu_type"),
        ("age<old", "give a number"),
        ("icu_type<3", "holds text"),
        ("admitted_at<01/02/2025", "YYYY-MM-DD"),
        ("sex=F", "female, male"),
        ("ventilated=1", "no, yes"),
        ("died=yes", "no column 'died'"),
    ],
)
def test_an_exclusion_that_cannot_be_followed_is_refused(cohort, validated, rule, message):
    with pytest.raises(Refusal, match=message):
        validated(cohort, rule)


def test_a_limit_is_never_read_in_another_unit_than_its_header(cohort, validated):
    cohort["urea (mmol/L)"] = (cohort.pop("bun") / 2.8).round(1)
    with pytest.raises(Refusal, match="no column"):
        validated(cohort, "urea (mmol/L)>20")


def test_a_misspelt_exclusion_is_pointed_out(cohort, validated):
    (caution,) = validated(cohort, "icu_type=brns").result["doubts"]
    assert "matches no stay" in caution


def test_a_cohort_without_outcomes_is_refused(cohort, validated):
    with pytest.raises(Refusal, match="`died` column"):
        validated(cohort.drop(columns="died"))


@pytest.mark.parametrize(("rule", "reason"), [("age<0", "no deaths"), ("age>0", "no stays scored")])
def test_an_empty_or_deathless_cohort_still_gets_a_table_and_report(
    cohort, validated, rule, reason
):
    result = validated(cohort.assign(died="no"), rule).result
    table = summary(result)
    assert table["auroc"].isna().all() and set(table["reason"]) == {reason}
    assert reason in on_the_lead(result)[0]
    assert reason.encode() in validation_report(result)


def test_the_usual_subgroups_split_the_whole_cohort(cohort, validated):
    result = validated(cohort).result
    hours = (pd.to_datetime(cohort["discharged_at"]) - pd.to_datetime(cohort["admitted_at"])).dt
    assert len(result["subgroups"]) == 7
    assert {sum(levels(result, title).values()) for title in result["subgroups"]} == {600}
    assert levels(result, "Age")["65 to 79"] == cohort["age"].between(65, 79).sum()
    assert levels(result, "Admitted in")["2025 Q1"] == (cohort["admitted_at"] < "2025-04").sum()
    assert levels(result, "Length of stay or record")["Under 24 h"] == (hours.days < 1).sum()


def test_table_one_describes_each_outcome_and_counts_what_is_missing(cohort, validated):
    rows = {row["label"]: row for row in validated(cohort).result["table_one"]}
    dead = cohort[cohort["died"] == "yes"]
    bilirubin = rows["Bilirubin (mg/dL)"]
    assert bilirubin["missing"] == cohort["bilirubin"].isna().sum()
    assert bilirubin["quartiles"]["died"] == pytest.approx(
        dead["bilirubin"].quantile([0.25, 0.5, 0.75]).tolist()
    )
    assert rows["Sex: female"]["counts"]["died"] == [(dead["sex"] == "female").sum(), len(dead)]


def test_no_identifier_reaches_the_result_whichever_column_is_chosen(cohort, validated):
    cohort["next of kin"] = [f"Secret{n // 3}" for n in range(600)]
    cohort["insurance"] = 7_654_000 + np.arange(600)
    cohort["badge"] = np.where(np.arange(600) < 5, 7_654_321, 1)
    # One patient's many stays do not make a group.
    cohort.loc[:11, ["patient_id", "next of kin", "died"]] = ["made-up-x", "SecretMany", "no"]
    rules = "patient_id=made-up-0100", "next of kin=Secret50", "insurance=7654400"
    result = validated(cohort, *rules, by=["next of kin", "insurance", "badge"]).result
    text = json.dumps(result)
    assert [word for word in ("made-up-", "Secret", "7654321", "7654400") if word in text] == []
    assert levels(result, "next of kin") == {"Rarer values, pooled": 595}
    assert not any(
        character.isdigit() for level in levels(result, "insurance") for character in level
    )
    with pytest.raises(Refusal, match="identifies patients"):
        validated(cohort, by=["Patient ID"])


def test_text_from_the_file_stays_text_in_the_report(cohort, validated):
    cohort["icu_type"] = "<img src=x>"
    cohort["<i>team"] = "</script>a"
    report = validation_report(validated(cohort, by=["<i>team"]).result).decode()
    body = report[report.index("<body>\n") :]
    assert "&lt;img src=x&gt;" in body and "&lt;i&gt;team" in body
    assert [tag for tag in ("<img", "<i>", "</script>a") if tag in body] == []
