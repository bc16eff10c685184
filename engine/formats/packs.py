"""Packs: zip files of scenarios, campaigns and what they need, with a manifest of checksums."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field

from engine.disk.kinds import PACK_MANIFEST, kind_of_document
from engine.disk.reading import check_file_size, errors_from, parse_toml, read_bytes
from engine.disk.saving import check_output, write_whole
from engine.disk.versions import heading, upgraded
from engine.formats import files, text
from engine.formats.zips import check_path, check_totals, unzipped, zipped
from engine.model.limits import BadInput
from engine.model.scenario import Scenario
from engine.play.campaign.model import Campaign

SUFFIX = ".hexpack"
_PLAYABLE = re.compile(r"[^/]+\.(scenario|campaign)\.json")
_SUPPORTING = re.compile(r"thumbnails/[^/]+\.png|tilesets/[^/]+\.toml|oob_templates/\w+/\w+/[^/]+\.toml")

Playable = Scenario | Campaign


class Cover(BaseModel):
    title: str = "Untitled pack"
    author: str = ""
    edition: str = Field(default="", description="The designer's own version, such as 1.2.")
    licence: str = ""
    credits: str = ""


class Offering(BaseModel):
    """What a player is told of a scenario or a campaign before he opens it."""

    file: str
    title: str = ""
    ruleset: str = ""
    extent: str = ""
    briefing: str = ""
    balance: str = ""
    thumbnail: str = ""


class Listed(BaseModel):
    name: str
    sha256: str


class Manifest(BaseModel):
    about: Cover = Field(default_factory=Cover)
    offerings: tuple[Offering, ...]
    files: tuple[Listed, ...]


@dataclass(frozen=True)
class Pack:
    """A pack in memory."""

    manifest: Manifest
    files: Mapping[str, bytes]
    """The content of each file by its name, the manifest included."""

    def playable(self, name: str) -> Playable:
        """Open one of its scenarios or campaigns."""
        with errors_from(name):
            return _playable(self.files[name])


def _playable(raw: bytes) -> Playable:
    content = files.from_bytes(raw)
    if not isinstance(content, Scenario | Campaign):
        raise BadInput("It is neither a scenario nor a campaign.")
    return content


def load_playable(path: Path) -> Playable:
    with errors_from(path):
        return _playable(read_bytes(path))


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def make_pack(about: Cover, offerings: Sequence[Offering], contents: Mapping[str, bytes]) -> Pack:
    """A pack of some files, with a manifest that lists their checksums."""
    listed = tuple(Listed(name=name, sha256=_checksum(content)) for name, content in contents.items())
    manifest = Manifest(about=about, offerings=tuple(offerings), files=listed)
    body = manifest.model_dump()
    lines = {key: text.Lines(body[key]) for key in ("offerings", "files")}
    manifest_file = text.to_bytes(heading("pack") | body | lines)
    return Pack(manifest, {PACK_MANIFEST: manifest_file, **contents})


def save_pack(pack: Pack, path: Path) -> None:
    """Write a pack, unless it is too large to be opened again. The same pack always gives the same bytes."""
    raw = zipped(pack.files)
    sizes = [len(content) for content in pack.files.values()]
    with errors_from(path):
        check_totals(len(sizes), sum(sizes))
        check_file_size(max(len(raw), *sizes))
    write_whole(path, raw)


def read_manifest(raw: bytes) -> Manifest:
    """A manifest, checked to list only files that belong in a pack and to offer only what it lists."""
    with errors_from(PACK_MANIFEST):
        _, body = upgraded(text.from_bytes(raw))
        manifest = Manifest.model_validate(body)
        names = {listed.name for listed in manifest.files}
        for name in sorted(names):
            check_path(name)
            if not _PLAYABLE.fullmatch(name) and not _SUPPORTING.fullmatch(name):
                raise BadInput(f"“{name}” is not a kind of file that belongs in a pack.")
        for offering in manifest.offerings:
            has_file = offering.file in names and _PLAYABLE.fullmatch(offering.file)
            lacks_thumbnail = offering.thumbnail and offering.thumbnail not in names
            if not has_file or lacks_thumbnail:
                raise BadInput(f"“{offering.file}” is offered, but it or its thumbnail is not among the files.")
        if not manifest.offerings:
            raise BadInput("It offers no scenario.")
        return manifest


def load_pack(path: Path) -> Pack:
    """Open a pack, and check every file in it."""
    with errors_from(path):
        contents = unzipped(path, PACK_MANIFEST)
        if PACK_MANIFEST not in contents:
            raise BadInput(f"It is a zip file but not a pack: it has no {PACK_MANIFEST}.")
        pack = Pack(read_manifest(contents[PACK_MANIFEST]), contents)
        _check_files(pack)
        return pack


def _check_files(pack: Pack) -> None:
    """Refuse a pack unless it has just the files that its manifest lists, unchanged and readable."""
    checksums = {listed.name: listed.sha256 for listed in pack.manifest.files}
    present = pack.files.keys() - {PACK_MANIFEST}
    if unmatched := checksums.keys() ^ present:
        name = min(unmatched)
        fault = "listed in the manifest but missing" if name in checksums else "not in the manifest"
        raise BadInput(f"“{name}” is {fault}.")
    for name, checksum in checksums.items():
        if _checksum(pack.files[name]) != checksum:
            raise BadInput(f"“{name}” has been changed or damaged since it was packed.")
        if _PLAYABLE.fullmatch(name):
            pack.playable(name)
        elif name.endswith(".toml"):
            with errors_from(name):
                parse_toml(pack.files[name])


def _would_change(path: Path, content: bytes) -> bool:
    if not path.exists():
        return False
    return path.stat().st_size != len(content) or path.read_bytes() != content


def files_overwritten(pack: Pack, folder: Path) -> list[Path]:
    """The files that unpacking would change."""
    with errors_from(folder):
        return [folder / name for name, content in pack.files.items() if _would_change(folder / name, content)]


def unpack(pack: Pack, folder: Path, overwrite: bool = False) -> list[Path]:
    """Write a pack's files into a folder, and return their paths. A file that is overwritten leaves a backup."""
    clashes = files_overwritten(pack, folder)
    if clashes and not overwrite:
        names = ", ".join(path.name for path in clashes[:5])
        raise BadInput(f"{folder} already has other files called {names}. Choose another folder, or --overwrite.")
    with errors_from(folder):
        for name in pack.files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
    # Every file is checked before any is written, so that a refusal leaves no half of a pack.
    for name, raw in pack.files.items():
        check_output(folder / name, kind_of_document(raw))
    for name, raw in pack.files.items():
        write_whole(folder / name, raw)
    return [folder / name for name in pack.files]
