"""Mortality risk and Compare scores, as a clinician uses them."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

import icu_models
from icu_models.mortality.model.sicula import SiculaModel
from tests.browser.driver import TABLET
from tests.mortality.ui.normal import NORMAL

CLIPPED = """() => [...document.querySelectorAll(
        '[data-testid="stMain"] :is(input[type=text], button, p, td, h1, h2), header a')]
    .filter(one => one.checkVisibility({visibilityProperty: true, opacityProperty: true}))
    .filter(one => one.getBoundingClientRect().right > innerWidth
        || (one.clientWidth > 1 && one.scrollWidth > one.clientWidth + 1
            && one.dataset.testid != 'stPopoverButton'))
    .map(one => one.outerHTML)"""


# Boxes and ticks are placed by a style sheet: each must lie on the row of its own field.
ASTRAY = """() => [...document.querySelectorAll('[class*="-grid"] > *')].filter(one => {
    const name = one.className.match(/st-key-(?:absent-(\\w+)|box-(\\w+)-2)/);
    const box = name && document.querySelector(`.st-key-box-${name[1] ?? name[2]}`);
    const middle = part => part.offsetTop + part.offsetHeight / 2;
    return box && (Math.abs(middle(box) - middle(one)) > 4 || one.offsetLeft < box.offsetLeft);
}).map(one => one.className)"""


def figure(visitor, model="sicula"):
    return visitor.page.locator(f"[data-risk={model}]")


def risk_of(**values):
    named = {name.split()[0].removesuffix("_min") for name in values}
    normal = {name: value for name, value in NORMAL.items() if name not in named}
    table = icu_models.score(pd.DataFrame([{"admission_type": "medical", **normal, **values}]))
    return f"{table.loc[0, 'sicula_risk']:.1%}"


def start(visitor, age=70):
    return visitor.type(age=age).click("Medical", role="radio")


def test_a_typed_patient_gets_the_commands_risk_and_is_told_what_was_left_out(visit):
    visitor = visit()
    page = visitor.page
    visitor.click("Analyse")
    expect(page.get_by_role("alert")).to_contain_text(["Age: required"])

    start(visitor).type(temperature="39,5", heart_rate=135, heart_rate_2=38, sodium=140)
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(visitor.box("potassium")).to_be_focused()
    page.locator(".st-key-absent-bilirubin label").click()
    visitor.settle()
    # No pause and no Tab between the last key and the click.
    visitor.box("gcs").press_sequentially("7")
    page.get_by_role("button", name="Analyse").click()

    patient = {"age": 70, "temperature": 39.5, "sodium": 140, "gcs": 7, "bilirubin": None}
    expected = risk_of(**patient, heart_rate_min=38, heart_rate_max=135)
    expect(figure(visitor)).to_have_text(expected)
    expect(figure(visitor)).to_be_in_viewport()
    visitor.settle()
    assert "6 of 17 variables entered" in visitor.text
    assert "averaged over similar patients: Bilirubin." in visitor.text
    assert "Left at normal: Systolic pressure, Ventilation" in visitor.text
    assert "assumes that the 10 variables left at normal were normal" in visitor.text
    assert "no basis for limiting treatment" in visitor.text
    assert "Out of date" not in visitor.text
    look = "box => ['border-style', 'background'].map(p => getComputedStyle(box)[p]).join()"
    boxes = ("sodium", "potassium", "bilirubin")
    frames = (f".st-key-box-{name} [data-testid=stTextInputRootElement]" for name in boxes)
    assert len({page.locator(frame).evaluate(look) for frame in frames}) == 3

    visitor.click("Copy for notes")
    notes = page.get_by_role("dialog").locator("code").inner_text()
    for line in (expected, "Heart rate: 135/min and 38/min", "39,5 °C", SiculaModel.load().name):
        assert line in notes
    page.keyboard.press("Escape")

    visitor.settle().box("gcs").fill("12")
    expect(page.get_by_role("alert")).to_contain_text(["Out of date"])
    expect(page.get_by_role("button", name="Copy for notes")).to_have_count(0)
    visitor.type(temperature="98.9")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text(["98.9"])
    expect(page.get_by_role("alert")).to_have_count(1)
    expect(figure(visitor)).to_have_count(0)

    visitor.click("Reset")
    expect(visitor.box("age")).to_have_value("")
    expect(visitor.box("bilirubin")).to_be_enabled()


def test_a_number_keeps_its_meaning_across_units_and_pages(visit):
    visitor = start(visit().click("UK", role="radio"))
    visitor.type(bilirubin=20, bun=20).click("Analyse")
    before = figure(visitor).inner_text()
    assert before == risk_of(age=70, **{"bilirubin (umol/L)": 20, "bun (urea mmol/L)": 20})

    visitor.click("US", role="radio").click("Convert the numbers").go_to("Compare scores")
    expect(visitor.box("bun")).to_have_value("56")
    expect(visitor.box("bilirubin")).to_have_value("1.17")
    visitor.click("Analyse")
    expect(figure(visitor)).to_have_text(before)
    expect(figure(visitor, "sofa")).to_have_text("1")  # 1.17 typed in mg/dL would be 0

    visitor.type(platelets=15).go_to("Mortality risk").click("UK", role="radio")
    expect(visitor.box("bilirubin")).to_have_value("20")
    visitor.go_to("Compare scores")
    assert "Out of date" in visitor.text
    expect(figure(visitor.click("Analyse"), "sofa")).to_have_text("5")


def test_the_papers_patients_load_with_its_figures_beside_ours(visit):
    visitor = visit("compare")
    saps2 = visitor.page.locator(".cards > div").first
    for patient, ours, points, paper in (
        ("Patient 1", "46.1%", 50, "46.1%"),
        ("Patient 2", "41.5%", 48, "41.5%"),
        ("Patient 3", "14.0%", 33, "21.3%"),
    ):
        visitor.click(patient)
        expect(saps2).to_contain_text(f"{ours}{points} pointsPaper: {paper}")
    expect(saps2).to_be_in_viewport()
    assert "band below" in visitor.text
    visitor.type(age=50).click("Analyse")
    assert "Paper:" not in visitor.text


def test_the_curve_and_the_card_open_and_nothing_is_clipped_on_a_tablet(visit):
    visitor = visit(size=TABLET).click("Load an example")
    assert "Made-up example" in visitor.text
    assert visitor.page.evaluate(CLIPPED) == []
    dialog = visitor.page.get_by_role("dialog")
    visitor.click("Risk by one variable")
    expect(dialog.locator(".scatterlayer .js-line")).to_have_count(1)
    expect(dialog).to_contain_text("not the effect of treatment")
    visitor.page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    visitor.settle().click("Model card")
    expect(dialog).to_contain_text("PhysioNet")
    visitor.page.keyboard.press("Escape")
    assert visitor.settle().go_to("Compare scores").page.evaluate(CLIPPED) == []
    assert visitor.page.evaluate(ASTRAY) == []
    expect(visitor.click("Analyse").page.locator(".risk-chart")).to_be_in_viewport(ratio=1)


def test_a_model_file_is_used_and_named_and_a_bad_one_is_refused(visit):
    visitor = visit().click("Load an example")
    shipped = figure(visitor).inner_text()
    visitor.page.locator(".st-key-model-sicula-menu button").first.click()
    visitor.settle().upload({"bad.icumodel": "not a model"})
    expect(visitor.page.get_by_test_id("stAlertContentError")).to_be_visible()
    own = SiculaModel.load().recalibrated(-1, 1, "<b>Ward</b> 9")
    visitor.upload({"own.icumodel": own.to_bytes()})
    expect(visitor.page.locator(".answer")).to_contain_text("<b>Ward</b> 9")
    assert float(figure(visitor).inner_text()[:-1]) < float(shipped[:-1])


TABLE = """MRN,age,admission_type,urea,mystery,temperature,gcs
007,81,medical,20,135,98.9,6
008,45,scheduled_surgical,5,80,37,15
"""


def test_an_upload_is_questioned_corrected_downloaded_and_opened_in_the_form(visit, tmp_path):
    visitor = visit("compare").click("Upload a table", role="radio")
    page = visitor.page
    visitor.upload({"ward.csv": TABLE}).click("mmol/L")
    assert "1 value left out" in visitor.text
    page.get_by_text("see how it was read").click()
    visitor.settle().choose("Column to correct", "mystery").choose("Read as", "Heart rate")
    visitor.click("Apply")
    (tmp_path / "mapping.json").write_bytes(visitor.download("Download the mapping"))
    (tmp_path / "ward.csv").write_text(TABLE)
    expected = icu_models.score(tmp_path / "ward.csv", mapping=tmp_path / "mapping.json")
    assert expected.loc[0, "saps2"] == 18 + 6 + 6 + 4 + 13

    assert "Which unit" in visitor.click("Undo corrections").text
    saved = {"mapping.json": (tmp_path / "mapping.json").read_bytes()}
    visitor.upload(saved, within=page.get_by_test_id("stFileUploader").last)
    visitor.go_to("Mortality risk").go_to("Compare scores")
    table = pd.read_csv(io.BytesIO(visitor.download("Download CSV")), dtype={"patient_id": str})
    assert table["patient_id"].tolist() == ["007", "008"]
    assert table["sicula_risk"].tolist() == pytest.approx(expected["sicula_risk"], abs=1e-6)

    # Sorted by risk, the second row of the file comes first, so the first one is now second.
    visitor.click_cell(x=160, row=-1).click_cell(x=40, row=1)
    expect(figure(visitor)).to_have_text(f"{expected.loc[0, 'sicula_risk']:.1%}")
    expect(visitor.box("bun")).to_have_value("20")
    assert "Patient 007" in visitor.text
    assert "98.9" in visitor.text
