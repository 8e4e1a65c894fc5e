"""A risk that the file already holds."""

import numpy as np
import pandas as pd
import pytest

import icu_models
from icu_models.errors import Refusal
from icu_models.mortality.validation import first_page
from icu_models.mortality.validation.summary import summary
from tests.mortality.validation.made_up import registry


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


@pytest.mark.parametrize("name", ["SICULA", "SAPS II", "apache2", "saps2", "SOFA"])
def test_a_risk_named_like_ours_keeps_its_name_and_never_passes_for_ours(cohort, validated, name):
    result = validated(cohort.assign(**{name: 0.125}), risk=[name]).result
    assert summary(result).set_index("model").loc[name, "expected_deaths"] == 75
    shown = [row["Model"] for row in first_page.figures(result)[0].rows]
    assert len(set(shown)) == 4 and shown[0].startswith(name)


@pytest.mark.parametrize(("header", "scale"), [("risk", 1), ("risk (%)", 1), ("risk (%)", 100)])
def test_risks_that_are_all_under_one_per_cent(validated, header, scale):
    risk = np.linspace(0.001, 0.009, 1000)
    frame = registry(1000).assign(**{header: scale * risk}, died=np.arange(1000) % 200 == 0)
    assert validated(frame, risk=[header]).result["models"][header]["expected"] == pytest.approx(5)


def test_percentages_under_one_are_not_taken_for_fractions(validated):
    frame = registry(1000).assign(national=0.5, died=np.arange(1000) % 200 == 0)
    with pytest.raises(Refusal, match=r"500 deaths where there were 5.*add \(%\)"):
        validated(frame, risk=["national"])


@pytest.mark.parametrize("header", ["national", "national %"])
def test_an_export_in_fractions_joined_to_one_in_percentages_is_refused(validated, header):
    frame = registry(800)
    frame[header] = frame["national"] * np.repeat([1, 100], 400)
    with pytest.raises(Refusal, match="may mix"):
        validated(frame, risk=[header])


def test_a_per_cent_sign_speaks_only_for_its_own_cell(validated):
    frame = registry(800)
    risk = frame["national"].round(2)
    cells = risk.map("{:.0%}".format).where(frame.index < 500, risk.astype(str))
    result = validated(frame.assign(national=cells), risk=["national"]).result
    assert result["models"]["national"]["expected"] == pytest.approx(risk.sum())
    assert result["doubts"] == []


def test_whole_numbers_may_be_a_scores_points(validated):
    frame = registry(400).assign(national=lambda rows: (100 * rows["national"]).round())
    assert "points" in validated(frame, risk=["national"]).result["doubts"][0]


def test_a_chance_of_survival_is_doubted_first(validated):
    frame = registry(800).assign(national=lambda rows: 1 - rows["national"])
    assert "not of survival" in validated(frame, risk=["national"]).result["doubts"][0]


def test_a_column_that_the_audit_reads_is_not_said_to_be_unused():
    frame = registry(200).assign(team="red", bed="x", note="y").rename(columns={"Hospital": "Site"})
    table = icu_models.validate(frame, risk="National", by="team", exclude="bed=z")
    assert "Not used: note." in table.attrs["report"]
