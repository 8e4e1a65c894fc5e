"""The model file: named predictors and arrays with a JSON header. Loading runs no code from it."""

import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeVar
from zipfile import BadZipFile

import numpy as np

from icu_models.errors import Refusal
from icu_models.predictors.archive import MAX_FILE_BYTES, Archive, describe, pack
from icu_models.predictors.base import Predictor, require
from icu_models.predictors.ensemble import Ensemble
from icu_models.predictors.linear import Basis, Linear
from icu_models.predictors.network import Network
from icu_models.predictors.trees import Trees

FORMAT = "icu-models"
VERSION = 1
PARTS: dict[str, type] = {
    "basis": Basis,
    "linear": Linear,
    "trees": Trees,
    "network": Network,
    "ensemble": Ensemble,
}
PART_NAMES = {part: name for name, part in PARTS.items()}
Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class ModelFile:
    kind: str
    header: Mapping[str, Any]
    predictors: Mapping[str, Predictor]
    arrays: Mapping[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def load(cls, source: Path | bytes, kind: str | None = None) -> "ModelFile":
        """Open a file, checking its checksum now and each predictor when it is first used."""
        data = source if isinstance(source, bytes) else _read(Path(source))
        with refusing("This is not an icu-models model file, or it is damaged"):
            archive = Archive(data)
            document = archive.document()
            require(document["format"] == FORMAT, "unknown format")
            version = document["version"]
            require(type(version) is int and version >= 1, "unknown format version")
        if version > VERSION:
            raise Refusal(
                f"This model file has format version {version}, and this icu-models reads up to "
                f"version {VERSION}. Upgrade icu-models to use it."
            )
        with refusing("This model file is damaged"):
            archive.check_seal()
            require(document["kind"].isidentifier(), "unknown kind")
            require(isinstance(document["header"], dict), "it has no header")
            model = cls(
                document["kind"],
                document["header"],
                _Lazy(document["predictors"], lambda part: _predictor(part, archive)),
                _Lazy(document["arrays"], archive.array),
            )
        if kind not in (None, model.kind):
            raise Refusal(
                f"This file holds a {model.kind} model, but a {kind} model is needed here. "
                f"Choose a file made by `icu-models train {kind}`."
            )
        return model

    def check(self) -> "ModelFile":
        """Unpack everything now, so that nothing can be refused later."""
        dict(self.predictors), dict(self.arrays)
        return self

    def to_bytes(self) -> bytes:
        stored: list[np.ndarray] = []
        document = {
            "format": FORMAT,
            "version": VERSION,
            "kind": self.kind,
            "header": dict(self.header),
            "predictors": {name: _encode(one, stored) for name, one in self.predictors.items()},
            "arrays": {name: _encode(np.asarray(one), stored) for name, one in self.arrays.items()},
        }
        return pack(document, stored)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(min(path.stat().st_size, MAX_FILE_BYTES + 1))
    except OSError as error:
        raise Refusal(
            f"The model file {path} cannot be read ({error.strerror}). Check its name."
        ) from error


@contextmanager
def refusing(cause: str) -> Iterator[None]:
    """Turn whatever a malformed file provokes into a refusal that quotes nothing from it."""
    cure = "Copy it again, or make a new one with `icu-models train`."
    try:
        yield
    except Refusal as fault:
        raise Refusal(f"{cause}. {fault} {cure}") from fault
    except (
        BadZipFile,
        zlib.error,
        EOFError,
        ArithmeticError,
        AttributeError,
        LookupError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise Refusal(f"{cause}. {cure}") from error


class _Lazy(Mapping[str, Item]):
    def __init__(self, descriptions: dict[str, Any], build: Callable[[Any], Item]) -> None:
        require(isinstance(descriptions, dict), "it has no table of contents")
        self._descriptions = descriptions
        self._build = build
        self._built: dict[str, Item] = {}

    def __getitem__(self, name: str) -> Item:
        if name not in self._built:
            description = self._descriptions[name]
            with refusing("This model file is damaged"):
                self._built[name] = self._build(description)
        return self._built[name]

    def __contains__(self, name: object) -> bool:
        return name in self._descriptions

    def __iter__(self) -> Iterator[str]:
        return iter(self._descriptions)

    def __len__(self) -> int:
        return len(self._descriptions)


def _encode(value: Any, stored: list[np.ndarray]) -> Any:
    if isinstance(value, np.ndarray):
        stored.append(value)
        return describe(value, len(stored) - 1)
    if type(value) in PART_NAMES:
        parts = {one.name: _encode(getattr(value, one.name), stored) for one in fields(value)}
        return {"type": PART_NAMES[type(value)], **parts}
    if isinstance(value, tuple | list):
        return [_encode(item, stored) for item in value]
    if not isinstance(value, np.generic | str | float | int | None):
        raise Refusal(
            f"A model file cannot hold a {type(value).__name__}. Only linear models, trees, "
            "networks and ensembles of them can be saved."
        )
    return value.item() if isinstance(value, np.generic) else value


def _decode(value: Any, archive: Archive) -> Any:
    if isinstance(value, list):
        return tuple(_decode(item, archive) for item in value)
    if not isinstance(value, dict):
        return value
    if "type" not in value:
        return archive.array(value)
    parts = {name: _decode(part, archive) for name, part in value.items() if name != "type"}
    return PARTS[value["type"]](**parts)


def _predictor(description: Any, archive: Archive) -> Predictor:
    predictor = _decode(description, archive)
    require(isinstance(predictor, Predictor), "unknown type of predictor")
    return predictor
