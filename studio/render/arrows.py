"""The arrows of formations' orders."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QPainter, QPen

from engine.grid import plane
from engine.grid.hexes import Floats, Grid, Hex
from engine.model.scenario import Scenario
from studio.render.counters import (
    PAPER,
    strong,
)
from studio.render.curves import frames
from studio.render.ink import path_of, tint
from studio.render.pieces import paint_badge
from studio.render.side_colours import SideColours


@dataclass(frozen=True)
class Arrow:
    """From a formation, through its waypoints."""

    side: str | None
    hexes: tuple[Hex, ...]


def _spline(knots: Floats) -> Floats:
    """A smooth line through some points."""
    padded = np.concatenate([knots[:1], knots, knots[-1:]])
    t = np.linspace(0, 1, 24, endpoint=False)[:, None]
    legs = []
    for before, start, end, after in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        reach = np.hypot(*(end - start)) / 3
        out, back = ((way / (np.hypot(*way) + 1e-9)) * reach for way in (end - before, after - start))
        legs.append(start * (1 - t) ** 3 + 3 * t * (1 - t) * ((start + out) * (1 - t) + (end - back) * t) + end * t**3)
    return np.concatenate([*legs, knots[-1:]])


def paint_arrow(painter: QPainter, grid: Grid, arrow: Arrow, colours: SideColours, bold: bool = False) -> None:
    knots = np.array([plane.centre(grid, at) for at in arrow.hexes], float)
    colour = strong(colours.side(arrow.side))
    line = _spline(knots)
    run = np.concatenate([[0], np.hypot(*np.diff(line, axis=0).T).cumsum()])
    if run[-1] > 50:
        marks = np.linspace(min(26, run[-1] - 40), run[-1] - 34, 60)
        shaft = np.stack([np.interp(marks, run, axis) for axis in line.T], axis=1)
        along, across = (part[0] for part in frames(shaft[None]))
        edge = across * np.linspace(4, 8, len(shaft))[:, None]
        head = shaft[-1] + np.array([across[-1] * 18 - along[-1] * 5, along[-1] * 28, -across[-1] * 18 - along[-1] * 5])
        shape = path_of(
            [np.concatenate([shaft + edge, head, (shaft - edge)[::-1], shaft[:1] + edge[:1]])], winding=True
        )
        painter.fillPath(shape, tint(colour, 0.8 if bold else 0.42))
        painter.strokePath(shape, QPen(tint(PAPER, 0.95 if bold else 0.6), 1.3))
    for number, point in enumerate(knots[1 : None if bold else -1].tolist(), start=1):
        paint_badge(painter, (point[0], point[1] + 20 * (number == len(knots) - 1)), str(number), colour)


def order_arrows(scenario: Scenario) -> Mapping[str, Arrow]:
    """For each formation with waypoints, an arrow from the unit that is nearest to the middle of its own."""
    grid = scenario.board.grid
    commanders = {id: commander.id for id in scenario.formations if (commander := scenario.commander(id))}
    places: dict[str, list[Hex]] = {}
    for unit in scenario.on_map():
        if unit.at is not None and unit.formation in commanders:
            places.setdefault(commanders[unit.formation], []).append(unit.at)
    arrows = {}
    for id, formation in scenario.formations.items():
        if waypoints := [at for at in formation.orders.waypoints if at in grid]:
            entry = late.arrival.entry if (late := scenario.arriving_with(id)) and late.arrival else None
            own = [entry] if entry else places.get(id) or waypoints[:1]
            middle = [sum(axis) / len(own) for axis in zip(*own, strict=True)]
            arrows[id] = Arrow(
                scenario.side_of(formation), (min(own, key=lambda at: math.dist(at, middle)), *waypoints)
            )
    return arrows
