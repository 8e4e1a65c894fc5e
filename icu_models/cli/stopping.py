"""Ctrl-C, `kill` and a closed terminal all unwind a command, which ends its workers and tidies."""

import signal
import threading
from collections.abc import Callable

SIGNALS = [one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def run_until_stopped(command: Callable[[], int]) -> int:
    """The command's exit status or, as in a shell, 128 plus the signal that stopped it."""
    if threading.current_thread() is not threading.main_thread():
        return command()
    received = []

    def unwind(number: int, frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    # What `nohup` has set to be ignored stays ignored.
    heeded = [one for one in SIGNALS if signal.getsignal(one) != signal.SIG_IGN]
    earlier = {one: signal.signal(one, unwind) for one in heeded}
    try:
        return command()
    except BaseException:
        # A library that is interrupted while it loads raises an error of its own.
        if not received:
            raise
        return 128 + received[0]
    finally:
        for one, handler in earlier.items():
            signal.signal(one, handler)
