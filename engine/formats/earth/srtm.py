"""Reading SRTM tiles."""

import re

import numpy as np

from engine.formats.archives import DataFile
from engine.formats.earth.rasters import DEGREES, Raster, Transform, voided
from engine.grid.hexes import Floats
from engine.model.limits import BadInput

_TILE_NAME = re.compile(r"([NS])(\d\d)([EW])(\d{3})", re.IGNORECASE)
_SIDES_BY_SIZE = {2 * side * side: side for side in (1201, 3601)}
"""How many heights a tile has along each side, by its size in bytes."""


def tile_name(south: int, west: int) -> str:
    """The name of the tile that has some south-west corner, such as N42E001."""
    north_or_south = "S" if south < 0 else "N"
    east_or_west = "W" if west < 0 else "E"
    return f"{north_or_south}{abs(south):02}{east_or_west}{abs(west):03}"


def open_tile(file: DataFile) -> Raster:
    """An SRTM tile, placed by its name. Within an archive that is its own name, since people rename the archive."""
    name = file.name.rpartition("/")[2]
    found = _TILE_NAME.search(name)
    if not found:
        raise BadInput(f"Only its name says where an SRTM tile is, and “{name}” is not a name such as N42E001.hgt.")
    size = len(file.head(max(_SIDES_BY_SIZE) + 1)) if file.size is None else file.size
    if size not in _SIDES_BY_SIZE:
        sizes = " or ".join(f"{size:,}" for size in _SIDES_BY_SIZE)
        raise BadInput(f"An SRTM tile has {sizes} bytes, but “{name}” has {size:,}. It may be cut short.")
    north_or_south, latitude, east_or_west, longitude = found.groups()
    south = -int(latitude) if north_or_south in "Ss" else int(latitude)
    west = -int(longitude) if east_or_west in "Ww" else int(longitude)
    if not (-90 <= south < 90 and -180 <= west < 180):
        raise BadInput(f"“{name}” names a place that is not on Earth.")
    side = _SIDES_BY_SIZE[size]
    step = 1 / (side - 1)

    def read(rows: slice, columns: slice) -> Floats:
        content = file.head(size)
        if len(content) < size:
            raise BadInput("It is cut short.")
        heights = np.frombuffer(content, ">i2").reshape(side, side)
        return voided(heights[rows, columns].astype(np.float32))

    # The outer heights lie on the tile's very edge, so their cells overhang it by half.
    transform = Transform.north_up(west - step / 2, south + 1 + step / 2, step, step)
    return Raster(file.name, (side, side), read, transform, DEGREES, tile=tile_name(south, west))
