"""Figures as they are printed, and the server's settings."""

import argparse
import tomllib

import numpy as np
import pytest

from icu_models.cli import app
from icu_models.display.paths import APP_FOLDER
from icu_models.mortality.ui.result.risk import in_words, percent, tenths_that_add_up
from icu_models.readers.limits import MAX_UPLOAD_BYTES, MEGABYTE


@pytest.mark.parametrize(
    ("risk", "figure", "words"),
    [
        (0.294, "29.4%", "About 29 in 100"),
        (0.0001, "<0.1%", "Fewer than 1 in 100"),
        (0.9999, ">99.9%", "More than 99 in 100"),
    ],
)
def test_a_risk_is_never_printed_as_certain(risk, figure, words):
    assert percent(risk) == figure
    assert in_words(risk, "Ward 9").startswith(words)


def test_printed_steps_add_up_to_the_printed_risk():
    random = np.random.default_rng(0)
    for _ in range(300):
        steps = random.uniform(-0.001, 0.04, 18) * (random.random(18) < 0.5)
        start = random.uniform(0.01, 0.03)
        end = start + steps.sum()
        tenths = tenths_that_add_up(start, steps, end)
        printed = float(percent(start)[:-1]) + tenths.sum() / 10
        assert printed == pytest.approx(float(percent(end)[:-1]))
        assert np.abs(tenths - steps * 1000).max() <= 1
        assert not tenths[steps == 0].any()


def settings(*options):
    parser = argparse.ArgumentParser()
    app.add_arguments(parser)
    return app.server_settings(parser.parse_args(options))


def test_only_loopback_is_served_unless_a_host_is_named():
    loopback = ["localhost", "127.0.0.1", "::1"]
    assert settings() == {"server.address": "127.0.0.1", "server.allowedHosts": loopback}
    behind_proxy = settings("--allow-host", "icu.example.org")
    assert behind_proxy["server.address"] == "127.0.0.1"
    assert behind_proxy["server.allowedHosts"] == [*loopback, "icu.example.org"]
    assert settings("--host", "0.0.0.0")["server.address"] == "0.0.0.0"


def test_the_browser_is_told_the_readers_upload_limit():
    config = tomllib.loads((APP_FOLDER / ".streamlit" / "config.toml").read_text())
    assert config["server"]["maxUploadSize"] == MAX_UPLOAD_BYTES // MEGABYTE
