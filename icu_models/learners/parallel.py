"""Independent fits on the caller's joblib backend."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from threadpoolctl import ThreadpoolController

from icu_models.progress import listening, track

Result = TypeVar("Result")
_thread_pools = cache(ThreadpoolController)


def run_all(
    work: Callable[..., Result],
    tasks: Sequence[tuple[Any, ...]],
    label: str,
    n_jobs: int | None = None,
) -> list[Result]:
    """`work(*task)` for each task, in order, with progress and the same result on any backend."""
    streams = get_active_backend()[0].supports_return_generator
    # Without max_nbytes=None, joblib writes large arrays to disk to share them.
    pool = Parallel(n_jobs, return_as="generator" if streams else "list", max_nbytes=None)
    # Tasks on threads share one limit, and each restores what it found: so they must find 1.
    with _thread_pools().limit(limits=1):
        results = pool(delayed(_on_one_thread)(work, *task) for task in tasks)
        return list(track(results, label, len(tasks)))


def _on_one_thread(work: Callable[..., Result], *arguments: Any) -> Result:
    """The number of threads changes the order of sums, and with it their last digits."""
    with _thread_pools().limit(limits=1), listening(None):
        return work(*arguments)
