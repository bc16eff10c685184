"""Telling the files of other programs apart. Their readers are heavy, and are imported only when needed."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Literal

from engine.disk.reading import decode, read_bytes
from engine.model.limits import BadInput

Kind = Literal["wesnoth", "tiled", "earth"]

ELEVATION = (".hgt", ".zip", ".tif", ".tiff", ".asc", ".png", ".jpg", ".jpeg", ".bmp")
OPENSTREETMAP = (".osm", ".pbf", ".gz", ".bz2")
TITLES: dict[Kind, str] = {
    "earth": "Elevation, OpenStreetMap and GeoJSON",
    "tiled": "Tiled maps",
    "wesnoth": "Battle for Wesnoth maps",
}
SUFFIXES: dict[Kind, tuple[str, ...]] = {
    "earth": (*ELEVATION, *OPENSTREETMAP, ".geojson", ".json"),
    "tiled": (".tmx", ".tmj", ".json"),
    "wesnoth": (".map",),
}
_OWN_NAME = re.compile(r"\.(scenario|oob|campaign|game)\.json$", re.IGNORECASE)
_SIGNS: dict[Kind | None, str] = {
    None: r'"format"\s*:\s*"hexfront\.',
    "tiled": r'"(tilewidth|staggeraxis|tiledversion|compressionlevel)"\s*:',
    "earth": r'"(coordinates|features)"\s*:',
}


def kind_of(path: Path) -> Kind | None:
    """None for any other file, such as Hexfront's own. One named `.json` is known by what it holds."""
    if path.suffix.lower() != ".json":
        return next((kind for kind, suffixes in SUFFIXES.items() if path.suffix.lower() in suffixes), None)
    if not _OWN_NAME.search(path.name):
        with suppress(OSError, BadInput):
            content = decode(read_bytes(path))
            return next((kind for kind, sign in _SIGNS.items() if re.search(sign, content)), None)
    return None
