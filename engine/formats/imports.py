"""Telling the files of other programs apart. Their readers are heavy, and are imported only when needed."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Literal

from engine.disk.encodings import ascii_outline
from engine.disk.reading import read_bytes
from engine.model.limits import BadInput

Kind = Literal["wesnoth", "tiled", "earth", "vassal", "sheet"]

ELEVATION = (".hgt", ".tif", ".tiff", ".asc", ".png", ".jpg", ".jpeg", ".bmp")
FEATURES = (".osm", ".pbf", ".geojson", ".shp", ".gpkg", ".kml")
ARCHIVES = (".zip", ".kmz", ".tar", ".tgz", ".gz", ".bz2", ".xz")
TITLES: dict[Kind, str] = {
    "earth": "Heights and features of real ground",
    "tiled": "Tiled maps",
    "wesnoth": "Battle for Wesnoth maps",
    "vassal": "VASSAL modules",
    "sheet": "Sheets and ORBAT Mapper scenarios",
}
SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "earth": (*ELEVATION, *FEATURES, *ARCHIVES, ".json", ".xml"),
    "tiled": (".tmx", ".tmj", ".json", ".xml"),
    "wesnoth": (".map", ".cfg"),
    "vassal": (".vmod",),
    "sheet": (".xlsx", ".csv", ".tsv", ".xlsm", ".txt", ".tab", ".json"),
}
MAP_KINDS: tuple[Kind, ...] = ("earth", "tiled", "wesnoth", "vassal")

_OWN_NAME = re.compile(r"\.(scenario|oob|campaign|game)\.json$|\.bak\d$", re.IGNORECASE)
_TELLING_PATTERNS: dict[Kind | None, bytes] = {
    None: rb'"format"\s*:\s*"hexfront\.',
    "sheet": rb'"type"\s*:\s*"ORBAT-mapper',
    "tiled": rb'"(tilewidth|staggeraxis|tiledversion|compressionlevel)"\s*:|<map\s[^>]*orientation',
    "earth": rb'"(coordinates|features|elements)"\s*:|<(osm|kml)[\s>]',
}
"""What shows a JSON or XML file to be of each kind, in the order tried. None is for Hexfront's own files."""
_HEAD_BYTES = 4096


def is_own_name(path: Path) -> bool:
    """Whether a file is named as one of Hexfront's own documents is."""
    return _OWN_NAME.search(path.name) is not None or path.name.lower().endswith(".map.json")


def kind_of(path: Path) -> Kind | None:
    """Which importer reads a file, or None if none does. Where the name does not settle it, the content does."""
    suffix = path.suffix.lower()
    kinds = [kind for kind, suffixes in SUFFIXES.items() if suffix in suffixes]
    if len(kinds) == 1:
        return kinds[0]
    if _OWN_NAME.search(path.name) or not path.is_file():
        return None
    with suppress(OSError, BadInput):
        return _kind_by_content(path)
    return None


def _kind_by_content(path: Path) -> Kind | None:
    if path.suffix.lower() == ".json":
        # JSON's keys may come in any order, so the telling one may be anywhere.
        content = read_bytes(path)
    else:
        with path.open("rb") as file:
            content = file.read(_HEAD_BYTES)
    outline = ascii_outline(content)
    for kind, pattern in _TELLING_PATTERNS.items():
        if re.search(pattern, outline):
            return kind
    return None
