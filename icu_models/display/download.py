"""Downloads that have no address: a file travels down its own visitor's connection.

`st.download_button` serves files to anyone who has their address, after the tab has closed, and
takes two large files for the same one if three samples of them agree.
"""

import gzip
from codecs import BOM_UTF8
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any
from uuid import uuid4

import streamlit as st

from icu_models.display.text import plain
from icu_models.display.visit import visit
from icu_models.errors import Refusal
from icu_models.readers import memory

# The data is the file's name, a line break, and its content in gzip.
_SAVE = """
const saved = new Set();
export default async function ({ data, key }) {
    if (saved.has(key)) return;
    saved.add(key);
    const end = data.indexOf(10), link = document.createElement("a");
    const packed = new Blob([data.subarray(end + 1)]).stream();
    const file = await new Response(packed.pipeThrough(new DecompressionStream("gzip")), {
        headers: { "Content-Type": "application/octet-stream" },
    }).blob();
    link.download = new TextDecoder().decode(data.subarray(0, end));
    link.href = URL.createObjectURL(file);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
"""


@dataclass(eq=False)
class Download:
    """A file that was asked for. Any click ends a page's run, so the visit holds it till sent."""

    make: Callable[[], bytes]
    file_name: str
    _packed: bytes = b""
    _making: Lock = field(default_factory=Lock)

    def packed(self) -> bytes:
        """Made once: the next run waits for the one that was interrupted while making it."""
        with self._making, memory.within(memory.APP):
            self._packed = self._packed or _packed(self.make(), self.file_name)
        return self._packed


def offer_download(label: str, make: Callable[[], bytes], file_name: str, **button: Any) -> None:
    """A button that saves `make()`, called only when it is pressed. `button` is `st.button`'s."""
    with st.container(width="content"):
        _offer(label, make, file_name, {"icon": ":material/download:", **button})


def resume_downloads() -> None:
    """Send the files that an earlier run was still preparing."""
    for download in list(visit().downloads):
        st.toast(f"Still preparing {plain(download.file_name)}.")
        _send(download)


@st.fragment
def _offer(label: str, make: Callable[[], bytes], file_name: str, button: dict[str, Any]) -> None:
    if st.button(label, **button):
        visit().downloads.add(download := Download(make, file_name))
        _send(download)


def _send(download: Download) -> None:
    waiting = visit().downloads
    try:
        with st.spinner("Preparing the file"):
            data = download.file_name.encode() + b"\n" + download.packed()
        st.components.v2.component("download", js=_SAVE)(key=f"download-{uuid4()}", data=data)
    except Refusal as refusal:
        st.error(plain(refusal))
    except Exception:  # which an interruption is not
        waiting.discard(download)
        raise
    waiting.discard(download)


def _packed(content: bytes, file_name: str) -> bytes:
    """Streamlit copies a message several times, and a table packs to a small part of its size."""
    # Without this mark Excel reads UTF-8 as the computer's own code page.
    mark = BOM_UTF8 if file_name.endswith(".csv") and not content.startswith(BOM_UTF8) else b""
    return gzip.compress(mark + content, compresslevel=1)
