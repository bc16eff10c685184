"""The packs that a player has installed, each unpacked in a folder of its own."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from engine.disk.folders import library_folder, pack_folders
from engine.disk.kinds import PACK_MANIFEST
from engine.disk.names import file_name
from engine.disk.reading import errors_from, read_bytes
from engine.formats.packs import Cover, Manifest, Pack, read_manifest, unpack
from engine.model.limits import BadInput


class Installed(NamedTuple):
    folder: Path
    manifest: Manifest


def installed() -> list[Installed]:
    """A folder whose manifest cannot be read is passed over. Installing its pack again mends it."""
    found = []
    for folder in pack_folders():
        with suppress(OSError, BadInput):
            found.append(Installed(folder, read_manifest(read_bytes(folder / PACK_MANIFEST))))
    return found


def _identity(about: Cover) -> tuple[str, ...]:
    return tuple(" ".join(part.casefold().split()) for part in (about.title, about.author))


def namesakes(manifest: Manifest) -> list[Installed]:
    """The other installed packs with the same title and author. They may be editions of it, or have no connection."""
    return [
        pack
        for pack in installed()
        if pack.manifest != manifest and _identity(pack.manifest.about) == _identity(manifest.about)
    ]


def copy_of(manifest: Manifest) -> Installed | None:
    """The very same pack, if it is installed."""
    return next((pack for pack in installed() if pack.manifest == manifest), None)


def _folder_for(manifest: Manifest) -> Path:
    if present := copy_of(manifest):
        return present.folder
    mark = hashlib.sha256(ascii(manifest.model_dump()).encode()).hexdigest()[:12]
    return library_folder() / f"{file_name(_identity(manifest.about)[0][:40])} {mark}"


def holds(path: Path) -> bool:
    return path.resolve().is_relative_to(library_folder().resolve())


@contextmanager
def _out_of_sight() -> Iterator[Path]:
    with errors_from(library_folder()):
        library_folder().mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".", dir=library_folder()))
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def install(pack: Pack) -> Installed:
    """Add a pack to the library, or mend it if it is there. No other pack is touched."""
    folder = _folder_for(pack.manifest)
    with _out_of_sight() as scratch:
        unpack(pack, scratch / "new")
        with errors_from(folder):
            if folder.exists():
                folder.rename(scratch / "old")
            try:
                (scratch / "new").rename(folder)
            except OSError:
                with suppress(OSError):
                    (scratch / "old").rename(folder)
                raise
    return Installed(folder, pack.manifest)


def remove(pack: Installed) -> None:
    with _out_of_sight() as scratch, errors_from(pack.folder):
        pack.folder.rename(scratch / "old")
