"""A grid of heights from any kind of file. It is read only where it is needed, and only as finely."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from pyproj import CRS, Transformer

from engine.formats.earth.boxes import Box
from engine.grid.hexes import Floats
from engine.model.limits import BadInput

DEGREES = CRS.from_epsg(4326)
UNPLACED = (30, 0, 0, 0, -30, 0)
"""The transform of a grid that does not say how large its cells are: they are taken to be 30 m."""
HEIGHT_UNITS = {"metres": 1, "feet": 0.3048, "decimetres": 0.1, "centimetres": 0.01}
"""Each in metres."""

_UNIT_WORDS = {
    r"m|met(re|er)s?": 1, r"dm|decimet(re|er)s?": 0.1, r"cm|centimet(re|er)s?": 0.01, r"mm|millimet(re|er)s?": 0.001,
    r"km|kilomet(re|er)s?": 1000, r"(us)?(ft|feet|foot)(us)?": 0.3048, r"fathoms?": 1.8288,
}  # fmt: skip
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
    upward = [axis for axis in crs.axis_info if axis.direction == "up"] if crs else []
    return upward[0].unit_conversion_factor if upward else None


def voided(values: Floats, nodata: float | None = None) -> Floats:
    """The values, with NaN for each void."""
    with np.errstate(over="ignore", invalid="ignore"):
        sound = (np.abs(values) < 1e7) & ~np.isin(values, _VOIDS) & (values != nodata)
        return np.where(sound, values, np.nan).astype(np.float32)


@dataclass(frozen=True)
class Raster:
    file: str
    """The name to blame if it cannot be read."""
    shape: tuple[int, int]
    read: Callable[[slice, slice], Floats]
    """The values in some rows and columns, with NaN where there is none."""
    transform: tuple[float, ...]
    """From a column and row, counted from the top left corner, to the file's own coordinates: a 2 × 3 matrix."""
    crs: CRS | None
    """None if the file does not say where it is."""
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
        """All that it covers."""
        return self._box(np.min, np.max)

    @property
    def full_box(self) -> Box | None:
        """What it covers with no gap in the corners, however its projection turns it."""
        return self._box(np.max, np.min)

    def _box(self, low: Callable[[Floats], float], high: Callable[[Floats], float]) -> Box | None:
        if self.crs is None:
            return None
        # A tile's samples are points, and its outer ones lie on its very edge.
        inset = 0.5 if self.tile else 0
        rows, columns = self.shape
        pixels = np.meshgrid(np.linspace(inset, columns - inset, 17), np.linspace(inset, rows - inset, 17))
        own = np.reshape(self.transform, (2, 3)) @ np.stack([*pixels, np.ones((17, 17))]).reshape(3, -1)
        lon, lat = np.reshape(Transformer.from_crs(self.crs, DEGREES, always_xy=True).transform(*own), (2, 17, 17))
        if not (np.isfinite(lon).all() and np.abs(lat).max() < 91):
            return Box(-180, -90, 180, 90)
        lon = np.unwrap(lon, period=360)
        west, east = sorted((lon[:, 0], lon[:, -1]), key=np.mean)
        south, north = sorted((lat[0], lat[-1]), key=np.mean)
        return Box(*(round(float(side), 9) for side in (low(west), low(south), high(east), high(north))))

    @property
    def metres(self) -> tuple[float, float]:
        """The width and height of one that does not say where it is."""
        return self.shape[1] * abs(self.transform[0]), self.shape[0] * abs(self.transform[4])

    def pixels(self, places: Floats, box: Box) -> Floats:
        """The columns and rows at longitudes and latitudes. One with no place of its own is stretched over the box."""
        lon = (self.box or box).unwrapped(places[..., 0])
        lat = places[..., 1]
        if self.crs is None:
            shares = (lon - box.west) / (box.east - box.west), (box.north - lat) / (box.north - box.south)
            stretched: Floats = np.stack(shares, axis=-1).clip(1e-9, 1 - 1e-9) * self.shape[::-1]
            return stretched
        own = np.stack(Transformer.from_crs(DEGREES, self.crs, always_xy=True).transform(lon, lat), axis=-1)
        matrix = np.reshape(self.transform, (2, 3))
        found: Floats = (own.clip(-1e12, 1e12) - matrix[:, 2]) @ np.linalg.inv(matrix[:, :2]).T
        return found


def placed_raster(
    file: str,
    shape: tuple[int, int],
    read: Callable[[slice, slice], Floats],
    transform: tuple[float, ...],
    crs: CRS | None,
    unit: float | None,
) -> Raster:
    """With no projection given, coordinates that could be degrees are taken to be."""
    if not (np.isfinite(transform).all() and transform[0] * transform[4] != transform[1] * transform[3]):
        raise BadInput("Its cells have no size.")
    unit = unit or vertical_unit(crs)
    if crs and (crs.is_geographic or crs.is_projected):
        return Raster(file, shape, read, transform, crs.to_2d(), unit)
    could_be_degrees = abs(transform[0]) < 0.3 and abs(transform[2]) <= 360 and abs(transform[5]) <= 91
    return Raster(file, shape, read, transform, DEGREES if could_be_degrees else None, unit, guessed=could_be_degrees)
