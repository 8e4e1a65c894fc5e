"""All that the app takes from Streamlit and Starlette beyond their documented interfaces."""

from typing import Any
from weakref import WeakValueDictionary

from starlette.formparsers import MultiPartParser
from streamlit import net_util, runtime
from streamlit.runtime.fragment import FragmentStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

# Zero means that an upload never rolls over to a temporary file. Streamlit asks an outside
# service for this machine's address on meeting a foreign origin.
PATCHES: tuple[tuple[Any, str, Any], ...] = (
    (MultiPartParser, "spool_max_size", 0),
    (net_util, "get_external_ip", lambda: None),
    (net_util, "get_internal_ip", lambda: None),
)
CALLED: tuple[tuple[Any, str], ...] = (
    (runtime.Runtime, "is_active_session"),
    (runtime.Runtime, "close_session"),
    (runtime.Runtime, "uploaded_file_mgr"),
    (MemoryUploadedFileManager, "remove_file"),
    (FragmentStorage, "clear"),
)
_fragments: WeakValueDictionary[str, FragmentStorage] = WeakValueDictionary()


def patch() -> None:
    """Stops the start-up if a name has gone, since setting it would then protect nothing."""
    for owner, name in (*(one[:2] for one in PATCHES), *CALLED):
        if not hasattr(owner, name):
            raise RuntimeError(
                f"{owner.__name__} has no {name}, which the app needs to keep patients private. "
                "Install the versions of Streamlit and Starlette that icu-models asks for."
            )
    for owner, name, value in PATCHES:
        setattr(owner, name, value)


def session_id() -> str | None:
    """That of the visitor whom this thread serves."""
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else None


def follow_session() -> str:
    """The present session's id, by which it can be ended later."""
    context: Any = get_script_run_ctx()
    _fragments[context.session_id] = context.fragment_storage
    return context.session_id


def is_connected(session: str) -> bool:
    return runtime.get_instance().is_active_session(session)


def end_session(session: str) -> None:
    """Call this on the server's event loop."""
    runtime.get_instance().close_session(session)
    # The last session that Streamlit served stays in memory, with its fragments' arguments.
    if (fragments := _fragments.get(session)) is not None:
        fragments.clear()


def forget_upload(file_id: str) -> None:
    """Streamlit otherwise keeps a file until its session is ended, even after Clear."""
    files: Any = runtime.get_instance().uploaded_file_mgr
    files.remove_file(session_id(), file_id)
