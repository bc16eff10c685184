"""A grid of heights from any kind of file. It is read only where it is needed, and only as finely."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from pyproj import CRS, Transformer

from engine.formats.earth.boxes import Box
from engine.grid.hexes import Floats
from engine.model.limits import BadInput


class Transform(NamedTuple):
    """From a column and row, counted from a grid's top left corner, to the x and y of its file's own coordinates."""

    x_per_column: float
    x_per_row: float
    left: float
    y_per_column: float
    y_per_row: float
    top: float

    @classmethod
    def north_up(cls, left: float, top: float, cell_width: float, cell_height: float) -> Self:
        """The transform of a grid that is not turned."""
        return cls(cell_width, 0, left, 0, -cell_height, top)

    @property
    def matrix(self) -> Floats:
        """The same figures as a 2 × 3 matrix."""
        return np.reshape(self, (2, 3))

    @property
    def cells_have_size(self) -> bool:
        if not np.isfinite(self).all():
            return False
        return self.x_per_column * self.y_per_row != self.x_per_row * self.y_per_column

    @property
    def could_be_degrees(self) -> bool:
        """Whether the corner lies within the Earth's degrees, and the cells are too small to be in metres."""
        return abs(self.x_per_column) < 0.3 and abs(self.left) <= 360 and abs(self.top) <= _HIGHEST_LATITUDE


DEGREES = CRS.from_epsg(4326)
UNPLACED = Transform.north_up(0, 0, 30, 30)
"""The transform of a grid that does not say how large its cells are: they are taken to be 30 m."""
HEIGHT_UNITS = {"metres": 1, "feet": 0.3048, "decimetres": 0.1, "centimetres": 0.01}
"""The units that a designer may choose, each with its length in metres."""
LOWEST_GROUND = -11_100
HIGHEST_GROUND = 9000
"""No ground on Earth lies outside these heights, in metres."""

_HIGHEST_LATITUDE = 91
"""A grid's outer cells may overhang a pole."""
_LATTICE = 17
"""A grid's box is found from this many points across it, and as many down."""
_UNIT_WORDS = {
    r"m|met(re|er)s?": 1,
    r"dm|decimet(re|er)s?": 0.1,
    r"cm|centimet(re|er)s?": 0.01,
    r"mm|millimet(re|er)s?": 0.001,
    r"km|kilomet(re|er)s?": 1000,
    r"(us)?(ft|feet|foot)(us)?": 0.3048,
    r"fathoms?": 1.8288,
}
_LARGEST_VALUE = 1e7
"""Anything larger is a void in any unit."""
_VOIDS = (-99999, -32768, -32767, -9999, 32767, 65535)
"""The figures that files use for a void, whether they declare it or not."""


def metres_in_unit(name: str) -> float | None:
    """The length of a unit, however a file spells it: “US survey foot”, “ftUS”, “Meters”. None if it is unknown."""
    for word in re.findall(r"[a-z]+", name.lower()):
        for spelling, metres in _UNIT_WORDS.items():
            if re.fullmatch(spelling, word):
                return metres
    return None


def vertical_unit(crs: CRS | None) -> float | None:
    """The metres in a projection's unit of height, if it has one."""
    if not crs:
        return None
    return next((axis.unit_conversion_factor for axis in crs.axis_info if axis.direction == "up"), None)


def voided(values: Floats, nodata: float | None = None) -> Floats:
    """The values, with NaN for each void."""
    with np.errstate(over="ignore", invalid="ignore"):
        sound = (np.abs(values) < _LARGEST_VALUE) & ~np.isin(values, _VOIDS) & (values != nodata)
        return np.where(sound, values, np.nan).astype(np.float32)


@dataclass(frozen=True)
class Raster:
    """A grid of heights, and where it lies."""

    file: str
    """The name to blame if it cannot be read."""
    shape: tuple[int, int]
    """Its numbers of rows and columns."""
    read: Callable[[slice, slice], Floats]
    """Gives the values in some rows and columns, with NaN where there is none."""
    transform: Transform
    crs: CRS | None
    """Its projection, or None if the file does not say where it is."""
    unit: float | None = 1
    """The metres in one of its values, or None if the file does not say."""
    shades: bool = False
    """Whether the values are not heights, but run from 0 for black to 1 for white."""
    tile: str = ""
    """Its name, if it is an SRTM tile."""
    guessed: bool = False
    """Whether its coordinates were only taken to be degrees."""

    @property
    def box(self) -> Box | None:
        """The box around all that it covers, or None if it does not say where it is."""
        return self._box(np.min, np.max)

    @property
    def full_box(self) -> Box | None:
        """What it covers with no gap in the corners, however its projection turns it."""
        return self._box(np.max, np.min)

    def _box(self, low: Callable[[Floats], float], high: Callable[[Floats], float]) -> Box | None:
        """A box whose west and south are the `low` of those edges, and whose east and north are the `high`."""
        if self.crs is None:
            return None
        lon, lat = self._lattice(self.crs)
        if not (np.isfinite(lon).all() and np.abs(lat).max() < _HIGHEST_LATITUDE):
            return Box(-180, -90, 180, 90)
        lon = np.unwrap(lon, period=360)
        west_edge, east_edge = sorted((lon[:, 0], lon[:, -1]), key=np.mean)
        south_edge, north_edge = sorted((lat[0], lat[-1]), key=np.mean)
        sides = low(west_edge), low(south_edge), high(east_edge), high(north_edge)
        return Box(*(round(float(side), 9) for side in sides))

    def _lattice(self, crs: CRS) -> tuple[Floats, Floats]:
        """The longitudes and latitudes of points spread evenly over the grid, from edge to edge."""
        # A tile's samples are points, and its outer ones lie on its very edge.
        inset = 0.5 if self.tile else 0
        row_count, column_count = self.shape
        columns, rows = np.meshgrid(
            np.linspace(inset, column_count - inset, _LATTICE), np.linspace(inset, row_count - inset, _LATTICE)
        )
        x, y = self.transform.matrix @ np.stack([columns, rows, np.ones_like(rows)]).reshape(3, -1)
        lon, lat = Transformer.from_crs(crs, DEGREES, always_xy=True).transform(x, y)
        return lon.reshape(rows.shape), lat.reshape(rows.shape)

    @property
    def metres(self) -> tuple[float, float]:
        """The width and height of a grid that does not say where it is."""
        row_count, column_count = self.shape
        return column_count * abs(self.transform.x_per_column), row_count * abs(self.transform.y_per_row)

    @property
    def size(self) -> tuple[int, int]:
        """Its numbers of columns and rows."""
        row_count, column_count = self.shape
        return column_count, row_count

    def pixels(self, places: Floats, box: Box) -> Floats:
        """The columns and rows at some longitudes and latitudes. A grid with no place is stretched over the box."""
        lon = (self.box or box).unwrapped(places[..., 0])
        lat = places[..., 1]
        if self.crs is None:
            across = (lon - box.west) / (box.east - box.west)
            down = (box.north - lat) / (box.north - box.south)
            # The hexes that overhang the box take the heights of its edge.
            stretched: Floats = np.stack([across, down], axis=-1).clip(1e-9, 1 - 1e-9) * self.size
            return stretched
        x, y = Transformer.from_crs(DEGREES, self.crs, always_xy=True).transform(lon, lat)
        # A place that the projection cannot reach comes out as infinity.
        points = np.stack([x, y], axis=-1).clip(-1e12, 1e12)
        from_corner = points - (self.transform.left, self.transform.top)
        found: Floats = from_corner @ np.linalg.inv(self.transform.matrix[:, :2]).T
        return found


def placed_raster(
    file: str,
    shape: tuple[int, int],
    read: Callable[[slice, slice], Floats],
    transform: Transform,
    crs: CRS | None,
    unit: float | None,
) -> Raster:
    """A raster in the projection that its file gives. With none, coordinates that could be degrees are taken to be."""
    if not transform.cells_have_size:
        raise BadInput("Its cells have no size.")
    unit = unit or vertical_unit(crs)
    if crs and (crs.is_geographic or crs.is_projected):
        return Raster(file, shape, read, transform, crs.to_2d(), unit)
    if transform.could_be_degrees:
        return Raster(file, shape, read, transform, DEGREES, unit, guessed=True)
    return Raster(file, shape, read, transform, None, unit)
