"""The files that a download holds, whether it is plain, compressed or an archive. Nothing is unpacked to disk."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from engine.disk.inputs import note_input
from engine.disk.reading import check_ordinary_file
from engine.model.limits import FILE_BYTES, PACK_ENTRIES, UNPACKED_BYTES, BadInput

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

_COMPRESSIONS: dict[bytes, Callable[..., IO[bytes]]] = {
    b"\x1f\x8b": gzip.open,  # type: ignore[dict-item]
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
"""How to open a compressed file, by its first bytes."""
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)
_SIGNATURE_BYTES = 8
_TAR_SIGNATURE = b"ustar"
_TAR_SIGNATURE_AT = 257


@dataclass(frozen=True)
class DataFile:
    """A file on disk, or one within an archive."""

    name: str
    """Its name, with its folders within the archive, and without `.gz` or the like."""
    opener: Opener
    size: int | None = None
    """Its size in bytes, or None if only unpacking it would tell."""
    path: Path | None = None
    """Where it is, if it lies on disk uncompressed."""
    neighbours: Callable[[], list["DataFile"]] = field(default=list, repr=False)
    """The files of the same folder or archive."""

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with _refusing_damage(), self.opener() as file:
            yield file

    def head(self, count: int) -> bytes:
        """Its first `count` bytes."""
        with self.open() as file:
            return file.read(count)

    def read(self) -> bytes:
        """Its whole content, unless that is over the limit for a file."""
        too_large = BadInput(f"It is over {FILE_BYTES >> 20} MB, which is the limit for a file of its kind.")
        if (self.size or 0) > FILE_BYTES:
            raise too_large
        content = self.head(FILE_BYTES + 1 if self.size is None else self.size)
        if len(content) > FILE_BYTES:
            raise too_large
        return content

    def beside(self, suffix: str) -> "DataFile | None":
        """The file of the same name with another suffix, in any capitals."""
        wanted = str(PurePosixPath(self.name).with_suffix(suffix)).lower()
        return next((other for other in self.neighbours() if other.name.lower() == wanted), None)

    def read_beside(self, suffixes: Iterable[str]) -> dict[str, bytes]:
        """By suffix, the content of each file of the same name that is there."""
        contents = {}
        for suffix in suffixes:
            if file := self.beside(suffix):
                contents[suffix] = file.read()
        return contents


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as failure:
        raise BadInput(f"It is damaged, and cannot be unpacked ({failure}).") from None


def _on_disk(path: Path) -> DataFile:
    def neighbours() -> list[DataFile]:
        # Only files of the same name are ever wanted, so most of a large folder need not be looked at.
        start = path.stem.lower()[:3]
        alike = (other for other in path.parent.iterdir() if other.name.lower().startswith(start))
        return [_on_disk(other) for other in alike if other.is_file()]

    def opener() -> IO[bytes]:
        note_input(path)
        return path.open("rb")

    return DataFile(path.name, opener, path.stat().st_size, path, neighbours)


def _is_clutter(name: str) -> bool:
    """Whether a file in an archive is a hidden one that the packer's system added."""
    return name.startswith("__MACOSX/") or PurePosixPath(name).name.startswith(".")


def _check_count(entries: int) -> None:
    if entries > PACK_ENTRIES:
        raise BadInput(f"It has over {PACK_ENTRIES:,} files, which is the limit for an archive.")


def zip_members(path: Path) -> list[DataFile]:
    @contextmanager
    def opened(entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
        with zipfile.ZipFile(path) as archive:
            try:
                file = archive.open(entry)
            except (RuntimeError, ValueError) as failure:
                raise BadInput(f"It is damaged, or locked with a password ({failure}).") from None
            with file:
                yield file

    try:
        with zipfile.ZipFile(path) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as failure:
        raise BadInput(f"It is not a zip file, or it is damaged ({failure}).") from None
    _check_count(len(entries))
    members: list[DataFile] = []
    for entry in entries:
        members.append(DataFile(entry.filename, partial(opened, entry), entry.file_size, None, lambda: members))
    return members


def _tar_members(path: Path) -> list[DataFile]:
    @contextmanager
    def opened(entry: tarfile.TarInfo) -> Iterator[IO[bytes]]:
        with tarfile.open(path) as archive:
            file = archive.extractfile(entry)
            assert file is not None
            yield file

    members: list[DataFile] = []
    with _refusing_damage(), tarfile.open(path) as archive:
        for number, entry in enumerate(archive, 1):
            _check_count(number)
            if entry.offset_data + entry.size > UNPACKED_BYTES:
                raise BadInput(f"It unpacks to over {UNPACKED_BYTES >> 30} GB. Unpack it, and choose the files inside.")
            if entry.isfile():
                members.append(DataFile(entry.name, partial(opened, entry), entry.size, None, lambda: members))
    return members


def _is_tar(file: DataFile) -> bool:
    head = file.head(_TAR_SIGNATURE_AT + len(_TAR_SIGNATURE))
    return head[_TAR_SIGNATURE_AT:] == _TAR_SIGNATURE


def files_in(path: Path) -> list[DataFile]:
    """The file itself, what it unpacks to, or every file of an archive."""
    check_ordinary_file(path)
    file = _on_disk(path)
    head = file.head(_SIGNATURE_BYTES)
    if not head:
        return [file]
    if file.suffix in (".zip", ".kmz"):
        return [member for member in zip_members(path) if not _is_clutter(member.name)]
    for signature, opener in _COMPRESSIONS.items():
        # A tile of heights has no header, and may start with any bytes.
        if head.startswith(signature) and file.suffix != ".hgt":
            name = path.stem if file.suffix in (".gz", ".bz2", ".xz") else path.name
            file = DataFile(name, partial(opener, path), neighbours=file.neighbours)
    if _is_tar(file):
        return [member for member in _tar_members(path) if not _is_clutter(member.name)]
    return [file]
