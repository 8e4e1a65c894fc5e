"""What keeps visitors' work apart, private and bounded, as far as it needs no browser."""

import re
import runpy
import subprocess
import sys
import tomllib

import pytest

from icu_models.display import internals
from icu_models.display.absence import MOST_HELD, Absent, to_end
from icu_models.display.paths import APP_FOLDER

HOUR = 3600
# The log of a thread that fails, and the answer to a page of another site, with no network.
PROTECTED = """
import socket, threading
from streamlit.web.server.server_util import is_url_from_allowed_origins
from icu_models.display.privacy import protect_process

protect_process()
socket.socket = socket.getaddrinfo = lambda *_, **__: print("reached for the network")
print(is_url_from_allowed_origins("https://other.example"))
threading.Thread(target=int, args=["Zebedee"]).start()
"""


@pytest.mark.parametrize(("owner", "name"), [one[:2] for one in internals.PATCHES])
def test_a_renamed_target_of_a_patch_stops_the_start_up(owner, name, monkeypatch):
    monkeypatch.delattr(owner, name)
    with pytest.raises(RuntimeError, match=f"has no {name}"):
        runpy.run_path(str(APP_FOLDER / "app.py"))


def test_a_foreign_origin_causes_no_request_and_a_threads_error_quotes_no_patient():
    result = subprocess.run([sys.executable, "-c", PROTECTED], capture_output=True, text=True)
    assert result.stdout == "False\n"
    assert "ValueError" in result.stderr
    assert "Zebedee" not in result.stderr


def test_no_page_has_a_download_with_an_address_or_an_uploader_of_its_own():
    sources = [*APP_FOLDER.glob("icu_models/**/*.py"), *APP_FOLDER.glob("pages/*.py")]
    pattern = re.compile(r"\.(download_button|file_uploader)\(")
    found = {(path.name, call) for path in sources for call in pattern.findall(path.read_text())}
    assert found == {("file_drop.py", "file_uploader")}


def test_work_is_kept_for_at_least_half_an_hour():
    config = tomllib.loads((APP_FOLDER / ".streamlit" / "config.toml").read_text())
    kept = config["server"]["disconnectedSessionTTL"]
    absent = [Absent("on a ward round", HOUR / 2, 3 * MOST_HELD), Absent("gone", kept, 0)]
    assert to_end(absent, kept) == ["gone"]


def test_absent_visitors_who_hold_too_much_lose_it_largest_and_oldest_first():
    absent = [
        Absent("form", 1000, 0),
        Absent("ward", 900, 10_000),
        *(
            Absent(f"cohort {minutes}", 60 * minutes, MOST_HELD // 2 - 5_000)
            for minutes in range(5)
        ),
    ]
    assert to_end(absent, HOUR) == ["cohort 4", "cohort 3"]
