"""Boxes of longitude and latitude."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from engine.grid.hexes import Floats
from engine.model.globe import worded
from engine.model.limits import BadInput

# The figures of WGS 84.
_EQUATORIAL_RADIUS = 6_378_137
_ECCENTRICITY_SQUARED = 0.00669438

TURNS = (0, -360, 360)
"""What to add to a longitude to find it in any file, whether that counts from -180 to 180 or from 0 to 360."""


def metres_a_degree(latitude: float) -> tuple[float, float]:
    """The length of a degree of longitude, and of a degree of latitude, at some latitude."""
    narrowing = 1 - _ECCENTRICITY_SQUARED * math.sin(math.radians(latitude)) ** 2
    degree = math.radians(_EQUATORIAL_RADIUS) / math.sqrt(narrowing)
    # At a pole a degree of longitude has no length, and nothing could be divided by it.
    across = degree * max(math.cos(math.radians(latitude)), 1e-3)
    up = degree * (1 - _ECCENTRICITY_SQUARED) / narrowing
    return across, up


def wrapped(longitude: float) -> float:
    """The same longitude, from -180 to 180."""
    return (longitude + 180) % 360 - 180


class Box(NamedTuple):
    """A part of the Earth, with its sides in degrees. A box that crosses the date line has an `east` above 180."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def checked(cls, west: float, south: float, east: float, north: float) -> Self:
        """A box from figures that a designer gave. An east that is less than the west lies across the date line."""
        if not (-180 <= west <= 180 and -180 <= east <= 360 and -90 <= south < north <= 90):
            raise BadInput(
                "A box is west, south, east, north: longitudes from -180 to 180, and latitudes from -90 to 90 with "
                "the south below the north."
            )
        width = east - west
        if width <= 0:
            width += 360
            east = west + width
        if width > 180:
            raise BadInput("The box goes more than half way round the Earth. Are its west and east swapped?")
        return cls(west, south, east, north)

    @classmethod
    def about(cls, latitude: float, longitude: float, width: float, height: float) -> Self:
        """The box that has some middle, and some size in metres."""
        metres_across, metres_up = metres_a_degree(latitude)
        across = float(width / 2 / metres_across)
        up = float(height / 2 / metres_up)
        return cls(longitude - across, max(latitude - up, -90), longitude + across, min(latitude + up, 90))

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> Self:
        """The smallest box that holds some others."""
        first, *others = boxes
        wests, souths, easts, norths = np.array([first, *(box.near(first) for box in others)]).T.tolist()
        return cls(min(wests), min(souths), max(easts), max(norths))

    @property
    def middle(self) -> tuple[float, float]:
        """The latitude and longitude of its middle."""
        return (self.south + self.north) / 2, (self.west + self.east) / 2

    @property
    def metres(self) -> tuple[float, float]:
        """Its width and height, through its middle."""
        latitude, _ = self.middle
        across, up = metres_a_degree(latitude)
        return (self.east - self.west) * across, (self.north - self.south) * up

    def moved_east(self, degrees: float) -> "Box":
        return Box(self.west + degrees, self.south, self.east + degrees, self.north)

    def near(self, other: "Box") -> "Box":
        """The same box, with its longitudes moved by whole turns to be nearest to the other's."""
        _, longitude = self.middle
        _, other_longitude = other.middle
        turns = round((other_longitude - longitude) / 360)
        return self.moved_east(360 * turns)

    def overlap(self, other: "Box") -> "Box | None":
        """The part that two boxes share, or None if they share none."""
        wests, souths, easts, norths = np.array([self, other.near(self)]).T.tolist()
        shared = Box(max(wests), max(souths), min(easts), min(norths))
        return shared if shared.west < shared.east and shared.south < shared.north else None

    def grown(self, degrees: float) -> "Box":
        """The box with a margin on every side."""
        return Box(self.west - degrees, self.south - degrees, self.east + degrees, self.north + degrees)

    def unwrapped(self, longitudes: Floats) -> Floats:
        """The same longitudes, moved to within half a turn of this box's middle."""
        _, middle = self.middle
        near: Floats = (longitudes - middle + 180) % 360 + middle - 180
        return near

    def __str__(self) -> str:
        south_west = worded(self.south, self.west, 3)
        north_east = worded(self.north, wrapped(self.east), 3)
        return f"{south_west} to {north_east}"
