"""A real server and a real browser. The helpers are in `driver.py`."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driver import PATIENCE_MS, Server, Visitor, find_browser


@pytest.fixture(scope="session")
def browser(unavailable):
    program = find_browser()
    if program is None:
        unavailable("no Chromium was found: install one, or set ICU_MODELS_BROWSER to its path")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        # Emulating a graphics card costs more than drawing directly.
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-gpu-compositing"]
        )


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a page as a new visitor. A request to any other host fails the test."""
    visitors = []

    def open_page(path="", size=(1366, 768), server=server):
        visitors.append(Visitor(browser, server.url, size))
        return visitors[-1].open(path)

    yield open_page
    for visitor in visitors:
        visitor.close()
    assert [url for visitor in visitors for url in visitor.foreign_requests] == []
