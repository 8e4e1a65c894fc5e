"""Files, answers and models stay in force until the visitor takes them back."""

import io
import random
from codecs import BOM_UTF8

import pandas as pd
from playwright.sync_api import expect

from icu_models.mortality.model.sicula import SiculaModel
from icu_models.readers.mapping import Mapping
from tests.browser.driver import Server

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


def test_a_corrected_copy_of_a_file_is_not_added_to_its_mistake_unasked(visit):
    visitor = table_page(visit).upload({"ward.csv": JANUARY, "ours.json": MAPPING})
    visitor.upload({"ward.csv": JANUARY.replace("H71", "H17")})
    assert "corrected copy" in visitor.text and "scored" not in visitor.text
    assert patients(visitor.click("Replace the earlier file")) == ["H17", "H72"]
    visitor.upload({"ward.csv": FEBRUARY}).click("Use both")
    assert patients(visitor) == ["H17", "H72", "H73"]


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


# The app, whose Excel file is not ready until the test says so.
SLOW_APP = """
import os, random, time
from icu_models.cli.main import main
from icu_models.display import export

def to_excel(table):
    print("MAKING")
    while not os.path.exists("go"):
        time.sleep(0.05)
    return random.Random(0).randbytes(2 << 20)

export.to_excel = to_excel
main()
"""


def test_a_slow_download_arrives_whole_though_the_visitor_has_moved_on(visit, tmp_path):
    with Server(tmp_path, launcher=("-c", SLOW_APP)) as server:
        visitor = visit("compare", server=server).click("Upload a table", role="radio")
        page = visitor.click("Load an example").page
        page.get_by_role("button", name="Download Excel").click()
        expect(page.get_by_text("Preparing the file")).to_be_visible()
        page.get_by_role("link", name="Mortality risk").click()
        expect(page.get_by_text("Still preparing scores.xlsx")).to_be_visible()
        with page.expect_download() as started:
            (tmp_path / "go").touch()
        is_whole = started.value.path().read_bytes() == random.Random(0).randbytes(2 << 20)
        assert is_whole
    assert server.log.read_text().count("MAKING") == 1


def test_a_reload_asks_first_only_while_it_would_drop_an_upload_or_a_model(visit):
    visitor, asked = table_page(visit).click("Load an example"), []
    visitor.page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))

    def reload():
        with visitor.page.expect_event("dialog"):
            visitor.page.evaluate("setTimeout(() => location.reload())")

    visitor.upload({"january.csv": JANUARY})
    reload()
    assert len(patients(visitor)) == 2
    visitor.click("Clear").use_model(SiculaModel.load().to_bytes())
    reload()
    visitor.click("Your model").click("Back to the shipped model").page.reload()
    assert asked == ["beforeunload"] * 2
