"""Compiles the inner loops. Importing this module imports numba."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        return njit(function, cache=True, nogil=True)
    except RuntimeError:
        # No folder can be written to, as in a read-only container: compile in every process.
        return njit(function, nogil=True)
