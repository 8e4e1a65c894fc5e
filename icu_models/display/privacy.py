"""Keeps patients off the disk, out of the log and away from other hosts."""

import logging
import threading
import traceback
import warnings
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from icu_models.display import internals

# The browser itself then refuses any other host, whatever a library or a file asks for.
CONTENT_POLICY = (
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
)


def protect_process() -> None:
    """Change the defaults of Starlette, Streamlit and logging that no setting reaches."""
    internals.patch()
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
    elif internals.session_id() is not None:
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
            await send(message)

        await app(scope, receive, send_with_headers)

    return serve


MIDDLEWARE = [Middleware(_private_headers)]
