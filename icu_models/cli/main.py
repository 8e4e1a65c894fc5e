"""Chooses the command, and turns a refusal into a message."""

import argparse
import atexit
import gc
import os
import sys
from importlib import import_module

from icu_models.cli.stopping import run_until_stopped
from icu_models.cli.terminal import ProgressBars, tell
from icu_models.errors import Refusal
from icu_models.progress import listening

COMMANDS = {
    "app": "Start the web app",
    "score": "Severity scores and hospital mortality risks, one row per stay",
    "trajectory": "Sepsis severity, stage and events, one row per stay and hour",
    "validate": "Every model's accuracy on a cohort with known outcomes",
    "train": "Fit a model on your own data",
    "reproduce": "Repeat a paper's analyses on your own data",
    "fetch": "Download an open data set",
}
# On their small products, threads wait for each other longer than they work.
SMALL_MATRICES = ("score", "trajectory")
PER_PAPER = ("train", "reproduce")
PAPERS = {"sicula": "Hospital mortality", "ldss": "Severity learned from comparisons"}


def main(argv: list[str] | None = None) -> int:
    """Run the command in `argv`, or else the one that this process was started for."""
    parse = _parse_own_command if argv is None else lambda: _parser(argv).parse_args(argv)
    return run_until_stopped(lambda: _run(parse()))


def _parse_own_command() -> argparse.Namespace:
    """Parsing imports the libraries, so a process that is ours alone is set up around it."""
    words = sys.argv[1:]
    if words and words[0] in SMALL_MATRICES:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Modules last as long as the process: searching them for garbage is a fifth of a short run.
    gc.disable()
    parser = _parser(words)
    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)
    return parser.parse_args(words)


def _run(args: argparse.Namespace) -> int:
    try:
        with ProgressBars() as bars, listening(bars):
            args.run(args)
    except Refusal as refusal:
        tell(f"icu-models: {refusal}")
    except BrokenPipeError:
        # The reader, such as `head`, has all it wants; keep Python from flushing to it at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        tell(f"icu-models: {error}")
    except MemoryError:
        tell("icu-models: out of memory. Split the input by stay, and run each part.")
    else:
        return 0
    return 1


def _parser(words: list[str]) -> argparse.ArgumentParser:
    """Only the chosen command's module is imported, so that none pays for another's libraries."""
    parser = argparse.ArgumentParser(
        prog="icu-models",
        description="ICU mortality risk and sepsis severity. "
        "Research software, not a medical device.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        leaves: dict[tuple[str, ...], argparse.ArgumentParser] = {(name,): command}
        if name in PER_PAPER:
            papers = command.add_subparsers(required=True, metavar="sicula|ldss")
            leaves = {(name, key): papers.add_parser(key, help=PAPERS[key]) for key in PAPERS}
        for path, leaf in leaves.items():
            if tuple(words[: len(path)]) == path:
                module = import_module(f"icu_models.cli.{'_'.join(path)}")
                module.add_arguments(leaf)
                leaf.set_defaults(run=module.run)
    return parser
