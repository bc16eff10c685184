"""Named zones, and the layers that a ruleset has the designer paint, as tints over the map."""

import zlib

import numpy as np
from PySide6.QtGui import QColor, QPainter

from engine.edit.edits import WHOLE_BOARD, Change
from engine.grid import plane
from engine.grid.hexes import Floats, Ints
from engine.model.scenario import Scenario
from studio.render.fonts import SANS, outline
from studio.render.ink import pen, tint
from studio.render.patch import Box
from studio.render.quick_marks import paint_cells, paint_region

_COLOURS = ("#8e5bd0", "#1f9e9a", "#d9762b", "#c94f8c", "#4f7fd9", "#6d9a1f", "#b3452f", "#8a7a1a")


def region_colour(scenario: Scenario, id: str) -> str:
    """A side or a country has its own colour; anything else gets one that stays with its id."""
    owner = scenario.sides.get(id) or scenario.countries.get(id)
    if owner and owner.colour and QColor.isValidColorName(owner.colour):
        return owner.colour
    return _COLOURS[zlib.crc32(id.encode()) % len(_COLOURS)]


class Regions:
    """It keeps each zone's cells, and so must be told of every change."""

    def __init__(self) -> None:
        self._zones: dict[str, tuple[Ints, Floats]] = {}

    def notice(self, change: Change) -> None:
        if change.touches("zones", WHOLE_BOARD):
            self._zones.clear()

    def paint_zones(self, painter: QPainter, view: Box, scenario: Scenario, zoom: float) -> None:
        grid = scenario.board.grid
        for id, zone in scenario.board.zones.items():
            if id not in self._zones:
                cells = grid.cells(zone.hexes)
                self._zones[id] = cells, plane.centres(grid, *grid.split(cells))
            cells, centres = self._zones[id]
            if view.grown(40).holds(centres).any():
                colour = region_colour(scenario, id)
                paint_cells(painter, grid, view, cells, tint(colour, 0.2), QColor(colour).lighter(140))
                x, y = centres[np.hypot(*(centres - centres.mean(axis=0)).T).argmin()].tolist()
                name = outline(zone.title[:60], SANS, 15 / min(zoom, 1), bold=True).translated(x, y + 5)
                painter.strokePath(name, pen(tint("#ffffff", 0.85), 4 / min(zoom, 1)))
                painter.fillPath(name, QColor(colour).darker(150))

    def paint_layer(self, painter: QPainter, view: Box, scenario: Scenario, name: str) -> None:
        layer = scenario.painted_layer(name)
        for code, id in enumerate(layer.legend):
            if code:
                colour = region_colour(scenario, id)
                paint_region(
                    painter, scenario.board.grid, view, layer.codes.reshape(-1) == code, tint(colour, 0.35), colour
                )
