"""The files that a map of real ground is made from, and the box that they suggest."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from engine.disk.encodings import ascii_outline, decode
from engine.disk.reading import errors_from
from engine.formats import text
from engine.formats.account import Account, listed
from engine.formats.archives import DataFile, files_in
from engine.formats.earth import gis
from engine.formats.earth.boxes import Box, wrapped
from engine.formats.earth.esri_grid import open_grid
from engine.formats.earth.features import FeatureReader
from engine.formats.earth.geojson import read_geojson
from engine.formats.earth.height_pictures import open_height_picture
from engine.formats.earth.osm import CREDIT, OsmReader
from engine.formats.earth.osm_text import Rewritten, rewrite_json, rewrite_xml
from engine.formats.earth.rasters import Raster
from engine.formats.earth.srtm import open_tile, tile_name
from engine.formats.earth.store import Store
from engine.formats.earth.tags import by_each_word
from engine.formats.imports import ELEVATION, FEATURES, kind_of
from engine.model.limits import BadInput
from engine.model.words import counted

WIDEST = 6_000_000
"""The most metres across a box. At its edge, hexes are then 5% out of scale."""

_PICTURES = (".png", ".jpg", ".jpeg", ".bmp")
_COMPANIONS = (*gis.SHAPEFILE_PARTS, ".tfw")
"""The files that are read only along with another of the same name."""
_HEAD_BYTES = 4096
_MARGIN = 1e-4
"""A margin, in degrees, that gives some area to the box around a single point or a straight line."""
_STRAY_SHARE = 0.005
"""An extract has a few long features that run far beyond it. This share on each side is not counted in its core."""
_WIDEST_CORE = 60
"""If features are spread over more degrees than this, only the part where they are thickest is proposed."""
_NARROWEST_PROPOSED = 500
_WIDEST_PROPOSED = WIDEST / 2
_NOUNS = by_each_word(
    {
        "city town village hamlet suburb other_point": "place",
        "peak": "peak",
        "road road_tunnel": "road",
        "rail rail_tunnel": "railway",
        "water water_tunnel": "waterway",
        "lake wide_river sea": "water area",
        "coast": "coastline",
        "building": "building",
        "other_line": "unknown line",
        "other_area": "unknown area",
    }
)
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
    core_box: Box | None = None
    """The part that it covers well."""
    credit: str = ""


class _SourceReader:
    """Reads the files within one source."""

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
            self.source.rasters.append(self._open_heights(file))
        elif file.suffix == ".shp":
            gis.read_shapefile(file, self._encoding, self._features, self._account, self._progress)
        elif file.suffix == ".gpkg":
            gis.read_geopackage(file, self._features, self._account, self._progress)
        else:
            self._read_by_content(file)

    def _open_heights(self, file: DataFile) -> Raster:
        if file.suffix == ".hgt":
            return open_tile(file)
        if file.suffix == ".asc":
            return open_grid(file)
        if file.suffix in _PICTURES:
            return open_height_picture(file, self._account)
        # Rasterio is slow to import, so that waits until a file needs it.
        from engine.formats.earth.geotiff import open_tiff

        return open_tiff(file, self._account)

    def _read_by_content(self, file: DataFile) -> None:
        head = ascii_outline(file.head(_HEAD_BYTES)).lstrip()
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
        boxes = [raster.box for raster in source.rasters]
        if any(boxes):
            full_boxes = [raster.full_box for raster in source.rasters]
            source.box = Box.around(box for box in boxes if box)
            source.core_box = Box.around(box for box in full_boxes if box)
        if any(raster.guessed for raster in source.rasters):
            self._account.note("It names no projection, so its coordinates are taken as longitude and latitude.")

    def _place_features(self, everything: Box, dense: Box) -> None:
        source = self.source
        source.store = self._store
        for kind, count in self._store.counts.most_common():
            self._account.read[_NOUNS.get(kind, "land area")] += count
        if self._features.from_osm:
            source.credit = CREDIT
        everything = everything.grown(_MARGIN)
        boxes = [everything, *self._stated_bounds]
        if source.box:
            boxes.append(source.box)
        source.box = Box.around(boxes)
        stated = [box for box in self._stated_bounds if box.overlap(everything)]
        source.core_box = Box.around(stated) if stated else dense.grown(_MARGIN)
        if source.core_box.east - source.core_box.west > _WIDEST_CORE:
            latitude, longitude = self._store.thickest()
            source.core_box = Box.about(latitude, longitude, WIDEST / 3, WIDEST / 4)

    def finish(self) -> Source:
        """The source, with the boxes that it covers. Raises `BadInput` if it holds nothing for a map."""
        if self.source.rasters:
            self._place_heights()
        everything = self._store.box()
        dense = self._store.box(strays=_STRAY_SHARE)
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


def _files_to_read(members: list[DataFile], account: Account) -> list[DataFile]:
    """The files of an archive that are to be read. A picture beside real data only illustrates it."""
    data = [file for file in members if file.suffix in (*ELEVATION, *FEATURES) and file.suffix not in _PICTURES]
    if not data:
        data = [file for file in members if file.suffix in (*_PICTURES, ".json", ".xml")]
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
        reader = _SourceReader(path, encoding, progress)
        files = files_in(path)
        is_archive = len(files) != 1 or files[0].name not in (path.name, path.stem)
        if is_archive:
            for file in _files_to_read(files, reader.source.account):
                with errors_from(file.name):
                    reader.read(file)
        else:
            reader.read(files[0])
        return reader.finish()


def proposed_box(sources: Sequence[Source]) -> Box:
    """The box to offer: where the features are thick and there are heights. Files with no place are put at 0°, 0°."""
    with_features = [source.core_box for source in sources if source.core_box and source.store]
    with_heights = [source.core_box for source in sources if source.core_box and source.rasters]
    if not (with_features or with_heights):
        return Box.about(0, 0, *sources[0].rasters[0].metres)
    box = Box.around(with_features or with_heights)
    if with_heights:
        box = box.overlap(Box.around(with_heights)) or box
    width, height = box.metres
    if min(width, height) >= _NARROWEST_PROPOSED and max(width, height) <= _WIDEST_PROPOSED:
        return box
    width = min(max(width, _NARROWEST_PROPOSED), _WIDEST_PROPOSED)
    height = min(max(height, _NARROWEST_PROPOSED), _WIDEST_PROPOSED)
    return Box.about(*box.middle, width, height)


def _missing_tiles(rasters: list[Raster], box: Box) -> list[str]:
    """The names of the SRTM tiles that a box needs and that are not among the rasters."""
    # A box that ends exactly on a degree does not need the tile beyond.
    inner = box.grown(-1e-6)
    needed = {
        tile_name(south, int(wrapped(west)))
        for south in range(math.floor(inner.south), math.ceil(inner.north))
        for west in range(math.floor(inner.west), math.ceil(inner.east))
    }
    return sorted(needed - {raster.tile for raster in rasters})


def check_cover(sources: Sequence[Source], box: Box, account: Account) -> None:
    """Say what the files lack within a box. A box that none of them reaches is refused."""
    placed = [source for source in sources if source.box]
    outside = [
        f"{source.path.name} covers {source.box}" for source in placed if source.box and not box.overlap(source.box)
    ]
    if placed and len(outside) == len(sources):
        raise BadInput(f"The box, {box}, is outside the data: {'; '.join(outside)}.")
    for covers in outside:
        account.note(f"{covers}, which is outside the box.")
    rasters = [raster for source in sources for raster in source.rasters]
    are_all_tiles = bool(rasters) and all(raster.tile for raster in rasters)
    missing = _missing_tiles(rasters, box) if are_all_tiles else []
    if missing:
        tiles = counted(len(missing), "more SRTM tile")
        account.note(f"The box needs {tiles}: {listed(missing, most=12)}. Open sea has none.")
    for source in sources:
        if placed and not source.box:
            account.note(f"{source.path.name} does not say where it is, so it is stretched over the box.")
