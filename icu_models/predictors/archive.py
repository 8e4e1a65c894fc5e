"""The container of a model file: a sealed ZIP archive of one JSON document and raw arrays."""

import hashlib
import json
import zipfile
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np

from icu_models.predictors.base import require

DOCUMENT = "header.json"
MAX_FILE_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 1024 * 2**20
MAX_DOCUMENT_BYTES = 16 * 2**20
DTYPES = {"|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8"}
# The archive's comment, which ends the file, is the SHA-256 in hex of all that comes before.
SEAL_BYTES = 64


def describe(array: np.ndarray, entry: int) -> dict[str, Any]:
    """How the document refers to the array stored under the number `entry`."""
    require(array.dtype.str in DTYPES, "an array holds something other than numbers")
    require(np.isfinite(array).all(), "an array holds infinite or missing numbers")
    return {"entry": entry, "dtype": array.dtype.str, "shape": list(array.shape)}


def pack(document: dict[str, Any], arrays: Sequence[np.ndarray]) -> bytes:
    entries = {DOCUMENT: json.dumps(document, allow_nan=False, separators=(",", ":")).encode()}
    entries |= {f"arrays/{entry}": array.tobytes() for entry, array in enumerate(arrays)}
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = bytes(SEAL_BYTES)
        for name, content in entries.items():
            # A bare ZipInfo has a fixed date, so equal models give equal bytes.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    body = buffer.getvalue()[:-SEAL_BYTES]
    return body + hashlib.sha256(body).hexdigest().encode()


class Archive:
    """Reads what `pack` wrote. Never unpacks more than the sizes that it has checked."""

    def __init__(self, data: bytes) -> None:
        require(len(data) <= MAX_FILE_BYTES, "the file is too large")
        self._zip = zipfile.ZipFile(BytesIO(data))
        self._data = data
        entries = self._zip.infolist()
        require(sum(entry.file_size for entry in entries) <= MAX_UNPACKED_BYTES, "it is too large")
        require(all(one.compress_type == zipfile.ZIP_DEFLATED for one in entries), "wrong packing")
        self._owners: dict[int, int] = {}

    def check_seal(self) -> None:
        seal = hashlib.sha256(memoryview(self._data)[:-SEAL_BYTES]).hexdigest().encode()
        require(seal == self._data[-SEAL_BYTES:], "its checksum does not match")

    def document(self) -> Any:
        require(self._zip.getinfo(DOCUMENT).file_size <= MAX_DOCUMENT_BYTES, "it is too large")
        return json.loads(self._read(DOCUMENT), parse_constant=_finite, parse_float=_finite)

    def array(self, description: dict[str, Any]) -> np.ndarray:
        entry = description["entry"]
        # An entry unpacked for many arrays would get round the limit on the unpacked size.
        owner = self._owners.setdefault(int(entry), id(description))
        require(owner == id(description), "two arrays share their numbers")
        require(description["dtype"] in DTYPES, "an array holds something other than numbers")
        array = np.frombuffer(self._read(f"arrays/{entry}"), dtype=description["dtype"])
        require(np.isfinite(array).all(), "an array holds infinite or missing numbers")
        return array.reshape(description["shape"])

    def _read(self, name: str) -> bytes:
        with self._zip.open(name) as entry:
            return entry.read(self._zip.getinfo(name).file_size)


def _finite(text: str) -> float:
    number = float(text)
    require(np.isfinite(number), "the header holds infinite or missing numbers")
    return number
