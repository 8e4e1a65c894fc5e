"""Downloads that have no address: a file travels down its own visitor's connection.

`st.download_button` serves files to anyone who has their address, after the tab has closed, and
takes two large files for the same one if three samples of them agree.
"""

from codecs import BOM_UTF8
from collections.abc import Callable
from typing import Any
from uuid import uuid4

import streamlit as st

from icu_models.display.shell import explain_error
from icu_models.errors import Refusal
from icu_models.readers import memory

# The data is the file's name, a line break, and its content.
_SAVE = """
const saved = new Set();
export default function ({ data, key }) {
    if (saved.has(key)) return;
    saved.add(key);
    const end = data.indexOf(10), link = document.createElement("a");
    const file = new Blob([data.subarray(end + 1)], { type: "application/octet-stream" });
    link.download = new TextDecoder().decode(data.subarray(0, end));
    link.href = URL.createObjectURL(file);
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
"""


def offer_download(label: str, make: Callable[[], bytes], file_name: str, **button: Any) -> None:
    """A button that saves `make()`, called only when it is pressed. `button` is `st.button`'s."""
    with st.container(width="content"):
        _offer(label, make, file_name, {"icon": ":material/download:", **button})


@st.fragment
def _offer(label: str, make: Callable[[], bytes], file_name: str, button: dict[str, Any]) -> None:
    if not st.button(label, **button):
        return
    try:
        with st.spinner("Preparing the file"), memory.within(memory.APP):
            content = make()
    except Refusal as refusal:
        explain_error(refusal)
        return
    # Without this mark Excel reads UTF-8 as the computer's own code page.
    mark = BOM_UTF8 if file_name.endswith(".csv") and not content.startswith(BOM_UTF8) else b""
    save = st.components.v2.component("download", js=_SAVE)
    save(key=f"download-{uuid4()}", data=b"".join([file_name.encode(), b"\n", mark, content]))
