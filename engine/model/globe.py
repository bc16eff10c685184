"""Where the hexes of a map lie on Earth."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex
from engine.model.board import Board, EarthPosition

if TYPE_CHECKING:
    from pyproj import Proj


@lru_cache(maxsize=8)
def _projection(latitude: float, longitude: float) -> "Proj":
    from pyproj import Proj

    return Proj(proj="stere", lat_0=min(max(latitude, -90), 90), lon_0=(longitude + 180) % 360 - 180, ellps="WGS84")


def metres_a_pixel(grid: Grid, hex_metres: float) -> Floats:
    """Across and down. They differ a little, because the drawing plane's hexes are not quite regular."""
    spacing = np.array([math.sqrt(3) / 2, 1.0]) * max(hex_metres, 1)
    scale: Floats = (spacing if grid.orientation == "flat" else spacing[::-1]) / plane.pitch(grid)
    return scale


def worded(latitude: float, longitude: float, places: int = 4) -> str:
    north = "NS"[latitude < 0]
    east = "EW"[longitude < 0]
    return f"{abs(latitude):.{places}f}° {north}, {abs(longitude):.{places}f}° {east}"


class Globe:
    """A stereographic projection, whose scale is true to 0.2% within 500 km of its origin.

    Points have their two coordinates on the last axis: x and y on the drawing plane, or longitude and latitude.
    """

    def __init__(self, grid: Grid, hex_metres: float, earth: EarthPosition) -> None:
        self.grid = grid
        self.hex_metres = hex_metres
        self._project = _projection(earth.latitude, earth.longitude)
        self._scale = metres_a_pixel(grid, hex_metres) * (1, -1)
        self._origin = np.array(plane.extent(grid)) / 2 - (earth.east, earth.north) / self._scale

    def to_plane(self, places: Floats) -> Floats:
        metres = np.stack(self._project(places[..., 0], places[..., 1]), axis=-1)
        points: Floats = metres.clip(-1e8, 1e8) / self._scale + self._origin
        return points

    def to_earth(self, points: Floats) -> Floats:
        metres = (points - self._origin) * self._scale
        return np.stack(self._project(metres[..., 0], metres[..., 1], inverse=True), axis=-1)

    def hex_at(self, latitude: float, longitude: float) -> Hex:
        """It may be off the map."""
        return plane.hex_at(self.grid, *self.to_plane(np.array([longitude, latitude])).tolist())

    def place_of(self, at: Hex) -> tuple[float, float]:
        """The latitude and longitude of a hex's centre."""
        longitude, latitude = self.to_earth(np.array(plane.centre(self.grid, at), float)).tolist()
        return latitude, longitude


def globe_of(board: Board) -> Globe | None:
    return Globe(board.grid, board.survey.hex_metres, board.survey.earth) if board.survey.earth else None
