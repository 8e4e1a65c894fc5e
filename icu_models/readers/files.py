"""Files, folders, archives and uploads as one list of members. Nothing is written to disk."""

import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, cast

from icu_models.errors import Refusal
from icu_models.progress import track
from icu_models.readers import limits

ARCHIVE_ENDINGS = (".zip", ".tar", ".tar.gz", ".tgz")
GZIP_MARK = b"\x1f\x8b"
ZIP_MARK = b"PK\x03\x04"
UNPACK = "Unpack it, and give the command line the folder in its place."


@dataclass(frozen=True)
class Upload:
    """A file held in memory."""

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class Member:
    """One file: on disk and not yet read (`path`), or in memory (`data`)."""

    name: str  # with its folders inside the folder or archive that was given, joined by "/"
    path: Path | None = None
    data: bytes = field(default=b"", repr=False)

    @property
    def filename(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def stem(self) -> str:
        """The name without folders or endings: `icustays` for `icu/icustays.csv.gz`."""
        return self.filename.partition(".")[0]

    def head(self, size: int = 4096) -> bytes:
        """The first bytes, uncompressed. Cheap whatever the size of the file."""
        with self.open() as stream:
            return stream.read(size)

    def read(self) -> bytes:
        """The whole content, uncompressed."""
        with self.open() as stream:
            return _Allowance(self.name).take(stream)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The uncompressed content as a stream."""
        try:
            with self.path.open("rb") if self.path else io.BytesIO(self.data) as stream:
                compressed = stream.read(2) == GZIP_MARK
                stream.seek(0)
                yield cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if compressed else stream
        except (OSError, EOFError, zlib.error) as error:
            reason = getattr(error, "strerror", None) or "it is damaged or incomplete"
            raise Refusal(f"{self.name} cannot be read: {reason}. Check the file.") from None


def members(sources: Iterable[str | Path | Upload]) -> list[Member]:
    """Every file in `sources`, in order. Archives are unpacked; other files are left unread."""
    allowance = _Allowance("The archive", UNPACK)
    found: list[Member] = []
    for source in sources:
        if isinstance(source, Upload):
            found += _unpacked(_uploaded(source), allowance)
        elif (path := Path(source)).is_dir():
            found += _in_folder(path, allowance)
        elif path.is_file():
            found += _unpacked(Member(path.name, path), allowance)
        elif path.exists():  # a pipe can be read only once
            with path.open("rb") as stream:
                found += _unpacked(Member(path.name, data=allowance.take(stream)), allowance)
        else:
            raise Refusal(f"There is no file or folder named {path}. Check the path.")
    if not found:
        raise Refusal("No file was found. Give a table, or a folder or archive that holds one.")
    return found


class _Allowance:
    """Counts the files and bytes taken into memory, and refuses before there are too many."""

    def __init__(self, subject: str, cure: str = "Split it into smaller files.") -> None:
        self.subject, self.cure = subject, cure
        self.bytes_left = limits.MAX_UNPACKED_BYTES
        self.files_left = limits.MAX_FILES

    def count_file(self) -> None:
        self.files_left -= 1
        if self.files_left < 0:
            raise Refusal(f"There are over {limits.MAX_FILES:,} files. Give them in parts.")

    def spend(self, size: int) -> None:
        self.bytes_left -= size
        if self.bytes_left < 0:
            most = limits.MAX_UNPACKED_BYTES // limits.MEGABYTE
            raise Refusal(f"{self.subject} holds over {most:,} MB. {self.cure}")

    def take(self, stream: IO[bytes]) -> bytes:
        # Measuring first keeps a small file that unpacks to a huge one out of memory.
        if stream.seekable():
            while chunk := stream.read(limits.MEGABYTE):
                self.spend(len(chunk))
            stream.seek(0)
            return stream.read()
        data = stream.read(self.bytes_left + 1)
        self.spend(len(data))
        return data


def _uploaded(upload: Upload) -> Member:
    if len(upload.data) > limits.MAX_UPLOAD_BYTES:
        most = limits.MAX_UPLOAD_BYTES // limits.MEGABYTE
        is_archive = upload.name.lower().endswith(ARCHIVE_ENDINGS)
        cure = UNPACK if is_archive else "Split it, or use the command line."
        raise Refusal(f"{upload.name} is over {most} MB. {cure}")
    return Member(upload.name, data=upload.data)


def _in_folder(folder: Path, allowance: _Allowance) -> Iterator[Member]:
    for path in sorted(folder.rglob("*")):
        allowance.count_file()
        member = Member(path.relative_to(folder).as_posix(), path)
        if _is_hidden(member.name) or not path.is_file() or _lies_unpacked(path):
            continue
        if member.name.lower().endswith(ARCHIVE_ENDINGS):
            yield from _unpacked(member, allowance)
        else:
            yield member


def _lies_unpacked(path: Path) -> bool:
    """Whether a ZIP's files are all beside it. Of one too large to read, some are enough."""
    if path.suffix.lower() != ".zip":
        return False
    import zipfile

    def is_there(entry: zipfile.ZipInfo) -> bool:
        copies = (folder / entry.filename for folder in (path.parent, path.with_suffix("")))
        return any(copy.is_file() and copy.stat().st_size == entry.file_size for copy in copies)

    try:
        with zipfile.ZipFile(path) as archive:
            entries = [e for e in archive.infolist() if not (e.is_dir() or _is_hidden(e.filename))]
        too_large = sum(entry.file_size for entry in entries) > limits.MAX_UNPACKED_BYTES
        return (any if too_large else all)(map(is_there, entries))
    except (zipfile.BadZipFile, OSError, ValueError):
        return False  # reading it will say why


def _is_hidden(name: str) -> bool:
    """What systems and Office leave beside a user's files."""
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts)


def _unpacked(member: Member, allowance: _Allowance) -> list[Member]:
    head = member.head(512)
    if head.startswith(ZIP_MARK):
        inside = _unzip(member, allowance)
    elif head[257:262] == b"ustar":
        inside = _untar(member, allowance)
    else:
        return [member]
    return sorted(inside, key=lambda found: found.name)


def _unzip(member: Member, allowance: _Allowance) -> list[Member]:
    import zipfile

    try:
        with member.open() as stream, zipfile.ZipFile(stream) as archive:
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                return [member]  # a workbook
            entries = [e for e in archive.infolist() if not (e.is_dir() or _is_hidden(e.filename))]
            for entry in entries:
                allowance.count_file()
                allowance.spend(entry.file_size)
            return [Member(e.filename, data=archive.open(e).read(e.file_size)) for e in entries]
    except Refusal:
        raise
    except (zipfile.BadZipFile, RuntimeError, ValueError):
        raise Refusal(
            f"{member.name} is damaged or needs a password. Unpack it, or save it again."
        ) from None


def _untar(member: Member, allowance: _Allowance) -> list[Member]:
    import tarfile

    found = []
    try:
        with member.open() as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
            for entry in track(archive, "Unpacking"):
                allowance.count_file()
                allowance.spend(entry.size)
                content = archive.extractfile(entry) if entry.isfile() else None
                if content and not _is_hidden(entry.name):
                    found.append(Member(entry.name.removeprefix("./"), data=content.read()))
            # gzip's checksum comes last, and tarfile takes a damaged header for the end.
            while rest := stream.read(limits.MEGABYTE):
                allowance.spend(len(rest))
                if any(rest):
                    raise tarfile.ReadError
    except tarfile.TarError:
        raise Refusal(f"{member.name} is damaged or incomplete. Pack it again.") from None
    return found
