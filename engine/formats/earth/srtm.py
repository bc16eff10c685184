"""Reading SRTM tiles."""

import re

import numpy as np

from engine.formats.archives import DataFile
from engine.formats.earth.rasters import DEGREES, Raster, voided
from engine.grid.hexes import Floats
from engine.model.limits import BadInput

_TILE_NAME = re.compile(r"([NS])(\d\d)([EW])(\d{3})", re.IGNORECASE)
_SIDES = {2 * side * side: side for side in (1201, 3601)}
"""By the size of a file."""


def tile_name(south: int, west: int) -> str:
    return f"{'S' if south < 0 else 'N'}{abs(south):02}{'W' if west < 0 else 'E'}{abs(west):03}"


def open_tile(file: DataFile) -> Raster:
    """Within an archive, the tile's own name is trusted, since people rename the archive."""
    name = file.name.rpartition("/")[2]
    found = _TILE_NAME.search(name)
    if not found:
        raise BadInput(f"Only its name says where an SRTM tile is, and “{name}” is not a name such as N42E001.hgt.")
    size = len(file.head(max(_SIDES) + 1)) if file.size is None else file.size
    if size not in _SIDES:
        sizes = " or ".join(f"{size:,}" for size in _SIDES)
        raise BadInput(f"An SRTM tile has {sizes} bytes, but “{name}” has {size:,}. It may be cut short.")
    south = -int(found[2]) if found[1] in "Ss" else int(found[2])
    west = -int(found[4]) if found[3] in "Ww" else int(found[4])
    if not (-90 <= south < 90 and -180 <= west < 180):
        raise BadInput(f"“{name}” names a place that is not on Earth.")
    side = _SIDES[size]
    step = 1 / (side - 1)

    def read(rows: slice, columns: slice) -> Floats:
        content = file.head(size)
        if len(content) < size:
            raise BadInput("It is cut short.")
        return voided(np.frombuffer(content, ">i2").reshape(side, side)[rows, columns].astype(np.float32))

    transform = step, 0, west - step / 2, 0, -step, south + 1 + step / 2
    return Raster(file.name, (side, side), read, transform, DEGREES, tile=tile_name(south, west))
