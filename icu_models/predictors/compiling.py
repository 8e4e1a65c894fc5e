"""Compiles the inner loops. Importing this module imports numba."""

import os
import stat
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Kept on disk where that is safe, and otherwise compiled in every process."""
    try:
        kept = njit(function, cache=True, nogil=True)
    except RuntimeError:  # no folder can be written to, as in a read-only container
        return njit(function, nogil=True)
    # Numba's cache is a pickle, so whoever can write to it can run code as us. The same is true
    # of Python's own cache beside the source, which we already trust.
    folder, source = Path(str(kept.stats.cache_path)), Path(function.__code__.co_filename)
    is_safe = folder == source.with_name("__pycache__") or _is_ours_alone(folder.resolve())
    return kept if is_safe else njit(function, nogil=True)


def _is_ours_alone(folder: Path) -> bool:
    """Whether no other user can write in it, or put another folder in its place."""
    if os.name != "posix":
        return folder.is_relative_to(Path.home())
    for step in [*reversed(folder.parents), folder]:
        found = step.stat()
        # In a sticky folder such as /tmp, others can add their own files but not move ours.
        guarded = step != folder and found.st_mode & stat.S_ISVTX
        shared = found.st_mode & (stat.S_IWGRP | stat.S_IWOTH) and not guarded
        if shared or found.st_uid not in (0, os.geteuid()):
            return False
        if not found.st_mode & (stat.S_IXGRP | stat.S_IXOTH):
            break  # nobody else gets further
    return True
