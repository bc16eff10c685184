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
from engine.disk.reading import blaming, read_bytes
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


def _folder_for(about: Cover) -> Path:
    """Packs with the same title and author are editions of one pack."""
    title, author = (" ".join(part.casefold().split()) for part in (about.title, about.author))
    mark = hashlib.sha256(ascii((title, author)).encode()).hexdigest()[:8]
    return library_folder() / f"{file_name(title[:40])} {mark}"


def edition_of(about: Cover) -> Installed | None:
    """The one that installing a pack would replace."""
    return next((one for one in installed() if one.folder == _folder_for(about)), None)


def holds(path: Path) -> bool:
    return path.resolve().is_relative_to(library_folder().resolve())


@contextmanager
def _out_of_sight() -> Iterator[Path]:
    with blaming(library_folder()):
        library_folder().mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".", dir=library_folder()))
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def install(pack: Pack) -> Installed:
    """Any other edition stays until this one is complete."""
    folder = _folder_for(pack.manifest.about)
    with _out_of_sight() as scratch:
        unpack(pack, scratch / "new")
        with blaming(folder):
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
    with _out_of_sight() as scratch, blaming(pack.folder):
        pack.folder.rename(scratch / "old")
