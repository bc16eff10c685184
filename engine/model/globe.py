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

_FARTHEST_METRES = 1e8
"""The far side of the Earth projects to infinity, so points are held to within this."""


@lru_cache(maxsize=8)
def _projection(latitude: float, longitude: float) -> "Proj":
    from pyproj import Proj

    latitude = min(max(latitude, -90), 90)
    longitude = (longitude + 180) % 360 - 180
    return Proj(proj="stere", lat_0=latitude, lon_0=longitude, ellps="WGS84")


def metres_a_pixel(grid: Grid, hex_metres: float) -> Floats:
    """The scale of the drawing plane, across and down. The two differ a little, as its hexes are not quite regular."""
    along_line = max(hex_metres, 1)
    between_lines = math.sqrt(3) / 2 * along_line
    spacing = (between_lines, along_line) if grid.orientation == "flat" else (along_line, between_lines)
    scale: Floats = np.array(spacing) / plane.pitch(grid)
    return scale


def worded(latitude: float, longitude: float, places: int = 4) -> str:
    """A place as an atlas gives it: 42.5070° N, 1.5210° E."""
    north_or_south = "S" if latitude < 0 else "N"
    east_or_west = "W" if longitude < 0 else "E"
    return f"{abs(latitude):.{places}f}° {north_or_south}, {abs(longitude):.{places}f}° {east_or_west}"


class Globe:
    """A stereographic projection, whose scale is true to 0.2% within 500 km of its origin.

    Points have their two coordinates on the last axis: x and y on the drawing plane, or longitude and latitude.
    """

    def __init__(self, grid: Grid, hex_metres: float, earth: EarthPosition) -> None:
        self.grid = grid
        self.hex_metres = hex_metres
        self._project = _projection(earth.latitude, earth.longitude)
        # North is up, and y runs down.
        self._scale = metres_a_pixel(grid, hex_metres) * (1, -1)
        middle = np.array(plane.extent(grid)) / 2
        self._origin = middle - (earth.east, earth.north) / self._scale

    def to_plane(self, places: Floats) -> Floats:
        metres = np.stack(self._project(places[..., 0], places[..., 1]), axis=-1)
        points: Floats = metres.clip(-_FARTHEST_METRES, _FARTHEST_METRES) / self._scale + self._origin
        return points

    def to_earth(self, points: Floats) -> Floats:
        metres = (points - self._origin) * self._scale
        return np.stack(self._project(metres[..., 0], metres[..., 1], inverse=True), axis=-1)

    def hex_at(self, latitude: float, longitude: float) -> Hex:
        """The hex at a place on Earth, which may be off the map."""
        x, y = self.to_plane(np.array([longitude, latitude])).tolist()
        return plane.hex_at(self.grid, x, y)

    def place_of(self, at: Hex) -> tuple[float, float]:
        """The latitude and longitude of a hex's centre."""
        centre = np.array(plane.centre(self.grid, at), float)
        longitude, latitude = self.to_earth(centre).tolist()
        return latitude, longitude


def globe_of(board: Board) -> Globe | None:
    """A map's projection, or None if it has no place on Earth."""
    if board.survey.earth is None:
        return None
    return Globe(board.grid, board.survey.hex_metres, board.survey.earth)
