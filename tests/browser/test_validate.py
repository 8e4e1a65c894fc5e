"""Validate on your patients, its report, and Evidence."""

import io

import pandas as pd
from playwright.sync_api import expect

import icu_models
from icu_models.mortality.model.card import shipped_evidence
from icu_models.mortality.model.sicula import SiculaModel
from tests.mortality.validation.made_up import made_up_cohort

# Far more of these patients die than any model expects.
COHORT = made_up_cohort(500, seed=3, baseline=-1).assign(readmission="no")
CHARTS = ".js-plotly-plot:has(.trace)"


def form_risk(visitor):
    return float(visitor.page.locator("[data-risk=sicula]").inner_text().rstrip("%"))


def test_a_cohort_gets_a_verdict_and_recalibrating_changes_the_forms_risk(visit, tmp_path):
    visitor = visit()
    visitor.type(age=70, gcs=9).click("Medical", role="radio").click("Analyse")
    before = form_risk(visitor)

    visitor.go_to("Validate on your patients").upload({"icu.csv": COHORT.to_csv(index=False)})
    sicula = icu_models.validate(COHORT).iloc[0]
    headline = visitor.page.get_by_role("heading", name="SICULA ranks these patients")
    expect(headline).to_be_in_viewport()
    expect(headline).to_contain_text(f"AUROC {sicula['auroc']:.2f}")
    expect(headline).to_contain_text("under-predicts deaths")
    figures = pd.read_csv(io.BytesIO(visitor.download("Figures as CSV")))
    assert figures.loc[0, "smr"] == round(sicula["smr"], 6)

    visitor.click("Recalibrate SICULA")
    expect(visitor.page.get_by_text("Recalibration helps")).to_be_visible()
    model = tmp_path / "ours.icumodel"
    model.write_bytes(visitor.download("Download the model"))

    visitor.go_to("Mortality risk").click("Analyse")
    patient = pd.DataFrame([{"age": 70, "gcs": 9, "admission_type": "medical"}])
    expected = 100 * icu_models.score(patient, model=model).loc[0, "sicula_risk"]
    assert before < form_risk(visitor) == round(expected, 1)
    assert SiculaModel.load(model).name in visitor.text

    visitor.go_to("Validate on your patients").click("Undo")
    assert form_risk(visitor.go_to("Mortality risk").click("Analyse")) == before


def test_the_example_can_be_filtered_and_a_low_risk_death_opens_in_the_form(visit):
    visitor = visit("validate", size=(1366, 1400)).click("Example cohort")
    page = visitor.page
    assert "Made-up example" in visitor.text
    page.get_by_text("Exclusions and subgroups").click()
    for label, option in (("Leave out stays by", "ICU type"), ("Leave out ICU type", "Burns")):
        visitor.choose(label, option)
        page.keyboard.press("Escape")
    visitor.click("Cohort", role="tab")
    expect(page.get_by_role("row", name="Excluded: ICU type = Burns")).to_be_visible()

    visitor.click("Low-risk deaths", role="tab")
    patient = page.locator("[data-testid=glide-cell-0-0]").text_content()
    page.get_by_test_id("stDataFrame").click(position={"x": 60, "y": 52})
    expect(page.locator("[data-risk=sicula]")).to_be_visible()
    assert patient.startswith("made-up") and patient in visitor.text
    assert form_risk(visitor) < 10

    visitor.go_to("Validate on your patients").click("Cohort", role="tab")
    expect(page.get_by_role("row", name="Excluded: ICU type = Burns")).to_be_visible()


def test_the_report_draws_offline_and_names_no_patient(visit, tmp_path):
    visitor = visit("validate").click("Example cohort")
    report = tmp_path / "validation.html"
    report.write_bytes(visitor.download("Report"))
    page, requests = visitor.context.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    expect(page.locator(CHARTS)).to_have_count(5)
    expect(page.get_by_text("These patients are made up")).to_be_visible()
    assert page.evaluate("document.body.scrollWidth <= document.body.clientWidth")
    assert requests == [report.as_uri()]
    assert b"made-up-0" not in report.read_bytes()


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
