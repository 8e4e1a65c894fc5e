"""Switching stay in a real browser, against a Streamlit app that redraws the same stored figure."""

import io
import statistics
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.io
from playwright.sync_api import Browser, sync_playwright

from benchmarks.measure import Result, show
from benchmarks.pages import BLANK_LAUNCHER, megabytes
from icu_models.readers.read import read
from icu_models.sepsis.trajectory import follow
from icu_models.sepsis.ui.source import EXAMPLES
from icu_models.sepsis.viewer.charts.timeline import timeline
from icu_models.sepsis.viewer.stay import Stay
from icu_models.sepsis.viewer.ward import Ward
from tests.browser.driver import Server, Visitor, find_browser
from tests.browser.ward import open_stay

CLICKS = 15
EXAMPLE_HOURS = 79

# A new key, or the browser would see that nothing has changed and draw nothing.
REDRAWING_APP = """
import time
import plotly.io
import streamlit as st
st.set_page_config(layout="wide")
st.button("Next")
figure = st.cache_resource(plotly.io.read_json)("figure.json")
st.plotly_chart(figure, theme=None, width=990, key=str(time.time_ns()))
"""
# Timed inside the page: from the click to the frame after the last change to anything on it.
CLICK = """async () => {
    const charts = () => document.querySelectorAll(".js-plotly-plot");
    const before = charts()[0], start = performance.now();
    let changed = false, last = start;
    const watch = new MutationObserver(() => changed = true);
    const page = document.querySelector("[data-testid=stMain]");
    watch.observe(page, {subtree: true, childList: true, characterData: true});
    [...document.querySelectorAll("button")].find(b => b.innerText.trim() === "Next").click();
    const drawn = () => !before.isConnected && charts()[0]?.querySelector(".scatterlayer .trace");
    while (changed || !drawn() || performance.now() - last < 700) {
        await new Promise(requestAnimationFrame);
        if (changed) [changed, last] = [false, performance.now()];
    }
    watch.disconnect();
    return (last - start) / 1000;
}"""


def cohort(stays: int, days: int | None = None) -> str:
    """Noisy copies of the made-up shock stay, each repeated to fill `days`."""
    example = pd.read_csv(EXAMPLES["Decline into shock"][0], parse_dates=["time"])
    lap = pd.Timedelta(hours=EXAMPLE_HOURS)
    laps = range(-(-days * 24 // EXAMPLE_HOURS) if days else 1)
    one = pd.concat(example.assign(time=example["time"] + number * lap) for number in laps)
    table = pd.concat([one.assign(patient_id=f"S{n}") for n in range(stays)], ignore_index=True)
    random = np.random.default_rng(0)
    for name in ("heart_rate", "systolic_bp", "respiratory_rate"):
        table[name] += random.integers(-3, 4, len(table))
    return table.to_csv(index=False)


def switch(browser: Browser, work: str, file: str, target: float | None) -> Result:
    figure = timeline(Stay(Ward(follow(read(pd.read_csv(io.StringIO(file))))), 0))
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        Path(theirs, "blank.py").write_text(REDRAWING_APP)
        plotly.io.write_json(figure, Path(theirs, "figure.json"))
        with Server(ours) as server, Server(theirs, launcher=("-c", BLANK_LAUNCHER)) as redrawing:
            visitor = Visitor(browser, server.url).open("trajectory").upload({"ward.csv": file})
            open_stay(visitor, 0)
            baseline = Visitor(browser, redrawing.url).open()
            baseline.page.wait_for_selector(".scatterlayer .trace")
            runs = [
                [each.settle().page.evaluate(CLICK) for each in (visitor, baseline)]
                for _ in range(CLICKS)
            ]
            seconds, baseline_seconds = map(statistics.median, zip(*runs, strict=True))
            visitor.close()
            baseline.close()
            return Result(work, seconds, baseline_seconds, target, megabytes(server))


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        results = [
            switch(browser, "page: switch stay, 1,000 stays", cohort(1000), 1.25),
            switch(browser, "page: switch stay, 120 days each", cohort(3, days=120), None),
        ]
    show(results)


if __name__ == "__main__":
    main()
