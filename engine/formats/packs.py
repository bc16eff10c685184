"""Packs: zip files of scenarios, with a manifest of checksums."""

import hashlib
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel

from engine.disk.reading import blaming, check_file_size
from engine.disk.saving import BACKUPS, write_whole
from engine.formats import files, text
from engine.formats.versions import heading, upgraded
from engine.model.limits import PACK_ENTRIES, UNPACKED_BYTES, BadInput
from engine.model.scenario import Scenario

MANIFEST = "manifest.json"
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[. ]+|[. ]+$')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_CLUTTER = re.compile(r"__MACOSX/.*|(.*/)?(\.DS_Store|Thumbs\.db|desktop\.ini)", re.IGNORECASE)


class Listed(BaseModel):
    name: str
    title: str = ""
    sha256: str


class Manifest(BaseModel):
    files: tuple[Listed, ...]


def file_name(wanted: str) -> str:
    """The nearest name that is safe on every system."""
    name = _UNSAFE.sub("_", unicodedata.normalize("NFC", wanted).encode()[:180].decode(errors="ignore")) or "scenario"
    return f"_{name}" if _DEVICES.fullmatch(name) else name


def save_pack(scenarios: Sequence[tuple[str, Scenario]], path: Path) -> list[str]:
    """Pack scenarios, each given with a name for its file. The same scenarios always give the same bytes.

    A tracing image is left out, since it names a file on the designer's own machine.
    """
    entries: dict[str, bytes] = {}
    listed = text.Lines()
    for wanted, scenario in scenarios:
        names = (
            f"{file_name(wanted)}{f' {copy}' if copy > 1 else ''}.scenario.json" for copy in range(1, len(entries) + 2)
        )
        name = next(name for name in names if name.casefold() not in map(str.casefold, entries))
        shared = replace(scenario.board, survey=scenario.board.survey.but(tracing=None))
        entries[name] = files.to_bytes(replace(scenario, board=shared))
        listed.append(
            {"name": name, "title": scenario.about.title, "sha256": hashlib.sha256(entries[name]).hexdigest()}
        )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as pack:
        for name, content in {MANIFEST: text.to_bytes(heading("pack") | {"files": listed}), **entries}.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            pack.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_whole(path, buffer.getvalue())
    return list(entries)


def _entries(pack: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The pack's files by name. A zip made by hand may hold them all in one folder."""
    if len(pack.infolist()) > PACK_ENTRIES:
        raise BadInput(f"It has {len(pack.infolist()):,} entries, and a pack may have at most {PACK_ENTRIES:,}.")
    if sum(entry.file_size for entry in pack.infolist()) > UNPACKED_BYTES:
        raise BadInput(f"Unpacked, it would be larger than the limit of {UNPACKED_BYTES >> 30} GB.")
    kept = [entry for entry in pack.infolist() if not entry.is_dir() and not _CLUTTER.fullmatch(entry.filename)]
    folder = next((one.filename.removesuffix(MANIFEST) for one in kept if one.filename.endswith(f"/{MANIFEST}")), "")
    entries: dict[str, zipfile.ZipInfo] = {}
    for entry in kept:
        name = unicodedata.normalize("NFC", entry.filename.removeprefix(folder))
        if _UNSAFE.search(name) or _DEVICES.fullmatch(name) or len(name.encode()) > 240:
            raise BadInput(f"The entry “{entry.filename}” has a name that is not safe to unpack.")
        if name.casefold() in map(str.casefold, entries):
            raise BadInput(f"It holds “{name}” twice.")
        with blaming(name):
            check_file_size(entry.file_size)
        entries[name] = entry
    return entries


def _checked(pack: zipfile.ZipFile) -> dict[str, bytes]:
    entries = _entries(pack)
    if MANIFEST not in entries:
        raise BadInput(f"It is a zip file but not a pack: it has no {MANIFEST}.")
    with blaming(MANIFEST):
        manifest = Manifest.model_validate(upgraded(text.from_bytes(pack.read(entries.pop(MANIFEST))))[1])
    sums = {listed.name: listed.sha256 for listed in manifest.files}
    for name in sorted(sums.keys() ^ entries.keys()):
        raise BadInput(
            f"“{name}” is {'listed in the manifest but missing' if name in sums else 'not in the manifest'}."
        )
    contents = {name: pack.read(entries[name]) for name in sums}
    for name, content in contents.items():
        if hashlib.sha256(content).hexdigest() != sums[name]:
            raise BadInput(f"“{name}” has been changed or damaged since it was packed.")
    return contents


def _read(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(path) as pack:
            return _checked(pack)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError) as failure:
        raise BadInput(f"It is not a pack, or it is damaged ({failure}).") from None


def _scenario(name: str, raw: bytes) -> Scenario:
    with blaming(name):
        content = files.from_bytes(raw)
        if not isinstance(content, Scenario):
            raise BadInput("It is not a scenario.")
        return content


def load_pack(path: Path) -> dict[str, Scenario]:
    """The scenarios in a pack, by file name."""
    with blaming(path):
        return {name: _scenario(name, raw) for name, raw in _read(path).items()}


def unpack(path: Path, folder: Path) -> list[Path]:
    """Nothing is written unless the whole pack is sound. A file that is replaced leaves a backup."""
    with blaming(path):
        contents = _read(path)
        for name, raw in contents.items():
            _scenario(name, raw)
    with blaming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    for name, raw in contents.items():
        write_whole(folder / name, raw, BACKUPS)
    return [folder / name for name in contents]
