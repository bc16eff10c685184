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


def zipped(entries: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in entries.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            entry.external_attr = 0o100644 << 16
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


def _entries(archive: zipfile.ZipFile, landmark: str) -> dict[str, zipfile.ZipInfo]:
    listed = archive.infolist()
    check_totals(len(listed), sum(entry.file_size for entry in listed))
    kept = [entry for entry in listed if not entry.is_dir() and not _CLUTTER.fullmatch(entry.filename)]
    folder = next((one.filename.removesuffix(landmark) for one in kept if one.filename.endswith(f"/{landmark}")), "")
    entries = dict[str, zipfile.ZipInfo]()
    taken = set[str]()
    for entry in kept:
        check_path(entry.filename)
        name = unicodedata.normalize("NFC", entry.filename.removeprefix(folder))
        if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG):
            raise BadInput(f"The entry “{name}” is a link, and not a plain file.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) or entry.flag_bits & 1:
            raise BadInput(f"The entry “{name}” is encrypted, or compressed in an unusual way.")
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
