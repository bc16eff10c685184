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
    """A pack in the library."""

    folder: Path
    manifest: Manifest


def installed() -> list[Installed]:
    """The packs in the library. One whose manifest cannot be read is passed over, until it is installed again."""
    found = []
    for folder in pack_folders():
        with suppress(OSError, BadInput):
            found.append(Installed(folder, read_manifest(read_bytes(folder / PACK_MANIFEST))))
    return found


def _comparable(text: str) -> str:
    return " ".join(text.casefold().split())


def _title_and_author(about: Cover) -> tuple[str, str]:
    return _comparable(about.title), _comparable(about.author)


def namesakes(manifest: Manifest) -> list[Installed]:
    """The other installed packs with the same title and author. They may be editions of it, or have no connection."""
    wanted = _title_and_author(manifest.about)
    others = [pack for pack in installed() if pack.manifest != manifest]
    return [pack for pack in others if _title_and_author(pack.manifest.about) == wanted]


def copy_of(manifest: Manifest) -> Installed | None:
    """The very same pack, if it is installed."""
    return next((pack for pack in installed() if pack.manifest == manifest), None)


def _folder_for(manifest: Manifest) -> Path:
    if present := copy_of(manifest):
        return present.folder
    title = file_name(_comparable(manifest.about.title)[:40])
    # The digest keeps apart the packs that share a title.
    digest = hashlib.sha256(ascii(manifest.model_dump()).encode()).hexdigest()[:12]
    return library_folder() / f"{title} {digest}"


def holds(path: Path) -> bool:
    """Whether a file lies within the library."""
    return path.resolve().is_relative_to(library_folder().resolve())


@contextmanager
def _scratch_folder() -> Iterator[Path]:
    """A hidden folder that is deleted afterwards. It is in the library, so that a pack moves by one rename."""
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
    with _scratch_folder() as scratch:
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
    with _scratch_folder() as scratch, errors_from(pack.folder):
        pack.folder.rename(scratch / "old")
