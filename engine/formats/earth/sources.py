"""The files that a map of real ground is made from, and the box that they suggest."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from engine.disk.reading import blaming
from engine.formats.earth import rasters
from engine.formats.earth.boxes import Box
from engine.formats.earth.geojson import read_geojson
from engine.formats.earth.osm import CREDIT, OsmReader
from engine.formats.earth.rasters import Raster
from engine.formats.earth.store import Store
from engine.formats.imports import ELEVATION, OPENSTREETMAP, kind_of
from engine.model.limits import BadInput
from engine.model.words import counted

WIDEST = 6_000_000
"""The most metres across a box. At its edge, hexes are then 5% out of scale."""

_READERS = {".hgt": rasters.open_hgt, ".zip": rasters.open_zipped_hgt, ".asc": rasters.open_asc}
_READERS |= dict.fromkeys((".tif", ".tiff"), rasters.open_tiff)


@dataclass
class Source:
    """One file. It has either heights or features."""

    path: Path
    rasters: list[Raster] = field(default_factory=list)
    store: Store | None = None
    box: Box | None = None
    """All that it covers, if it says where it is."""
    heart: Box | None = None
    """The part that it covers well."""
    credit: str = ""
    warnings: list[str] = field(default_factory=list)


def open_source(path: Path, progress: Callable[[float], None] = lambda done: None) -> Source:
    if kind_of(path) != "earth":
        raise BadInput(f"{path}: It is neither an elevation file nor a file of features.")
    with blaming(path):
        source = _heights(path) if path.suffix.lower() in ELEVATION else _features(path, progress)
    source.warnings = [f"{path.name}: {warning}" for warning in source.warnings]
    return source


def _heights(path: Path) -> Source:
    source = Source(path, _READERS.get(path.suffix.lower(), rasters.open_shades)(path))
    if boxes := [box for raster in source.rasters if (box := raster.box)]:
        source.box = Box.around(boxes)
        source.heart = Box.around(box for raster in source.rasters if (box := raster.full_box))
    if source.rasters[0].guessed:
        source.warnings.append("It names no projection, so its coordinates are taken as longitude and latitude.")
    return source


def _features(path: Path, progress: Callable[[float], None]) -> Source:
    store = Store()
    source, stated = Source(path, store=store), None
    if path.suffix.lower() in OPENSTREETMAP:
        (reader := OsmReader(path, store, progress)).read()
        source.credit, stated = CREDIT, reader.box
        if reader.broken:
            source.warnings.append(f"Skipped {counted(reader.broken, 'broken multipolygon')}, with parts missing.")
        if reader.cut:
            source.warnings.append(f"Only part of {counted(reader.cut, 'way')} is in the file.")
    else:
        skipped, from_osm = read_geojson(path, store, progress)
        source.credit = CREDIT * from_osm
        if skipped:
            source.warnings.append(f"Skipped {counted(skipped, 'feature')} with no shape, or a broken one.")
    everything, dense = store.box(), store.box(strays=0.005)
    if not (everything and dense):
        raise BadInput("It holds no woods, water, roads, places or other features that a map shows.")
    source.box = Box.around([everything.grown(1e-4), *([stated] if stated else [])])
    source.heart = (stated and stated.overlap(everything.grown(1e-4)) and stated) or dense.grown(1e-4)
    if source.heart.east - source.heart.west > 60:
        source.heart = Box.about(*store.thickest(), WIDEST / 3, WIDEST / 4)
    return source


def proposed_box(sources: Sequence[Source]) -> Box:
    """Where the features are thick and there are heights. Files with no place are put at 0°, 0°."""
    featured = [one.heart for one in sources if one.heart and one.store]
    measured = [one.heart for one in sources if one.heart and one.rasters]
    if not (featured or measured):
        return Box.about(0, 0, *sources[0].rasters[0].metres)
    box = Box.around(featured or measured)
    box = (box.overlap(Box.around(measured)) if measured else None) or box
    width, height = box.metres
    if min(width, height) >= 500 and max(width, height) <= WIDEST / 2:
        return box
    return Box.about(*box.middle, *(min(max(side, 500), WIDEST / 2) for side in (width, height)))


def check_cover(sources: Sequence[Source], box: Box) -> list[str]:
    """Warnings of what the files lack within a box. A box that none of them reaches is refused."""
    placed = [(one, one.box) for one in sources if one.box]
    outside = [f"{one.path.name} covers {covers}" for one, covers in placed if not box.overlap(covers)]
    if placed and len(outside) == len(sources):
        raise BadInput(f"The box, {box}, is outside the data: {'; '.join(outside)}.")
    warnings = [f"{covers}, which is outside the box." for covers in outside]
    heights = [raster for one in sources for raster in one.rasters]
    if heights and all(raster.tile for raster in heights):
        inner = box.grown(-1e-6)
        needed = [
            rasters.tile_name(south, (west + 180) % 360 - 180)
            for south in range(math.floor(inner.south), math.ceil(inner.north))
            for west in range(math.floor(inner.west), math.ceil(inner.east))
        ]
        if missing := sorted(set(needed) - {raster.tile for raster in heights}):
            named = ", ".join(missing[:12]) + f" and {len(missing) - 12} more" * (len(missing) > 12)
            warnings.append(f"The box needs {counted(len(missing), 'more SRTM tile')}: {named}. Open sea has none.")
    if placed:
        unplaced = (one for one in sources if not one.box)
        warnings += [f"{one.path.name} does not say where it is, so it is stretched over the box." for one in unplaced]
    return warnings
