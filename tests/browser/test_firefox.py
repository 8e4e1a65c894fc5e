"""Each page's main path, in Firefox."""

import io
import time

import pandas as pd
import pytest

import icu_models
from icu_models.display.paths import ASSETS
from tests.browser.driver import Server
from tests.browser.firefox import Firefox, find_firefox
from tests.browser.proxy import Proxy
from tests.browser.test_form import risk_of

CHART = ".js-plotly-plot .trace"


@pytest.fixture(scope="module")
def firefox(unavailable, tmp_path_factory):
    if find_firefox() is None:
        unavailable("no Firefox was found: install one")
    with Firefox(tmp_path_factory.mktemp("firefox")) as window:
        yield window


def test_a_typed_patient_gets_the_commands_risk(firefox, server):
    firefox.open(server.url).type(age="70", gcs="9").click("Medical", "[role=radio]")
    shown = firefox.click("Analyse").text("[data-risk=sicula]")
    assert shown == risk_of(age=70, gcs=9)


def test_a_table_is_scored_and_downloaded_with_its_accents(firefox, server, tmp_path):
    ward = tmp_path / "ward.csv"
    ward.write_text("patient_id,age,gcs\nZoë,70,9\n", encoding="utf-8")
    firefox.open(f"{server.url}/compare").click("Upload a table", "[role=radio]").upload(ward)
    scores = pd.read_csv(io.BytesIO(firefox.download("Download CSV", "scores.csv")))
    assert scores["patient_id"].tolist() == ["Zoë"]
    assert scores["saps2"].tolist() == icu_models.score(ward)["saps2"].tolist()


def test_a_timeline_is_drawn(firefox, server):
    firefox.open(f"{server.url}/trajectory").upload(ASSETS / "examples" / "timeline-shock.csv")
    firefox.find(CHART)
    assert "shock" in firefox.text()


def test_a_cohort_gets_a_verdict_and_a_report(firefox, server):
    firefox.open(f"{server.url}/validate").click("Example cohort")
    assert b"These patients are made up" in firefox.download("Report", "validation.html")
    assert "Where we lose" in firefox.click("Evidence").text()


def test_a_page_whose_visit_has_ended_empties_itself(firefox, tmp_path):
    server = Server(tmp_path, STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="1")
    with server, Proxy(server) as proxy:
        firefox.open(f"{proxy.url}/compare").click("Upload a table", "[role=radio]")
        firefox.click("Load an example")
        with proxy.cut():
            time.sleep(2)
        firefox.find("[data-testid=stAlert]", "This page was emptied")
        assert "Made-up example" not in firefox.settle().text()
