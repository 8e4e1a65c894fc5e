"""A lost connection changes no number, and a visitor who has gone leaves nothing behind."""

import time
import zipfile

import psutil
import pytest
from playwright.sync_api import expect

from icu_models.mortality.model.sicula import SiculaModel
from tests.browser.driver import PATIENCE_MS, Server, Visitor
from tests.browser.proxy import Proxy

TIME_ALLOWED = 2
EMPTIED = "This page was emptied"


@pytest.fixture(scope="module")
def impatient(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("impatient")
    with Server(folder, STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL=str(TIME_ALLOWED)) as server:
        yield server


def analyse_in_uk_units(visitor):
    visitor.click("UK", role="radio").type(age=70, bun="18,4", bilirubin=18)
    return visitor.click("Medical", role="radio").click("Analyse")


def risk(visitor):
    return visitor.page.locator("[data-risk=sicula]")


def go_offline(visitor, proxy, seconds):
    with proxy.cut():
        expect(visitor.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)
        time.sleep(seconds)


def test_units_model_files_and_downloads_survive_a_pause(visit, server):
    with Proxy(server) as proxy:
        visitor = visit("compare", server=proxy).click("Upload a table", role="radio")
        visitor.upload({"ward.csv": "patient_id,age,gcs\nAda,70,9\n"}).go_to("Mortality risk")
        visitor.use_model(SiculaModel.load().to_bytes())
        before = risk(analyse_in_uk_units(visitor)).inner_text()

        go_offline(visitor, proxy, TIME_ALLOWED + 1)
        assert risk(visitor.settle().click("Analyse")).inner_text() == before
        assert "Your model" in visitor.text
        assert EMPTIED not in visitor.text

        go_offline(visitor.go_to("Compare scores"), proxy, 0)
        assert b"Ada" in visitor.settle().download("Download CSV")


def test_when_the_time_is_up_the_page_empties_itself_and_says_why(visit, impatient):
    with Proxy(impatient) as proxy:
        visitor = analyse_in_uk_units(visit("compare", server=proxy))
        before = risk(visitor).inner_text()

        go_offline(visitor, proxy, TIME_ALLOWED + 1)
        expect(visitor.page.get_by_text(EMPTIED)).to_be_in_viewport()
        expect(visitor.settle().box("bun")).to_have_value("")
        expect(risk(visitor)).to_have_count(0)
        assert visitor.page.url.endswith("/compare")

        assert risk(analyse_in_uk_units(visitor)).inner_text() == before
        assert EMPTIED not in visitor.open("compare").text


@pytest.mark.parametrize("leave", [Visitor.close, lambda visitor: visitor.click("Clear")])
def test_a_closed_or_cleared_upload_leaves_the_memory(visit, impatient, tmp_path, leave):
    process, size = psutil.Process(impatient.process.pid), 100_000_000
    # The reader passes over a hidden file, so this upload is large and yet quick to score.
    with zipfile.ZipFile(tmp_path / "ward.zip", "w") as archive:
        archive.writestr("ward.csv", "patient_id,age,gcs\nAda,70,9\n")
        archive.writestr(".ballast", bytes(size))
    visitor = visit("compare", server=impatient).click("Upload a table", role="radio")
    visitor.upload({"ward.csv": "patient_id,age,gcs\nAda,70,9\n"})
    most = process.memory_info().rss + size / 2

    visitor.click("Clear").upload(tmp_path / "ward.zip")
    expect(visitor.page.get_by_text("1 stay scored")).to_be_visible()
    assert process.memory_info().rss > most
    leave(visitor.settle())
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while process.memory_info().rss > most and time.monotonic() < deadline:
        time.sleep(0.2)
    assert process.memory_info().rss <= most
