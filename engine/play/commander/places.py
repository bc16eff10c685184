"""Good places on the ground: where to form up, where to make a stand, and where to keep a reserve."""

from functools import lru_cache
from typing import Literal

import numpy as np

from engine.grid.hexes import Floats, Ints
from engine.play.commander.ground import NO_WAY, Ground

Bearing = Literal["ahead", "left", "right", "behind"]
"""Where a place lies from a key point, for somebody who comes to that point from ahead."""

_COSINES: dict[Bearing, tuple[float, float]] = {
    "ahead": (0.7, 1.1),
    "left": (-0.3, 0.3),
    "right": (-0.3, 0.3),
    "behind": (-1.1, -0.5),
}
_BEING_SEEN = 4
"""The detour, in hexes, that it is worth making to be out of sight."""
_COVER = 2
"""Likewise for ground that doubles a unit's defence."""
_APPROACH_WATCHED = slice(-9, -2, 2)
"""The hexes of the enemy's way to a point that a position should overlook."""
_OVERLOOKING = 0.3
"""What overlooking one of those is worth, beside cover."""
_STRAYING = 0.1
"""What each hex's march from the point costs a position."""


def _around(ground: Ground, point: int, origin: int, bearing: Bearing, distance: int) -> Ints:
    """The places at about a distance from a point, on a bearing, from which there is a way to it."""
    gaps = ground.distances_from(point)
    has_way = ground.costs_to(ground.survey.usual_kind, point) < NO_WAY
    places = np.flatnonzero((gaps >= distance) & (gaps <= distance + 1) & has_way & ground.passable)
    middle = ground.points[ground.place(point)]
    east, south = (ground.points[places] - middle).T
    ahead_east, ahead_south = ground.points[ground.place(origin)] - middle
    lengths = np.sqrt((east * east + south * south) * (ahead_east * ahead_east + ahead_south * ahead_south))
    cosines = (east * ahead_east + south * ahead_south) / np.maximum(lengths, 1)
    least, most = _COSINES[bearing]
    fits = (cosines >= least) & (cosines <= most)
    if bearing in ("left", "right"):
        is_left = ahead_east * south - ahead_south * east > 0
        fits &= is_left == (bearing == "left")
    found: Ints = places[fits]
    return found


def _hexes_to(ground: Ground, cell: int, places: Ints) -> Floats:
    return ground.costs_to(ground.survey.usual_kind, cell)[places] / ground.usual_step


def _overlooked(ground: Ground, point: int, places: Ints) -> Floats:
    """For each place, the share of the hexes in and around a point from which it can be seen."""
    viewers = ground.cells[ground.distances_from(point) <= 1].tolist()[::2]
    seen: Floats = np.sum([ground.seen_from(cell)[places] for cell in (point, *viewers)], axis=0) / (len(viewers) + 1)
    return seen


@lru_cache(maxsize=4096)
def forming_up_place(ground: Ground, target: int, origin: int, bearing: Bearing, distance: int) -> int | None:
    """Where units that come from `origin` should gather, out of the target's sight. None if that side has no ground."""
    places = _around(ground, target, origin, bearing, distance)
    if not len(places):
        return None
    costs = _hexes_to(ground, origin, places) + _hexes_to(ground, target, places)
    costs = costs + _BEING_SEEN * _overlooked(ground, target, places) - _COVER * ground.cover[places]
    return int(ground.cells[places[costs.argmin()]])


@lru_cache(maxsize=4096)
def position(ground: Ground, point: int, threat: int, bearing: Bearing, distance: int) -> int:
    """Good ground from which to cover the approach to a point, for an enemy who comes from `threat`."""
    places = _around(ground, point, threat, bearing, distance)
    if not len(places):
        return point
    worth = ground.cover[places] - _STRAYING * _hexes_to(ground, point, places)
    for cell in ground.way(threat, point)[_APPROACH_WATCHED]:
        worth = worth + _OVERLOOKING * ground.seen_from(cell)[places]
    return int(ground.cells[places[worth.argmax()]])


@lru_cache(maxsize=4096)
def reserve_place(ground: Ground, point: int, threat: int, distance: int) -> int:
    """A hidden place behind a point, from which it is quick to get there."""
    places = _around(ground, point, threat, "behind", distance)
    if not len(places):
        return point
    costs = _hexes_to(ground, point, places) + _BEING_SEEN * ground.seen_from(threat)[places]
    return int(ground.cells[places[(costs - _COVER * ground.cover[places]).argmin()]])
