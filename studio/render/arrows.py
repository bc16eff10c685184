"""The arrows of formations' orders."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QPainter, QPainterPath, QPen

from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex
from engine.model.scenario import Scenario
from engine.model.schema import STAY
from studio.render.counters import PAPER, deepened
from studio.render.geometry import EPSILON, distances, tangents_and_normals
from studio.render.ink import path_of, with_opacity
from studio.render.pieces import paint_badge
from studio.render.side_colours import SideColours

_POINTS_PER_LEG = 24
_SHAFT_POINTS = 60
_SHORTEST_ARROW = 50
_SHORTEST_FROM_TAIL = 40
"""However short an arrow is, its tail is this far from its last waypoint."""
_TAIL_GAP = 26
"""The tail starts this far from the first hex's centre, to clear the counter there."""
_HEAD_ROOM = 34
_LAST_BADGE_DROP = 20
"""The last waypoint's number is moved down, off the arrowhead."""


@dataclass(frozen=True)
class Arrow:
    """A route from a formation, through its waypoints."""

    side: str | None
    hexes: tuple[Hex, ...]


def _unit_vector(vector: Floats) -> Floats:
    unit: Floats = vector / (np.hypot(*vector) + EPSILON)
    return unit


def spline(knots: Floats) -> Floats:
    """A smooth line through some points, with a cubic Bézier curve for each leg."""
    padded = np.concatenate([knots[:1], knots, knots[-1:]])
    share = np.linspace(0, 1, _POINTS_PER_LEG, endpoint=False)[:, None]
    rest = 1 - share
    legs = []
    for before, start, end, after in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        reach = np.hypot(*(end - start)) / 3
        first_control = start + _unit_vector(end - before) * reach
        second_control = end - _unit_vector(after - start) * reach
        pull = 3 * share * rest * (first_control * rest + second_control * share)
        legs.append(start * rest**3 + pull + end * share**3)
    return np.concatenate([*legs, knots[-1:]])


def arrow_shape(line: Floats) -> QPainterPath | None:
    """A shaft that widens along a line, with its head. None if the line is too short for one."""
    travelled = np.concatenate([[0], distances(line[1:], line[:-1]).cumsum()])
    length = travelled[-1]
    if length <= _SHORTEST_ARROW:
        return None
    tail = min(_TAIL_GAP, length - _SHORTEST_FROM_TAIL)
    stops = np.linspace(tail, length - _HEAD_ROOM, _SHAFT_POINTS)
    shaft = np.stack([np.interp(stops, travelled, axis) for axis in line.T], axis=1)
    (tangents,), (normals,) = tangents_and_normals(shaft[None])
    half_widths = normals * np.linspace(4, 8, len(shaft))[:, None]
    left_edge = shaft + half_widths
    right_edge = shaft - half_widths
    along = tangents[-1]
    across = normals[-1]
    head = shaft[-1] + np.array([across * 18 - along * 5, along * 28, -across * 18 - along * 5])
    return path_of([np.concatenate([left_edge, head, right_edge[::-1], left_edge[:1]])], winding=True)


def paint_arrow(painter: QPainter, grid: Grid, arrow: Arrow, colours: SideColours, bold: bool = False) -> None:
    """Paint an arrow and number its waypoints. The last is numbered only if the arrow is bold."""
    knots = np.array([plane.centre(grid, at) for at in arrow.hexes], float)
    colour = deepened(colours.side(arrow.side))
    shape = arrow_shape(spline(knots))
    if shape is not None:
        painter.fillPath(shape, with_opacity(colour, 0.8 if bold else 0.42))
        painter.strokePath(shape, QPen(with_opacity(PAPER, 0.95 if bold else 0.6), 1.3))
    waypoints = knots[1:].tolist()
    for number, (x, y) in enumerate(waypoints, start=1):
        if number < len(waypoints):
            paint_badge(painter, (x, y), str(number), colour)
        elif bold:
            paint_badge(painter, (x, y + _LAST_BADGE_DROP), str(number), colour)


def _hexes_by_commander(scenario: Scenario) -> dict[str, list[Hex]]:
    """Where the units on the map stand, by the id of the formation whose orders they follow."""
    commanders = {id: scenario.commander(id) for id in scenario.formations}
    hexes: dict[str, list[Hex]] = {}
    for unit in scenario.on_map():
        commander = commanders.get(unit.formation)
        if unit.at is not None and commander:
            hexes.setdefault(commander.id, []).append(unit.at)
    return hexes


def _most_central(hexes: Sequence[Hex]) -> Hex:
    middle = [sum(axis) / len(hexes) for axis in zip(*hexes, strict=True)]
    return min(hexes, key=lambda at: math.dist(at, middle))


def order_arrows(scenario: Scenario) -> Mapping[str, Arrow]:
    """An arrow for each formation with waypoints, from its entry hex or else from its most central unit."""
    unit_hexes = _hexes_by_commander(scenario)
    arrows = {}
    for id, formation in scenario.formations.items():
        waypoints = [at for at in formation.orders.waypoints if at in scenario.board.grid]
        if not waypoints or formation.orders.stance == STAY:
            continue
        reinforcement = scenario.arriving_with(id)
        if reinforcement and reinforcement.arrival and reinforcement.arrival.entry:
            start = reinforcement.arrival.entry
        elif id in unit_hexes:
            start = _most_central(unit_hexes[id])
        else:
            start = waypoints[0]
        arrows[id] = Arrow(scenario.side_of(formation), (start, *waypoints))
    return arrows
