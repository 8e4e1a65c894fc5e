"""Patients stay with their own visitor: not on disk, in the log, or on another host."""

import sys
import urllib.request

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import Server

SECRET = "Zebedee-Quux-4471"

# The app, reporting every file that Python opens for writing, and with a fault in SOFA that
# quotes the patient, as a library's error might.
WATCHED_APP = """
import os, sys, warnings
from icu_models.mortality import scoring
from icu_models.cli.main import main

def report_writing(event, details):
    if event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
        if "__pycache__" not in str(details[0]):
            print("WROTE", details[0])

def first_day(*records, working=scoring.first_day):
    table = working(*records)
    if table["age"].iloc[0] == 99:
        warnings.warn(table["patient_id"].iloc[0])
        raise KeyError(table["patient_id"].iloc[0])
    return table

scoring.first_day = first_day
sys.addaudithook(report_writing)
main()
"""


def test_two_visitors_never_see_each_others_patients(visit):
    first, second = visit("compare"), visit("compare")
    first.type(age=91).click("Medical", role="radio").click("Analyse")
    expect(second.settle().box("age")).to_have_value("")
    assert "Risk of death" in first.text
    assert "Risk of death" not in second.click("Analyse").text

    for visitor, name in ((first, "Ada"), (second, "Ben")):
        visitor.click("Upload a table", role="radio")
        assert "scored" not in visitor.text
        visitor.upload({"ward.csv": f"patient_id,age,gcs\n{name},70,9\n"})
    for visitor, own, other in ((first, b"Ada", b"Ben"), (second, b"Ben", b"Ada")):
        scores = visitor.download("Download CSV")
        assert own in scores
        assert other not in scores


def test_large_downloads_that_differ_in_one_value_are_each_their_visitors_own(visit):
    for gcs, points in ((12, 5 + 3), (11, 5 + 4)):
        rows = "".join(f"{row:05},70,{gcs if row == 3000 else 15}\n" for row in range(12_000))
        visitor = visit("compare").click("Upload a table", role="radio")
        visitor.upload({"ward.csv": f"patient_id,age,gcs\n{rows}"})
        requests = []
        visitor.page.on("request", lambda request, seen=requests: seen.append(request.url))
        with visitor.page.expect_download() as started:
            visitor.click("Download CSV")
        assert started.value.path().stat().st_size > 2**20
        assert pd.read_csv(started.value.path()).loc[3000, "apache2"] == points
        # It has no address on the server, at which someone else could ask for it.
        assert started.value.url.startswith("blob:")
        assert [url for url in requests if url.startswith("http") and "/static/" not in url] == []


def test_a_table_has_no_export_of_its_own_which_would_keep_formulas(visit):
    visitor = visit("compare").click("Upload a table", role="radio").click("Load an example")
    table = visitor.page.get_by_test_id("stDataFrame")
    table.hover()
    expect(table.get_by_role("button", name="Search")).to_be_visible()
    expect(table.get_by_role("button", name="Download")).to_have_count(0)


def test_no_patient_reaches_the_disk_or_the_log_even_after_an_error(visit, tmp_path):
    rows = "".join(f"{SECRET}-{'x' * 200}{row},70,88\n" for row in range(6000))
    assert len(rows) > 2**20
    with Server(tmp_path, launcher=("-c", WATCHED_APP)) as server:
        # The first request to a fresh server is a deep link, and must still get the whole app.
        visitor = visit("compare", server=server)
        assert "not a medical device" in visitor.text
        visitor.click("Upload a table", role="radio")
        visitor.upload({"large.csv": f"patient_id,age,heart_rate\n{rows}"})
        expect(visitor.page.get_by_text("6,000 stays scored")).to_be_visible()
        assert visitor.download("Download Excel").startswith(b"PK")

        visitor.click("Clear").upload({f"{SECRET}.csv": f"patient_id,age,gcs\n{SECRET},99,9\n"})
        expect(visitor.page.get_by_text("Something went wrong")).to_be_visible()
    log = server.log.read_text()
    assert "KeyError" in log
    assert "UserWarning" in log
    assert "WROTE" not in log
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert [path for path in files if SECRET.encode() in path.read_bytes()] == []


def test_text_from_a_file_stays_text(visit):
    markup = "<img src=x id=planted> ![a](/planted) **bold** :red[b] $c$ www.planted.test"
    visitor = visit("compare").click("Upload a table", role="radio")
    page = visitor.page
    table = f"patient_id,age,gcs,{markup}\n{markup},70,{markup},1\n=1+1,60,15,1\n"
    visitor.upload({"**bold** ![a](planted).csv": table})
    page.get_by_text("see how it was read").click()
    assert "**bold** ![a](planted).csv" in visitor.settle().text
    planted = page.locator("#planted, [src*=planted], [href*=planted], .katex")
    expect(planted).to_have_count(0)
    page.get_by_text("With every point and value").click()
    assert b"'=1+1" in visitor.settle().download("Download CSV")

    visitor.click_cell(x=40, row=0)
    expect(page.locator(".source")).to_have_text(f"Patient {markup}")
    expect(page.locator(".warning", has_text="<img src=x")).to_be_visible()
    expect(planted).to_have_count(0)


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS shows sockets only to root")
def test_the_server_listens_on_loopback_and_tells_browsers_to_ask_no_other_host(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}

    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(server.url) as page:
        assert page.headers["content-security-policy"].startswith("default-src 'self'")
