"""Starts the app as a user does, and drives it as a visitor does."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

BROWSER_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
PATIENCE_MS = 45_000
LAPTOP, TABLET = (1366, 768), (820, 1180)

# True once Streamlit has been idle, with every element drawn, for a fifth of a second.
SETTLED = """() => {
    const idle = document.querySelector(
        '[data-test-script-state="notRunning"][data-test-connection-state="CONNECTED"]')
        && document.querySelector('[data-testid="stElementContainer"]')
        && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]');
    if (!idle || !window.idleSince) window.idleSince = performance.now();
    return idle && performance.now() - window.idleSince > 200;
}"""


def find_browser():
    """The path of an installed Chromium, or None."""
    names = filter(None, [os.environ.get("ICU_MODELS_BROWSER"), *BROWSER_NAMES])
    return next(filter(None, map(shutil.which, names)), None)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """`icu-models app`, whose home, working and temporary folder is `folder`."""

    def __init__(
        self,
        folder,
        *options,
        python=sys.executable,
        launcher=("-m", "icu_models"),
        port=None,
        **variables,
    ):
        self.folder = Path(folder)
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / "output.log"
        arguments = ["app", "--no-browser", "--port", str(self.port), *options]
        own_folders = dict.fromkeys(["HOME", "TMPDIR"], str(folder))
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [python, "-u", *launcher, *arguments],
                cwd=folder,
                env=os.environ | own_folders | variables,
                stdout=log,
                stderr=log,
            )

    def __enter__(self):
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while self.process.poll() is None and time.monotonic() < deadline:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.05)
        self.process.kill()
        raise RuntimeError(f"The app did not start:\n{self.log.read_text()}")

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()


def _payload(name, data):
    content = data.encode() if isinstance(data, str) else data
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


class Visitor:
    """One person's browser window. `page` is Playwright's."""

    def __init__(self, browser, url, size=LAPTOP):
        self.url = url
        self.foreign_requests = []
        self.context = browser.new_context(viewport={"width": size[0], "height": size[1]})
        self.context.set_default_timeout(PATIENCE_MS)
        self.page = self.context.new_page()
        self.page.on("request", self._note)
        self.page.on("websocket", self._note)

    def _note(self, request):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob") and address.hostname != "127.0.0.1":
            self.foreign_requests.append(request.url)

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        return self.settle()

    def settle(self):
        """Waits until the page has stopped changing."""
        self.page.evaluate("window.idleSince = 0")
        self.page.wait_for_function(SETTLED, polling=25)
        return self

    def go_to(self, title):
        """Switches page through the menu, keeping the session."""
        self.page.get_by_role("link", name=title, exact=True).first.click()
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def type(self, **texts):
        """Types in the form's boxes, named after their variables; `sodium_2` is the second one."""
        for name, text in texts.items():
            self.box(name).fill(str(text))
        return self

    def box(self, name):
        return self.page.locator(f".st-key-box-{re.sub('_2$', '-2', name)} input")

    def choose(self, label, option):
        """Picks an option of a select box."""
        self.settle().page.get_by_role("combobox", name=label).first.click()
        self.page.keyboard.type(option)
        # The list moves while it is being filtered.
        self.settle().page.get_by_role("option", name=option).first.click()
        return self.settle()

    def click_cell(self, x, row):
        """Clicks in the last table, which is a canvas. Row -1 holds the headings."""
        grid, place = self.page.locator(".dvn-scroller").last, {"x": x, "y": 50 + 33 * row}
        grid.hover(position=place)
        grid.click(position=place, delay=100)
        return self.settle()

    def upload(self, files, within=None):
        """Uploads `{name: text or bytes}` or paths, through the first uploader `within`."""
        payloads = [*map(_payload, files, files.values())] if isinstance(files, dict) else files
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            (within or self.page).locator("input[type=file]").first.set_input_files(payloads)
        self.page.wait_for_timeout(300)
        return self.settle()

    def use_model(self, data):
        """Gives a model file to the page's Model button, and returns what the page said."""
        self.page.get_by_role("button", name=re.compile("^(Your model|Model$)")).click()
        menu = self.settle().page.get_by_test_id("stPopoverBody")
        self.upload({"own.icumodel": data}, within=menu)
        said = self.text
        self.page.keyboard.press("Escape")
        self.settle()
        return said

    def download(self, name):
        """The bytes that a download button gives."""
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        return started.value.path().read_bytes()

    @property
    def text(self):
        return self.page.locator("body").inner_text().replace("\u2060", "")

    def close(self):
        self.context.close()
