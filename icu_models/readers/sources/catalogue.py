"""The open data sets: where each file lies, its checksum, and the terms of use."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

import requests

from icu_models.errors import Refusal
from icu_models.readers.sources import eicu, mimic_iii, mimic_iv
from icu_models.readers.sources.known import SOURCES

PHYSIONET = "https://physionet.org/files"
PHYSIONET_BUCKET = "https://physionet-open.s3.amazonaws.com"
YAIB = "https://raw.githubusercontent.com/rvandewater/YAIB"
TIMEOUT_SECONDS = 60

ODBL = "Open Database License 1.0 (https://opendatacommons.org/licenses/odbl/1-0/)"

# Set C is left out: the shipped models are tested on it.
CHALLENGE_2012 = {
    "set-a.tar.gz": "8cb250f179cd0952b4b9ebcf8954b63d70383131670fac1cfee13deaa13ca920",
    "set-b.tar.gz": "b1637a2a423a8e76f8f087896cfc5fdf28f88519e1f4e874fbda69b2a64dac30",
    "Outcomes-a.txt": "2613ea60ccda29f87571a7d6b09ad130858a8ccd66325bd073365925026883c2",
    "Outcomes-b.txt": "1305f29734da374a809483229a99f33a9230aa8d4fa74b1a2d6ad788136423d5",
}
# A commit that holds each file, and the SHA-256 of the copy that the models were trained on.
EICU_HOURLY = {
    "dyn.parquet": (
        "28d57335ff59a5fe84bf04d768c3fb55d186f0e6",
        "347e5058469581bbc03fc3715c02cad103b1420086021a1a44266b618204397c",
    ),
    "sta.parquet": (
        "3b548ab042c6e6802b0324e4699a86fd88f1f9b2",
        "dfa01d72a78bafbeb363f9c7657cf895f9884ed46643ebfee810ca59e14bdfd5",
    ),
}
# The shipped models were trained on the hourly file in place of these.
EICU_NOT_FETCHED = {"dyn", "lab", "vitalperiodic", "nursecharting"}


@dataclass(frozen=True)
class Download:
    path: str  # inside the data set's folder
    url: str
    checksum: str  # "algorithm:digest"


@dataclass(frozen=True)
class DataSet:
    title: str
    source: str
    address: str
    licence: str
    downloads: Callable[[], Iterable[Download]]

    @property
    def credit(self) -> str:
        return f"{SOURCES[self.source].authors.rstrip('.')}. {self.address}"


def _get(url: str, query: dict[str, str] | None = None) -> bytes:
    response = requests.get(url, query, timeout=TIMEOUT_SECONDS)
    response.raise_for_status()
    return response.content


def _challenge_2012() -> Iterator[Download]:
    for name, digest in CHALLENGE_2012.items():
        yield Download(name, f"{PHYSIONET}/challenge-2012/1.0.0/{name}", f"sha256:{digest}")


def _challenge_2019() -> Iterator[Download]:
    """One file per stay. The bucket lists them a page at a time, with each one's MD5 as its tag."""
    folder = "challenge-2019/1.0.0/training/"
    query = {"list-type": "2", "prefix": folder}
    while True:
        page = ElementTree.fromstring(_get(f"{PHYSIONET_BUCKET}/", query))
        for entry in page.iterfind("{*}Contents"):
            path = entry.findtext("{*}Key", "").removeprefix(folder)
            digest = entry.findtext("{*}ETag", "").strip('"')
            if re.fullmatch(r"training_set[AB]/p\d+\.psv", path):
                yield Download(path, f"{PHYSIONET_BUCKET}/{folder}{path}", f"md5:{digest}")
        if not (token := page.findtext("{*}NextContinuationToken")):
            return
        query["continuation-token"] = token


def _tables(project: str, tables: Iterable[str]) -> Iterator[Download]:
    """The named tables, with the checksums that PhysioNet publishes beside them."""
    url = f"{PHYSIONET}/{project}"
    sums = _get(f"{url}/SHA256SUMS.txt").decode(errors="replace")
    lines = re.findall(r"^([0-9a-f]{64}) +((?:\w+/)?(\w+)\.csv(?:\.gz)?)\s*$", sums, re.MULTILINE)
    found = {table.lower(): (digest, path) for digest, path, table in lines}
    for table in sorted(tables):
        if table not in found:
            raise Refusal(f"{url}/SHA256SUMS.txt does not list the table {table}.")
        digest, path = found[table]
        yield Download(path, f"{url}/{path}", f"sha256:{digest}")


def _eicu_demo() -> Iterator[Download]:
    yield from _tables("eicu-crd-demo/2.0.1", eicu.DATABASE.schema.keys() - EICU_NOT_FETCHED)
    for name, (commit, digest) in EICU_HOURLY.items():
        url = f"{YAIB}/{commit}/demo_data/los/eicu_demo/{name}"
        yield Download(f"hourly/{name}", url, f"sha256:{digest}")


DATA_SETS = {
    "challenge-2012": DataSet(
        "PhysioNet/CinC Challenge 2012, sets A and B",
        "challenge-2012",
        "physionet.org/content/challenge-2012/1.0.0",
        "Open Data Commons Attribution License 1.0 (https://opendatacommons.org/licenses/by/1-0/)",
        _challenge_2012,
    ),
    "challenge-2019": DataSet(
        "PhysioNet/CinC Challenge 2019",
        "challenge-2019",
        "physionet.org/content/challenge-2019/1.0.0",
        f"Creative Commons Attribution 4.0 on its page, and in its files the {ODBL}",
        _challenge_2019,
    ),
    "eicu-demo": DataSet(
        "eICU Collaborative Research Database Demo 2.0.1",
        "eicu",
        "physionet.org/content/eicu-crd-demo/2.0.1; "
        "hourly files by van de Water and others, github.com/rvandewater/YAIB",
        ODBL,
        _eicu_demo,
    ),
    "mimic-iii-demo": DataSet(
        "MIMIC-III Clinical Database Demo 1.4",
        "mimic-iii",
        "physionet.org/content/mimiciii-demo/1.4",
        ODBL,
        lambda: _tables("mimiciii-demo/1.4", mimic_iii.DATABASE.schema),
    ),
    "mimic-iv-demo": DataSet(
        "MIMIC-IV Clinical Database Demo 2.2",
        "mimic-iv",
        "physionet.org/content/mimic-iv-demo/2.2",
        ODBL,
        lambda: _tables("mimic-iv-demo/2.2", mimic_iv.DATABASE.schema),
    ),
}
