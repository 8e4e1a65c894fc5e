"""Drives an ordinary Firefox over WebDriver BiDi, which needs no other program.

Playwright drives only a Firefox of its own making, which is not in any system's packages.
"""

import json
import os
import shutil
import subprocess
import time
from contextlib import ExitStack, suppress
from itertools import count

from websockets.sync.client import connect

from tests.browser.driver import LAPTOP, PATIENCE_MS, SETTLED, free_port

# The first element that can be seen, matches a selector and holds a text.
FIND = """(selector, text) => [...document.querySelectorAll(selector)].find(one =>
    (one.type === "file" || one.checkVisibility()) && one.textContent.includes(text))"""


def find_firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


def until(condition):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := condition()):
        assert time.monotonic() < deadline, "Firefox never got there"
        time.sleep(0.05)
    return found


class Firefox:
    """One window, whose home, profile and downloads are in `folder`."""

    def __init__(self, folder):
        self._folder, self._numbers, self._exits = folder, count(), ExitStack()
        self._downloads = folder / "downloads"

    def __enter__(self):
        self._downloads.mkdir()
        settings = {"browser.download.folderList": 2, "browser.download.dir": str(self._downloads)}
        lines = (f"user_pref({json.dumps(list(pair))[1:-1]});" for pair in settings.items())
        (self._folder / "user.js").write_text("\n".join(lines))
        port = free_port()
        options = ["--headless", "--profile", self._folder, "--remote-debugging-port", str(port)]
        with self._exits as exits:
            process = subprocess.Popen(
                [find_firefox(), *options],
                env=os.environ | {"HOME": str(self._folder)},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            exits.enter_context(process)
            exits.callback(process.terminate)
            self._socket = exits.enter_context(until(lambda: _connection(port)))
            self._send("session.new", capabilities={})
            self._tab = self._send("browsingContext.create", type="tab")["context"]
            size = {"width": LAPTOP[0], "height": LAPTOP[1]}
            self._send("browsingContext.setViewport", context=self._tab, viewport=size)
            self._exits = exits.pop_all()
        return self

    def __exit__(self, *error):
        self._exits.close()

    def open(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")
        return self.settle()

    def settle(self):
        self._call("() => window.idleSince = 0")
        until(lambda: self._call(f"() => Boolean(({SETTLED})())")["value"])
        return self

    def find(self, selector, text=""):
        """Waits for an element, and gives a reference to it."""
        return {"sharedId": until(lambda: self._call(FIND, selector, text).get("sharedId"))}

    def click(self, text, selector="button, a"):
        element = self.find(selector, text)
        self._call("one => one.scrollIntoView({block: 'center'})", element)
        origin = {"type": "element", "element": element}
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        press = [{"type": step, "button": 0} for step in ("pointerDown", "pointerUp")]
        self._act("pointer", [move, *press])
        return self.settle()

    def type(self, **texts):
        for name, text in texts.items():
            self.click("", f".st-key-box-{name} input")
            steps = ("keyDown", "keyUp")
            self._act("key", [{"type": step, "value": key} for key in text for step in steps])
        return self

    def upload(self, path):
        box = self.find("input[type=file]")
        self._send("input.setFiles", context=self._tab, element=box, files=[str(path)])
        self.find("button", path.name)
        return self.settle()

    def download(self, label, file_name):
        self.click(label)
        path = self._downloads / file_name
        until(lambda: path.exists() and path.stat().st_size)
        until(lambda: not any(self._downloads.glob("*.part")))
        return path.read_bytes()

    def text(self, selector="body"):
        return self._call("one => one.innerText", self.find(selector))["value"]

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._tab, actions=[source])

    def _call(self, function, *arguments):
        given = [{"type": "string", "value": a} if isinstance(a, str) else a for a in arguments]
        answer = self._send(
            "script.callFunction",
            functionDeclaration=function,
            arguments=given,
            target={"context": self._tab},
            awaitPromise=False,
        )
        return answer["result"]

    def _send(self, method, **params):
        message = {"id": next(self._numbers), "method": method, "params": params}
        self._socket.send(json.dumps(message))
        answer = json.loads(self._socket.recv(PATIENCE_MS / 1000))
        assert answer["type"] == "success", answer
        return answer["result"]


def _connection(port):
    with suppress(OSError):
        return connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None)
