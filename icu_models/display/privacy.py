"""Keeps patients off the disk, out of the log and away from other hosts."""

import logging
import threading
import traceback
import warnings
from typing import Any

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import net_util
from streamlit.runtime.scriptrunner import get_script_run_ctx

# The browser itself then refuses any other host, whatever a library or a file asks for.
CONTENT_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
)


def protect_process() -> None:
    """Change the defaults of Starlette, Streamlit and logging that no setting reaches."""
    # Zero means that an upload never rolls over to a temporary file.
    MultiPartParser.spool_max_size = 0
    # Streamlit asks an outside service for this machine's address on meeting a foreign origin.
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
    logging.setLogRecordFactory(_record_without_data)
    warnings.formatwarning = _warning_without_data
    threading.excepthook = _log_thread_error


def _record_without_data(*args: Any, **kwargs: Any) -> logging.LogRecord:
    """A log record that says where something happened, but not to which values."""
    record = logging.LogRecord(*args, **kwargs)
    error = record.exc_info[1] if record.exc_info else None
    if error is not None:
        frames = "".join(traceback.format_tb(error.__traceback__))
        record.msg = f"{type(error).__name__} (its message may quote a patient)\n{frames}"
        record.args = record.exc_info = None
    elif get_script_run_ctx(suppress_warning=True) is not None:
        record.msg = f"{record.levelname} from {record.pathname}:{record.lineno}"
        record.args = None
    return record


def _log_thread_error(failure: threading.ExceptHookArgs) -> None:
    logging.getLogger(__name__).error("A thread failed", exc_info=failure.exc_value)


def _warning_without_data(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    line: str | None = None,
) -> str:
    return f"{category.__name__} from {filename}:{lineno}\n"


def _private_headers(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = CONTENT_POLICY
                headers["Referrer-Policy"] = "same-origin"
                if _is_download(scope["path"]):
                    headers["Cache-Control"] = "no-store"
            await send(message)

        await app(scope, receive, send_with_headers)

    return serve


def _is_download(path: str) -> bool:
    base = st.get_option("server.baseUrlPath").strip("/")
    return path.removeprefix(f"/{base}" if base else "").startswith("/media/")


MIDDLEWARE = [Middleware(_private_headers)]
