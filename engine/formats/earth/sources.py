"""The files that a map of real ground is made from, and the box that they suggest."""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from engine.disk.encodings import ascii_outline, decode
from engine.disk.reading import errors_from
from engine.formats import text
from engine.formats.account import Account, listed
from engine.formats.archives import DataFile, files_in
from engine.formats.earth import gis
from engine.formats.earth.boxes import Box
from engine.formats.earth.esri_grid import open_grid
from engine.formats.earth.features import FeatureReader
from engine.formats.earth.geojson import read_geojson
from engine.formats.earth.height_pictures import open_height_picture
from engine.formats.earth.osm import CREDIT, OsmReader
from engine.formats.earth.osm_text import Rewritten, rewrite_json, rewrite_xml
from engine.formats.earth.rasters import Raster
from engine.formats.earth.srtm import open_tile, tile_name
from engine.formats.earth.store import Store
from engine.formats.imports import ELEVATION, FEATURES, kind_of
from engine.model.limits import BadInput
from engine.model.words import counted

WIDEST = 6_000_000
"""The most metres across a box. At its edge, hexes are then 5% out of scale."""

_PICTURES = (".png", ".jpg", ".jpeg", ".bmp")
_COMPANIONS = (*gis.SHAPEFILE_PARTS, ".tfw")
_NOUNS = {
    "city": "place", "town": "place", "village": "place", "hamlet": "place", "suburb": "place", "peak": "peak",
    "other_point": "place", "road": "road", "road_tunnel": "road", "rail": "railway", "rail_tunnel": "railway",
    "water": "waterway", "water_tunnel": "waterway", "coast": "coastline", "building": "building",
    "other_line": "unknown line", "other_area": "unknown area",
    "lake": "water area", "wide_river": "water area", "sea": "water area",
}  # fmt: skip
"""What the account calls each kind of feature. The rest are land areas."""

Progress = Callable[[float], None]


@dataclass
class Source:
    """One file that a designer chose. An archive may hold both heights and features."""

    path: Path
    account: Account
    rasters: list[Raster] = field(default_factory=list)
    store: Store | None = None
    box: Box | None = None
    """All that it covers, if it says where it is."""
    heart: Box | None = None
    """The part that it covers well."""
    credit: str = ""


class _Reader:
    """It reads the files within one source."""

    def __init__(self, path: Path, encoding: str, progress: Progress) -> None:
        self.source = Source(path, Account(path.name))
        self._account = self.source.account
        self._encoding = encoding
        self._progress = progress
        self._store = Store()
        self._features = FeatureReader(self._store, self._account)
        self._stated_bounds: list[Box] = []

    def read(self, file: DataFile) -> None:
        if file.suffix in ELEVATION:
            self.source.rasters.append(self._heights(file))
        elif file.suffix == ".shp":
            gis.read_shapefile(file, self._encoding, self._features, self._account, self._progress)
        elif file.suffix == ".gpkg":
            gis.read_geopackage(file, self._features, self._account, self._progress)
        else:
            self._read_by_content(file)

    def _heights(self, file: DataFile) -> Raster:
        if file.suffix == ".hgt":
            return open_tile(file)
        if file.suffix == ".asc":
            return open_grid(file)
        if file.suffix in _PICTURES:
            return open_height_picture(file, self._account)
        from engine.formats.earth.geotiff import open_tiff

        return open_tiff(file, self._account)

    def _read_by_content(self, file: DataFile) -> None:
        head = ascii_outline(file.head(4096)).lstrip()
        if not head:
            raise BadInput("The file is empty.")
        if b"OSMHeader" in head[:64] or file.suffix == ".pbf":
            self._read_osm(file)
        elif head.startswith((b"{", b"[")) or file.suffix in (".geojson", ".json"):
            self._read_json(file)
        elif b"<kml" in head or file.suffix == ".kml":
            gis.read_kml(file, self._encoding, self._features, self._account, self._progress)
        elif head.startswith(b"<"):
            with file.open() as stream:
                rewritten = rewrite_xml(stream, self._encoding, self._account, lambda: self._progress(0))
            self._read_osm(rewritten)
        else:
            raise BadInput("It is not an OpenStreetMap file, or it is damaged.")

    def _read_json(self, file: DataFile) -> None:
        decoded = decode(file.read(), self._encoding)
        self._account.used_encoding(decoded.encoding, chosen=bool(self._encoding))
        content = text.parse(decoded.text, "GeoJSON")
        if "elements" in content:
            self._read_osm(rewrite_json(content, self._account))
        else:
            read_geojson(content, file.stem, self._features, self._progress)

    def _read_osm(self, data: DataFile | Rewritten) -> None:
        reader = OsmReader(data, self._store, self._account, self._progress)
        reader.read()
        self._stated_bounds += reader.bounds
        self.source.credit = CREDIT

    def _place_heights(self) -> None:
        source = self.source
        self._account.read["grid"] = len(source.rasters)
        self._account.read["height"] = sum(math.prod(raster.shape) for raster in source.rasters)
        if boxes := [box for raster in source.rasters if (box := raster.box)]:
            source.box = Box.around(boxes)
            source.heart = Box.around(box for raster in source.rasters if (box := raster.full_box))
        if any(raster.guessed for raster in source.rasters):
            self._account.note("It names no projection, so its coordinates are taken as longitude and latitude.")

    def _place_features(self, everything: Box, dense: Box) -> None:
        source = self.source
        source.store = self._store
        for kind, count in self._store.counts.most_common():
            self._account.read[_NOUNS.get(kind, "land area")] += count
        if self._features.from_osm:
            source.credit = CREDIT
        everything = everything.grown(1e-4)
        stated = [box for box in self._stated_bounds if box.overlap(everything)]
        source.box = Box.around([everything, *self._stated_bounds, *([source.box] if source.box else [])])
        source.heart = Box.around(stated) if stated else dense.grown(1e-4)
        if source.heart.east - source.heart.west > 60:
            source.heart = Box.about(*self._store.thickest(), WIDEST / 3, WIDEST / 4)

    def finish(self) -> Source:
        if self.source.rasters:
            self._place_heights()
        everything = self._store.box()
        dense = self._store.box(strays=0.005)
        if everything and dense:
            self._place_features(everything, dense)
        elif self._store.gaps and not self.source.rasters:
            raise BadInput(
                f"None of its features has a whole shape: {self._store.gaps[0].message} From Overpass, export with "
                "“out geom”."
            )
        elif not self.source.rasters:
            raise BadInput("It holds no woods, water, roads, places or other features that a map shows.")
        return self.source


def _wanted(members: list[DataFile], account: Account) -> list[DataFile]:
    """The files of an archive that are to be read. A picture beside real data only illustrates it."""
    data = [file for file in members if file.suffix in (*ELEVATION, *FEATURES) and file.suffix not in _PICTURES]
    data = data or [file for file in members if file.suffix in (*_PICTURES, ".json", ".xml")]
    if not data:
        raise BadInput("This archive holds no file of heights or features. Unpack it, and choose the files inside.")
    names = {file.name for file in data}
    for file in members:
        if file.name not in names and file.suffix not in _COMPANIONS:
            account.leave_out("file", "it holds neither heights nor features", file.name)
    return data


def open_source(path: Path, progress: Progress = lambda done: None, encoding: str = "") -> Source:
    """Read a file of heights or features, or an archive of them. With no encoding named, a text file's own is used."""
    with errors_from(path):
        path.stat()
        if kind_of(path) != "earth":
            raise BadInput("It is neither an elevation file nor a file of features.")
        reader = _Reader(path, encoding, progress)
        files = files_in(path)
        is_archive = len(files) != 1 or files[0].name not in (path.name, path.stem)
        for file in _wanted(files, reader.source.account) if is_archive else files:
            with errors_from(file.name) if is_archive else nullcontext():
                reader.read(file)
        return reader.finish()


def proposed_box(sources: Sequence[Source]) -> Box:
    """Where the features are thick and there are heights. Files with no place are put at 0°, 0°."""
    featured = [source.heart for source in sources if source.heart and source.store]
    measured = [source.heart for source in sources if source.heart and source.rasters]
    if not (featured or measured):
        return Box.about(0, 0, *sources[0].rasters[0].metres)
    box = Box.around(featured or measured)
    if measured:
        box = box.overlap(Box.around(measured)) or box
    width, height = box.metres
    if min(width, height) >= 500 and max(width, height) <= WIDEST / 2:
        return box
    return Box.about(*box.middle, *(min(max(side, 500), WIDEST / 2) for side in (width, height)))


def _missing_tiles(rasters: list[Raster], box: Box) -> list[str]:
    inner = box.grown(-1e-6)
    needed = {
        tile_name(south, (west + 180) % 360 - 180)
        for south in range(math.floor(inner.south), math.ceil(inner.north))
        for west in range(math.floor(inner.west), math.ceil(inner.east))
    }
    return sorted(needed - {raster.tile for raster in rasters})


def check_cover(sources: Sequence[Source], box: Box, account: Account) -> None:
    """Say what the files lack within a box. A box that none of them reaches is refused."""
    placed = [source for source in sources if source.box]
    outside = [f"{one.path.name} covers {one.box}" for one in placed if one.box and not box.overlap(one.box)]
    if placed and len(outside) == len(sources):
        raise BadInput(f"The box, {box}, is outside the data: {'; '.join(outside)}.")
    for covers in outside:
        account.note(f"{covers}, which is outside the box.")
    rasters = [raster for source in sources for raster in source.rasters]
    if rasters and all(raster.tile for raster in rasters) and (missing := _missing_tiles(rasters, box)):
        tiles = counted(len(missing), "more SRTM tile")
        account.note(f"The box needs {tiles}: {listed(missing, most=12)}. Open sea has none.")
    for source in sources:
        if placed and not source.box:
            account.note(f"{source.path.name} does not say where it is, so it is stretched over the box.")
