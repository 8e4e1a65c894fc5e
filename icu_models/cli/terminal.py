"""Messages and progress, on standard error."""

import sys
import time
from typing import Any, Self

QUIET_SECONDS = 1.0


def tell(*lines: str) -> None:
    for line in lines:
        # A file's text must not reach the terminal as control codes.
        print("".join(c if c.isprintable() or c == "\n" else " " for c in line), file=sys.stderr)


class ProgressBars:
    """A progress listener that stays silent, and imports nothing, for quick commands."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._bars: dict[str, Any] = {}

    def __call__(self, label: str, done: int, total: int | None) -> None:
        if label not in self._bars:
            if time.monotonic() - self._started < QUIET_SECONDS or done == total:
                return
            from tqdm import tqdm

            # A log gets no cursor movements, and a line only now and then.
            pace = {} if sys.stderr.isatty() else {"position": 0, "mininterval": 10}
            self._bars[label] = tqdm(desc=label, total=total, initial=done, leave=False, **pace)
        bar = self._bars[label]
        bar.update(done - bar.n)
        if done == total:
            self._bars.pop(label).close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for bar in self._bars.values():
            bar.close()
