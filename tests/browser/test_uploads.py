"""Files, answers and models stay in force until the visitor takes them back."""

import io
from codecs import BOM_UTF8

import pandas as pd
from playwright.sync_api import expect

from icu_models.mortality.model.sicula import SiculaModel
from icu_models.readers.mapping import Mapping

JANUARY, FEBRUARY = "zq,age,gcs\nH71,70,9\nH72,50,15\n", "zq,age,gcs\nH73,60,12\n"
MAPPING = Mapping().with_column("zq", "patient_id").to_bytes()


def table_page(visit):
    return visit("compare").click("Upload a table", role="radio")


def patients(visitor):
    return pd.read_csv(io.BytesIO(visitor.download("Download CSV")))["patient_id"].tolist()


def in_use(visitor):
    return visitor.page.locator("[class*=st-key-in-force] button p")


def test_files_add_up_across_pages_under_the_mapping_that_came_with_the_first(visit):
    visitor = table_page(visit).upload({"january.csv": JANUARY, "ours.json": MAPPING})
    assert patients(visitor) == ["H71", "H72"]

    visitor.go_to("Mortality risk").go_to("Compare scores").upload({"february.csv": FEBRUARY})
    expect(in_use(visitor)).to_have_text(["january.csv", "february.csv", "zq: patient id"])
    assert patients(visitor) == ["H71", "H72", "H73"]
    assert "Load an example" not in visitor.text

    assert patients(visitor.click("january.csv")) == ["H73"]
    expect(in_use(visitor.click("february.csv"))).to_have_text(["zq: patient id"])
    expect(in_use(visitor.click("Clear"))).to_have_count(0)


def test_a_question_offers_a_saved_mapping_which_answers_it(visit):
    visitor = table_page(visit).upload({"ward.csv": "patient_id,age,urea\nAda,70,20\n"})
    assert "Which unit" in visitor.text
    assert "mapping.json" in visitor.text
    visitor.upload({"mapping.json": Mapping().with_column("urea", "bun", "mmol/L").to_bytes()})
    assert patients(visitor) == ["Ada"]


def test_a_refused_mapping_or_model_leaves_the_one_in_use(visit):
    visitor = table_page(visit).upload({"january.csv": JANUARY, "ours.json": MAPPING})
    visitor.upload({"february.csv": FEBRUARY, "damaged.json": MAPPING[:-9]})
    assert "not valid JSON" in visitor.text
    assert patients(visitor) == ["H71", "H72", "H73"]

    visitor.use_model(SiculaModel.load().to_bytes())
    assert "model file" in visitor.use_model(b"not a model")
    assert "Your model" in visitor.go_to("Mortality risk").text


def test_a_file_that_is_too_large_is_not_dropped_in_silence(visit, tmp_path):
    (tmp_path / "january.csv").write_text(JANUARY)
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(201 << 20)
    visitor = table_page(visit).upload([tmp_path / "january.csv", tmp_path / "huge.csv"])
    expect(visitor.page.get_by_text("2 stays scored")).to_be_visible()
    assert "huge.csv" in visitor.settle().text
    assert "or smaller" in visitor.text


def test_a_csv_download_tells_excel_that_it_is_utf_8(visit):
    visitor = table_page(visit).upload({"ward.csv": "patient_id,age,gcs\nZoë Núñez,70,9\n"})
    scores = visitor.download("Download CSV")
    assert scores.startswith(BOM_UTF8 + b"patient_id")
    assert "Zoë Núñez".encode() in scores
    assert visitor.click("Templates").download("timeline").startswith(BOM_UTF8)
