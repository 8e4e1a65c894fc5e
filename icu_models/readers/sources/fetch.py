"""Downloading an open data set."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree.ElementTree import ParseError

import pooch
import requests

from icu_models.errors import Refusal
from icu_models.progress import track
from icu_models.readers.sources.catalogue import DATA_SETS, TIMEOUT_SECONDS

CONNECTIONS = 12
RETRIES = 2


def fetch(name: str, out: Path) -> list[Path]:
    """Download a set into `out/name`. Files that are there and match their checksums are kept."""
    try:
        downloads = list(track(DATA_SETS[name].downloads(), f"Listing {name}"))
        if not downloads:
            raise Refusal(f"The server lists no files of {name}. Try again later.")
        store = pooch.Pooch(
            out / name,
            base_url="",
            registry={download.path: download.checksum for download in downloads},
            urls={download.path: download.url for download in downloads},
            retry_if_failed=RETRIES,
        )
        return _fetch_all(store, f"Downloading {name}")
    except (requests.RequestException, ParseError) as error:
        raise Refusal(
            f"{name} could not be downloaded ({error}). Check the connection and run the command "
            "again: it carries on where it stopped."
        ) from None


def _fetch_all(store: pooch.Pooch, label: str) -> list[Path]:
    def one(path: str) -> Path:
        try:
            return Path(store.fetch(path, downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)))
        except ValueError:
            raise Refusal(
                f"{store.get_url(path)} does not match its checksum, and was not kept. "
                "Try again later."
            ) from None

    # Two threads must not race to make one folder.
    for folder in {(store.abspath / path).parent for path in store.registry}:
        folder.mkdir(parents=True, exist_ok=True)
    pool = ThreadPoolExecutor(CONNECTIONS)
    try:
        return list(track(pool.map(one, store.registry), label, len(store.registry)))
    finally:
        pool.shutdown(cancel_futures=True)
