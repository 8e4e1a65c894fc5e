"""Validate on your patients, its report, and Evidence."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy.special import expit, logit

import icu_models
from icu_models.mortality.model.card import shipped_evidence
from icu_models.mortality.model.sicula import SiculaModel
from icu_models.readers.mapping import Mapping, Match
from tests.mortality.validation.made_up import made_up_cohort

# Far more of these patients die than any model expects.
COHORT = made_up_cohort(500, seed=3, baseline=-1).assign(readmission="no")
CHARTS = ".js-plotly-plot:has(.trace)"
# In pixels, inside the margins. A4 is taller.
LETTER_HEIGHT = 965


def form_risk(visitor):
    return float(visitor.page.locator("[data-risk=sicula]").inner_text().rstrip("%"))


def exclude_burns(visitor):
    visitor.page.get_by_text("Exclusions and subgroups").click()
    for label, option in (("Leave out stays by", "ICU type"), ("Leave out ICU type", "Burns")):
        visitor.choose(label, option)
        visitor.page.keyboard.press("Escape")


def test_a_cohort_gets_a_verdict_and_recalibrating_changes_the_forms_risk(visit, tmp_path):
    visitor = visit()
    page = visitor.page
    visitor.type(age=70, gcs=9).click("Medical", role="radio").click("Analyse")
    before = form_risk(visitor)

    visitor.go_to("Validate on your patients").upload({"icu.csv": COHORT.to_csv(index=False)})
    sicula = icu_models.validate(COHORT).iloc[0]
    headline = page.get_by_role("heading", name="More patients died than SICULA expects")
    expect(headline).to_be_in_viewport()
    expect(headline).to_contain_text(f"SMR {sicula['smr']:.2f}")
    expect(page.locator(CHARTS)).to_have_count(3)
    figures = pd.read_csv(io.BytesIO(visitor.download("Figures as CSV")))
    assert figures.loc[0, "smr"] == round(sicula["smr"], 6)

    assert "hides any excess" in visitor.click("Recalibration", role="tab").text
    page.get_by_label("Name of the model").fill("North ICU")
    visitor.click("Recalibrate SICULA")
    expect(page.get_by_text("Recalibration helps")).to_be_visible()
    path = tmp_path / "ours.icumodel"
    path.write_bytes(visitor.download("Download the model"))
    model = SiculaModel.load(path)

    visitor.go_to("Mortality risk").click("Analyse")
    line = model.header["recalibration"]
    expected = 100 * expit(line["intercept"] + line["slope"] * logit(before / 100))
    assert before < form_risk(visitor) == pytest.approx(expected, abs=0.5)
    assert "North ICU" in model.name and model.name in visitor.text

    visitor.go_to("Validate on your patients").click("Recalibration", role="tab").click("Undo")
    assert visitor.download("Download the model") == path.read_bytes()
    assert form_risk(visitor.go_to("Mortality risk").click("Analyse")) == before


def test_a_recalibration_that_does_not_help_is_not_switched_on(visit):
    risks = icu_models.score(COHORT)["sicula_risk"]
    # A death each time the risks add up to one more: as well calibrated as a cohort can be.
    died = (risks.sort_values().cumsum().round().diff() > 0).sort_index()
    visitor = visit("validate").upload({"icu.csv": COHORT.assign(died=died).to_csv(index=False)})
    visitor.click("Recalibration", role="tab").click("Recalibrate SICULA")
    assert "does not help" in visitor.text and "is not switched on" in visitor.text
    assert "Your model" not in visitor.text
    assert "recalibrated" in SiculaModel.load(visitor.download("Download the model")).name


def test_a_recalibration_to_the_example_never_judges_real_patients(visit):
    visitor = visit("validate").click("Example cohort").click("Recalibration", role="tab")
    assert "no page uses it" in visitor.click("Recalibrate SICULA").text
    visitor.click("Clear").upload({"icu.csv": COHORT.to_csv(index=False)})
    assert SiculaModel.load().name in visitor.text and "recalibrated" not in visitor.text


def test_exclusions_and_the_recalibration_outlast_a_corrected_column(visit):
    def correct(column, variable):
        mapping = Mapping(columns={column: Match(variable)})
        visitor.upload({f"{column}.json": mapping.to_bytes()})

    frame = COHORT.rename(columns={"sodium": "salt"})
    visitor = visit("validate").upload({"icu.csv": frame.to_csv(index=False)})
    exclude_burns(visitor)
    visitor.click("Recalibration", role="tab").click("Recalibrate SICULA")
    correct("salt", "sodium")
    assert f"in {(COHORT['icu_type'] != 'Burns').sum()} stays" in visitor.text
    assert "Inputs of SICULA" not in visitor.text
    assert "recalibrated" in SiculaModel.load(visitor.download("Download the model")).name
    correct("icu_type", "")
    assert "Your exclusion by ICU type is not applied" in visitor.text


def test_a_file_with_only_a_risk_column_is_audited(visit):
    frame = COHORT[["patient_id", "admitted_at", "died"]].assign(
        national=90 - 5.5 * COHORT["gcs"], Site="A"
    )
    visitor = visit("validate").upload({"icu.csv": frame.to_csv(index=False)})
    assert "No measurement was read" in visitor.text and "1 column not used" in visitor.text
    visitor.choose("Your own risk column", "national").page.keyboard.press("Escape")
    assert f"against {frame['national'].sum() / 100:.1f} in 500 stays" in visitor.text
    assert "not used" not in visitor.text
    for tab in visitor.page.get_by_role("tab").all():
        tab.click()
        assert "Something went wrong" not in visitor.settle().text


def test_the_example_can_be_filtered_and_its_deaths_browsed_by_keyboard(visit):
    visitor = visit("validate", size=(1366, 1400)).click("Example cohort")
    page = visitor.page
    assert "Made-up example" in visitor.text
    exclude_burns(visitor)
    expect(page.get_by_role("row", name="Excluded: ICU type = Burns")).to_be_visible()
    assert "SL1" not in visitor.click("Models", role="tab").text
    page.get_by_text("Every model").click()
    expect(page.get_by_role("cell", name="SL1")).to_be_visible()

    visitor.click("Unexpected deaths", role="tab")
    deaths = pd.read_csv(io.BytesIO(visitor.download("Download these deaths")))
    assert deaths["admitted_at"].str.startswith("2025").all()
    page.get_by_role("combobox", name="Patient").focus()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        visitor.settle().page.keyboard.press(key)
    place = int(
        visitor.settle().page.get_by_role("combobox", name="Patient").input_value().split(".")[0]
    )
    page.get_by_role("button", name="Open in the form").press("Enter")
    expect(page.locator("[data-risk=sicula]")).to_be_visible()
    assert place > 1 and deaths["patient_id"][place - 1] in visitor.text
    assert form_risk(visitor) < 10

    visitor.go_to("Validate on your patients").click("Audit", role="tab")
    expect(page.get_by_role("row", name="Excluded: ICU type = Burns")).to_be_visible()


def test_the_report_draws_offline_opens_with_one_sheet_and_names_no_patient(visit, tmp_path):
    visitor = visit("validate").click("Example cohort")
    report = tmp_path / "validation.html"
    report.write_bytes(visitor.download("Report"))
    page, requests = visitor.context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    expect(page.locator(".first").locator(CHARTS)).to_have_count(3)
    expect(page.get_by_text("These patients are made up")).to_be_visible()
    assert page.evaluate("document.body.scrollWidth <= document.body.clientWidth")
    assert requests == [report.as_uri()]
    assert b"made-up-0" not in report.read_bytes()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    first, title = (page.locator(part).bounding_box() for part in (".first", "h1"))
    assert first["y"] + first["height"] - title["y"] < LETTER_HEIGHT


def test_evidence_shows_the_stored_figures_beside_the_papers(visit):
    sl2 = shipped_evidence()["studies"][0]["aggregate"]["models"]["sl2_risk"]
    visitor = visit("evidence")
    page = visitor.page
    expect(page.get_by_role("heading", name="Where we lose")).to_be_in_viewport()

    visitor.click("Beside the paper", role="tab")
    row = page.get_by_role("row", name="SL2").first
    expect(row).to_contain_text("0.88 (")
    expect(row).to_contain_text(f"{sl2['auroc']['value']:.3f}")

    visitor.click("Learners", role="tab")
    expect(page.locator(CHARTS)).to_have_count(1)
    visitor.click("Every analysis", role="tab").choose("Analysis", "Ranking")
    expect(page.locator(CHARTS)).to_have_count(3)
    assert SiculaModel.load().name in visitor.click("Model card", role="tab").text

    visitor.click("Sepsis severity", role="radio").click("Before shock", role="tab")
    expect(page.locator(CHARTS).first).to_be_visible()
    assert "Something went wrong" not in visitor.text
