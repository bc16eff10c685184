"""Zip files: written so that equal contents give equal bytes, and read with suspicion."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

from engine.disk.names import is_safe
from engine.disk.reading import check_file_size, errors_from, read_bytes
from engine.model.limits import PACK_ENTRIES, UNPACKED_BYTES, BadInput

_CLUTTER = re.compile(r"__MACOSX/.*|(.*/)?(\.DS_Store|Thumbs\.db|desktop\.ini)", re.IGNORECASE)
_UNIX = 3
_MODE_SHIFT = 16
"""A Unix file's type and permissions are in the upper half of an entry's attributes."""
_ENCRYPTED_FLAG = 1


def zipped(entries: Mapping[str, bytes]) -> bytes:
    """A zip file of some contents by name. It holds no date, and nothing that depends on the system that wrote it."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in entries.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = _UNIX
            entry.external_attr = (stat.S_IFREG | 0o644) << _MODE_SHIFT
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def check_totals(entries: int, size: int) -> None:
    if entries > PACK_ENTRIES:
        raise BadInput(f"It has {entries:,} entries, and a pack may have at most {PACK_ENTRIES:,}.")
    if size > UNPACKED_BYTES:
        raise BadInput(f"Unpacked, it would be larger than the limit of {UNPACKED_BYTES >> 30} GB.")


def check_path(name: str) -> None:
    if not all(map(is_safe, name.split("/"))):
        raise BadInput(f"The entry “{name}” has a name that leaves its folder, or is not safe to unpack.")


def _enclosing_folder(entries: list[zipfile.ZipInfo], landmark: str) -> str:
    """The folder that holds the file called `landmark`, with its slash, or "" if no folder does."""
    for entry in entries:
        if entry.filename.endswith(f"/{landmark}"):
            return entry.filename.removesuffix(landmark)
    return ""


def _check_plain_file(name: str, entry: zipfile.ZipInfo) -> None:
    file_type = stat.S_IFMT(entry.external_attr >> _MODE_SHIFT)
    if file_type not in (0, stat.S_IFREG):
        raise BadInput(f"The entry “{name}” is a link, and not a plain file.")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or entry.flag_bits & _ENCRYPTED_FLAG:
        raise BadInput(f"The entry “{name}” is encrypted, or compressed in an unusual way.")


def _entries(archive: zipfile.ZipFile, landmark: str) -> dict[str, zipfile.ZipInfo]:
    """The archive's files by name, each checked to be safe to unpack."""
    listed = archive.infolist()
    check_totals(len(listed), sum(entry.file_size for entry in listed))
    kept = [entry for entry in listed if not entry.is_dir() and not _CLUTTER.fullmatch(entry.filename)]
    folder = _enclosing_folder(kept, landmark)
    entries: dict[str, zipfile.ZipInfo] = {}
    taken: set[str] = set()
    for entry in kept:
        check_path(entry.filename)
        name = unicodedata.normalize("NFC", entry.filename.removeprefix(folder))
        _check_plain_file(name, entry)
        # On Windows and macOS, names that differ only in their capitals are one file.
        if name.casefold() in taken:
            raise BadInput(f"It holds “{name}” twice.")
        with errors_from(name):
            check_file_size(entry.file_size)
        entries[name] = entry
        taken.add(name.casefold())
    return entries


def unzipped(path: Path, landmark: str) -> dict[str, bytes]:
    """Every file, by name. A zip made by hand may hold them all in one folder: that of the `landmark` file."""
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
            entries = _entries(archive, landmark)
            # Asking for just the stated size keeps an entry that lies about it from filling the memory.
            return {name: archive.open(entry).read(entry.file_size + 1) for name, entry in entries.items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError) as failure:
        raise BadInput(f"It is not a pack, or it is damaged ({failure}).") from None
