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
    manifest: Manifest
    files: Mapping[str, bytes]
    """By name, the manifest included."""

    def playable(self, name: str) -> Playable:
        with errors_from(name):
            return _playable(self.files[name])


def _playable(raw: bytes) -> Playable:
    if not isinstance(content := files.from_bytes(raw), Scenario | Campaign):
        raise BadInput("It is neither a scenario nor a campaign.")
    return content


def load_playable(path: Path) -> Playable:
    with errors_from(path):
        return _playable(read_bytes(path))


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def make_pack(about: Cover, offerings: Sequence[Offering], contents: Mapping[str, bytes]) -> Pack:
    listed = tuple(Listed(name=name, sha256=_checksum(content)) for name, content in contents.items())
    manifest = Manifest(about=about, offerings=tuple(offerings), files=listed)
    body = manifest.model_dump()
    lines = {key: text.Lines(body[key]) for key in ("offerings", "files")}
    return Pack(manifest, {PACK_MANIFEST: text.to_bytes(heading("pack") | body | lines), **contents})


def save_pack(pack: Pack, path: Path) -> None:
    """The same pack always gives the same bytes. One that could not be opened again is not saved."""
    raw = zipped(pack.files)
    with errors_from(path):
        check_totals(len(pack.files), sum(map(len, pack.files.values())))
        check_file_size(max(len(raw), *map(len, pack.files.values())))
    write_whole(path, raw)


def read_manifest(raw: bytes) -> Manifest:
    with errors_from(PACK_MANIFEST):
        manifest = Manifest.model_validate(upgraded(text.from_bytes(raw))[1])
        names = {listed.name for listed in manifest.files}
        for name in sorted(names):
            check_path(name)
            if not _PLAYABLE.fullmatch(name) and not _SUPPORTING.fullmatch(name):
                raise BadInput(f"“{name}” is not a kind of file that belongs in a pack.")
        for offering in manifest.offerings:
            if (
                not _PLAYABLE.fullmatch(offering.file)
                or not {offering.file, offering.thumbnail or offering.file} <= names
            ):
                raise BadInput(f"“{offering.file}” is offered, but it or its thumbnail is not among the files.")
        if not manifest.offerings:
            raise BadInput("It offers no scenario.")
        return manifest


def load_pack(path: Path) -> Pack:
    """It is checked whole."""
    with errors_from(path):
        contents = unzipped(path, PACK_MANIFEST)
        if PACK_MANIFEST not in contents:
            raise BadInput(f"It is a zip file but not a pack: it has no {PACK_MANIFEST}.")
        pack = Pack(read_manifest(contents[PACK_MANIFEST]), contents)
        sums = {listed.name: listed.sha256 for listed in pack.manifest.files}
        for name in sorted(sums.keys() ^ (contents.keys() - {PACK_MANIFEST})):
            fault = "listed in the manifest but missing" if name in sums else "not in the manifest"
            raise BadInput(f"“{name}” is {fault}.")
        for name in sums:
            if _checksum(contents[name]) != sums[name]:
                raise BadInput(f"“{name}” has been changed or damaged since it was packed.")
            if _PLAYABLE.fullmatch(name):
                pack.playable(name)
            elif name.endswith(".toml"):
                with errors_from(name):
                    parse_toml(contents[name])
        return pack


def in_the_way(pack: Pack, folder: Path) -> list[Path]:
    """The files that unpacking would change."""
    with errors_from(folder):
        there = {folder / name: raw for name, raw in pack.files.items() if (folder / name).exists()}
        return [path for path, raw in there.items() if path.stat().st_size != len(raw) or path.read_bytes() != raw]


def unpack(pack: Pack, folder: Path, overwrite: bool = False) -> list[Path]:
    """A file that is overwritten leaves a backup."""
    if (clashes := in_the_way(pack, folder)) and not overwrite:
        names = ", ".join(path.name for path in clashes[:5])
        raise BadInput(f"{folder} already has other files called {names}. Choose another folder, or --overwrite.")
    with errors_from(folder):
        for name in pack.files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name, raw in pack.files.items():
        check_output(folder / name, kind_of_document(raw))
    for name, raw in pack.files.items():
        write_whole(folder / name, raw)
    return [folder / name for name in pack.files]
