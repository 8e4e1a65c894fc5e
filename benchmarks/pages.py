"""Launch, Analyse and a large upload in a real browser, against a blank Streamlit app."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.measure import MEGABYTE, Result, process, show
from icu_models.mortality.ui.form.examples import MADE_UP_STAYS
from tests.browser.driver import Server, Visitor, find_browser

LAUNCHES, CLICKS, STAYS = 5, 15, 100_000

BLANK_APP = """
import time
import streamlit as st
st.button("Analyse")
st.text(f"ran at {time.time_ns()}")
"""
BLANK_LAUNCHER = """
import sys
from streamlit.web.cli import main
main(["run", "blank.py", "--server.port", sys.argv[-1], "--server.address", "127.0.0.1",
      "--server.headless", "true", "--browser.gatherUsageStats", "false"])
"""
# Timed inside the page: from the click to the frame after the watched text has changed.
CLICK = """selector => new Promise(done => {
    const text = () => document.querySelector(selector)?.textContent;
    const before = text(), start = performance.now();
    const watch = new MutationObserver(() => {
        if (!text() || text() === before) return;
        watch.disconnect();
        requestAnimationFrame(() => done((performance.now() - start) / 1000));
    });
    watch.observe(document.body, {subtree: true, childList: true, characterData: true});
    [...document.querySelectorAll("button")].find(b => b.innerText.startsWith("Analyse")).click();
})"""


@contextmanager
def launched(browser: Browser, blank: bool) -> Iterator[tuple[Visitor, Server, float]]:
    """A new server and visitor, with the seconds from launch until the page can be used."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "blank.py").write_text(BLANK_APP)
        visitor, start = Visitor(browser, ""), time.perf_counter()
        with Server(folder, launcher=("-c", BLANK_LAUNCHER)) if blank else Server(folder) as server:
            visitor.page.goto(server.url, wait_until="commit")
            last_parts = ["[data-testid=stText]"] if blank else [".st-key-box-bilirubin input"]
            for selector in (*last_parts, "button:has-text('Analyse') >> nth=0"):
                visitor.page.wait_for_selector(selector)
            yield visitor, server, time.perf_counter() - start
        visitor.close()


def megabytes(server: Server) -> float:
    """The server's peak memory where Linux reports it, and otherwise its present memory."""
    status = Path(f"/proc/{server.process.pid}/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return psutil.Process(server.process.pid).memory_info().rss / MEGABYTE


def launch(browser: Browser) -> Result:
    ours, blanks = [], []
    for _ in range(LAUNCHES):
        with launched(browser, blank=False) as (_, server, seconds):
            ours.append(seconds)
            peak = megabytes(server)
        with launched(browser, blank=True) as (*_, seconds):
            blanks.append(seconds)
    medians = statistics.median(ours), statistics.median(blanks)
    return Result("page: launch to a usable form", *medians, 1.5, peak)


def analyse(visitor: Visitor, server: Server, blank: Visitor, title: str) -> Result:
    visitor.go_to(title)
    ours, blanks = [], []
    for click in range(CLICKS):
        visitor.type(age=25 + click * 37 % 65).page.keyboard.press("Tab")
        ours.append(visitor.settle().page.evaluate(CLICK, ".fresh [data-risk=sicula]"))
        visitor.settle()
        blanks.append(blank.page.evaluate(CLICK, "[data-testid=stText]"))
        blank.settle()
    medians = statistics.median(ours), statistics.median(blanks)
    return Result(f"page: Analyse on {title}", *medians, 3, megabytes(server))


def upload(visitor: Visitor, server: Server) -> Result:
    """From choosing the file to the table on screen, against the command on the same file."""
    random = np.random.default_rng(0)
    table = pd.read_csv(MADE_UP_STAYS).sample(STAYS, replace=True, random_state=0)
    table["patient_id"] = np.arange(STAYS)
    for name in ("age", "systolic_bp", "bun", "sodium", "urine_output", "pao2"):
        table[name] += random.integers(-5, 6, STAYS)
    path = server.folder / "stays.csv"
    table.to_csv(path, index=False)
    visitor.click("Upload a table", role="radio")
    start = time.perf_counter()
    visitor.page.locator("input[type=file]").set_input_files(path)
    visitor.page.wait_for_selector(".st-key-cohort canvas")
    seconds = time.perf_counter() - start
    command, _ = process(server.process.args[0], "-m", "icu_models", "score", path)
    return Result(
        f"page: upload {STAYS:,} stays, against score", seconds, command, None, megabytes(server)
    )


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        results = [launch(browser)]
        with (
            launched(browser, blank=True) as (blank, _, _),
            launched(browser, blank=False) as (visitor, server, _),
        ):
            visitor.click("Load an example")
            results += [
                analyse(visitor, server, blank, title)
                for title in ("Mortality risk", "Compare scores")
            ]
            results.append(upload(visitor, server))
    show(results)


if __name__ == "__main__":
    main()
