"""Start the web app."""

import argparse
import runpy
import socket
import sys
import threading
import time
import webbrowser
from typing import Any

from icu_models.display.paths import APP_FOLDER
from icu_models.errors import Refusal

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
EVERY_INTERFACE = ("0.0.0.0", "::")
HIGHEST_PORT = 65535


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="default: 8501, or the next free port")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on; by default only this computer can connect",
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a further name or address by which browsers reach the app, such as a proxy's",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def run(args: argparse.Namespace) -> None:
    settings = server_settings(args)
    if args.host not in LOOPBACK_NAMES:
        names = ", ".join(settings["server.allowedHosts"])
        print(
            f"Other computers can reach the app, under these names: {names}. Add one with "
            "--allow-host. It asks for no password unless you set up sign-in or a proxy.",
            file=sys.stderr,
        )
    if not args.no_browser:
        threading.Thread(target=_open_browser, args=(args.host,), daemon=True).start()
    # Streamlit looks for `.streamlit/config.toml` beside the script that was launched.
    sys.argv = [str(APP_FOLDER / "app.py")]
    runpy.run_path(sys.argv[0])["app"].run(config=settings)


def server_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The Streamlit settings that the options change."""
    if args.port is not None and not 0 <= args.port <= HIGHEST_PORT:
        raise Refusal(f"There is no port {args.port}. Choose one from 1 to {HIGHEST_PORT}.")
    own_name = socket.gethostname() if args.host in EVERY_INTERFACE else args.host
    names = dict.fromkeys([*LOOPBACK_NAMES, own_name, *args.allow_host])
    settings = {"server.address": args.host, "server.allowedHosts": list(names)}
    return settings if args.port is None else settings | {"server.port": args.port}


def _in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _open_browser(host: str) -> None:
    import streamlit as st
    from streamlit import runtime

    # The port is only certain once the server has bound it.
    while not runtime.exists():
        time.sleep(0.05)
    name = "localhost" if host in EVERY_INTERFACE else _in_url(host)
    webbrowser.open(f"http://{name}:{st.get_option('server.port')}")
