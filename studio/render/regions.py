"""Named zones, and the layers that a ruleset has the designer paint, as tints over the map."""

import zlib
from typing import NamedTuple

from PySide6.QtGui import QColor, QPainter

from engine.edit.edits import WHOLE_BOARD, Change
from engine.grid.hexes import Floats, Ints
from engine.model.scenario import Scenario
from studio.render.fonts import SANS, outline
from studio.render.geometry import cell_centres, nearest_point
from studio.render.ink import pen, with_opacity
from studio.render.patch import Box
from studio.render.quick_marks import paint_cells, paint_region

_COLOURS = ("#8e5bd0", "#1f9e9a", "#d9762b", "#c94f8c", "#4f7fd9", "#6d9a1f", "#b3452f", "#8a7a1a")
_HEX_REACH = 40
_LONGEST_NAME = 60


def region_colour(scenario: Scenario, id: str) -> str:
    """The colour of a region: a side's or a country's own, or else one that always goes with its id."""
    owner = scenario.sides.get(id) or scenario.countries.get(id)
    if owner and owner.colour and QColor.isValidColorName(owner.colour):
        return owner.colour
    return _COLOURS[zlib.crc32(id.encode()) % len(_COLOURS)]


class _ZoneCells(NamedTuple):
    cells: Ints
    centres: Floats


class Regions:
    """Paints zones and painted layers. It keeps each zone's cells, and so must be told of every change."""

    def __init__(self) -> None:
        self._zones: dict[str, _ZoneCells] = {}

    def notice(self, change: Change) -> None:
        if change.touches("zones", WHOLE_BOARD):
            self._zones.clear()

    def paint_zones(self, painter: QPainter, view: Box, scenario: Scenario, zoom: float) -> None:
        """Tint each zone, and write its name on its most central hex."""
        grid = scenario.board.grid
        for id, zone in scenario.board.zones.items():
            if id not in self._zones:
                cells = grid.cells(zone.hexes)
                self._zones[id] = _ZoneCells(cells, cell_centres(grid, cells))
            cells, centres = self._zones[id]
            if not view.grown(_HEX_REACH).holds(centres).any():
                continue
            colour = region_colour(scenario, id)
            paint_cells(painter, grid, view, cells, with_opacity(colour, 0.2), QColor(colour).lighter(140))
            x, y = nearest_point(centres, centres.mean(axis=0)).tolist()
            shrinkage = min(zoom, 1)
            name = outline(zone.title[:_LONGEST_NAME], SANS, 15 / shrinkage, bold=True).translated(x, y + 5)
            painter.strokePath(name, pen(with_opacity("#ffffff", 0.85), 4 / shrinkage))
            painter.fillPath(name, QColor(colour).darker(150))

    def paint_layer(self, painter: QPainter, view: Box, scenario: Scenario, name: str) -> None:
        """Tint each entry of a painted layer but the first, which stands for none."""
        layer = scenario.painted_layer(name)
        codes = layer.codes.reshape(-1)
        for code, id in enumerate(layer.legend[1:], start=1):
            colour = region_colour(scenario, id)
            paint_region(painter, scenario.board.grid, view, codes == code, with_opacity(colour, 0.35), colour)
