"""Boxes of longitude and latitude."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from engine.grid.hexes import Floats
from engine.model.globe import worded
from engine.model.limits import BadInput

_RADIUS = 6_378_137
_FLATTENED = 0.00669438
"""WGS 84: the equator's radius, and the square of the eccentricity."""


def metres_a_degree(latitude: float) -> tuple[float, float]:
    """Of longitude, and of latitude."""
    narrowing = 1 - _FLATTENED * math.sin(math.radians(latitude)) ** 2
    across = math.radians(_RADIUS) / math.sqrt(narrowing)
    return across * max(math.cos(math.radians(latitude)), 1e-3), across * (1 - _FLATTENED) / narrowing


class Box(NamedTuple):
    """In degrees. One that crosses the date line has an `east` above 180."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def checked(cls, west: float, south: float, east: float, north: float) -> Self:
        if not (-180 <= west <= 180 and -180 <= east <= 360 and -90 <= south < north <= 90):
            raise BadInput(
                "A box is west, south, east, north: longitudes from -180 to 180, and latitudes from -90 to 90 with "
                "the south below the north."
            )
        width = east - west + 360 * (east <= west)
        if width > 180:
            raise BadInput("The box goes more than half way round the Earth. Are its west and east swapped?")
        return cls(west, south, west + width if east <= west else east, north)

    @classmethod
    def about(cls, latitude: float, longitude: float, width: float, height: float) -> Self:
        """From its middle, and its size in metres."""
        across, up = np.divide((width / 2, height / 2), metres_a_degree(latitude)).tolist()
        return cls(longitude - across, max(latitude - up, -90), longitude + across, min(latitude + up, 90))

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> Self:
        first, *others = boxes
        sides = np.array([first, *(box.near(first) for box in others)])
        return cls(*sides[:, :2].min(axis=0).tolist(), *sides[:, 2:].max(axis=0).tolist())

    @property
    def middle(self) -> tuple[float, float]:
        """Latitude and longitude."""
        return (self.south + self.north) / 2, (self.west + self.east) / 2

    @property
    def metres(self) -> tuple[float, float]:
        """Its width and height, through its middle."""
        across, up = metres_a_degree(self.middle[0])
        return (self.east - self.west) * across, (self.north - self.south) * up

    def near(self, other: "Box") -> "Box":
        """The same box, with its longitudes moved by whole turns to be nearest to the other's."""
        turn = 360 * round((other.middle[1] - self.middle[1]) / 360)
        return Box(self.west + turn, self.south, self.east + turn, self.north)

    def overlap(self, other: "Box") -> "Box | None":
        both = np.array([self, other.near(self)])
        shared = Box(*both[:, :2].max(axis=0).tolist(), *both[:, 2:].min(axis=0).tolist())
        return shared if shared.west < shared.east and shared.south < shared.north else None

    def grown(self, degrees: float) -> "Box":
        return Box(self.west - degrees, self.south - degrees, self.east + degrees, self.north + degrees)

    def unwrapped(self, longitudes: Floats) -> Floats:
        """Longitudes within half a turn of this box's middle."""
        near: Floats = (longitudes - self.middle[1] + 180) % 360 + self.middle[1] - 180
        return near

    def __str__(self) -> str:
        return f"{worded(self.south, self.west, 3)} to {worded(self.north, (self.east + 180) % 360 - 180, 3)}"
