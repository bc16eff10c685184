"""A scenario's map, and what stands on it, for any export."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import product

from pydantic import Field
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter

from engine.grid import plane
from engine.model.board import Board
from engine.model.fields import Declared
from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.model.terrain import HEXSIDES
from engine.model.words import titled
from engine.rules.registry import ruleset_named
from engine.templates.tilesets import find_tilesets
from studio.render.arrows import order_arrows, paint_arrow
from studio.render.lettering import Lettering
from studio.render.overview import Overview
from studio.render.patch import Box, Style, top_level
from studio.render.pieces import deployed, paint_entries
from studio.render.terrain import Drawing
from studio.render.territory import Territory

SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_TILE_PIXELS = 768
_DRAWN_FROM_ZOOM = 0.2
"""Below this, the terrain is only the overview."""

Progress = Callable[[float], None]
"""Told the share of the work that is done. It may raise, to cancel."""


def ignore_progress(done: float) -> None:
    """Progress that nobody follows."""


class MapOptions(Declared):
    """What is shown on an exported map."""

    units: bool = True
    hidden_units: bool = Field(default=False, title="Units that start hidden too")
    objectives: bool = Field(default=True, title="Objectives, borders and markers")
    orders: bool = Field(default=False, title="Arrows of orders")
    grid: bool = Field(default=True, title="Hex grid")
    numbers: bool = Field(default=True, title="Hex numbers")


def legend(board: Board) -> dict[str, str]:
    """Every entry on a map, with its title."""
    entries = [entry for entry in board.terrain_counts() if entry != "void"]
    entries += [entry for entry in HEXSIDES if board.layers[entry].any()]
    own_types = board.terrain_types
    return {entry: own_types[entry].title if entry in own_types else titled(entry) for entry in entries}


def starts_hidden(scenario: Scenario, unit: Unit) -> bool:
    """Whether a unit's formation, or any above it, starts hidden."""
    return any(formation.hidden for formation in scenario.chain_of_command(unit.formation))


def _without_hidden(scenario: Scenario) -> Scenario:
    """A scenario with only the units that the enemy may be shown."""
    return replace(
        scenario, units={id: unit for id, unit in scenario.units.items() if not starts_hidden(scenario, unit)}
    )


class MapDrawing:
    """A scenario's whole map at one zoom, with what is to be shown on it."""

    def __init__(self, scenario: Scenario, showing: MapOptions, zoom: float) -> None:
        self.scenario = scenario
        self.board = scenario.board
        self.showing = showing
        self.zoom = zoom
        self.style = Style(find_tilesets().of(self.board), top_level(self.board), showing.grid, showing.numbers)
        self.whole = Box(0, 0, *plane.extent(self.board.grid))
        self.pixels = QRect(0, 0, math.ceil(self.whole.right * zoom), math.ceil(self.whole.bottom * zoom))
        ruleset = ruleset_named(scenario.ruleset)
        staff = ruleset.staff(scenario)
        self._in_view = scenario if showing.hidden_units else _without_hidden(scenario)
        self.pieces = deployed(self._in_view, staff, ruleset.schema.facing)
        self.territory = Territory(scenario, staff)
        self._lettering = Lettering(self.board, zoom)

    def paint_terrain(self, painter: QPainter, progress: Progress) -> None:
        """Paint the terrain, with a painter whose units are pixels."""
        if self.zoom < _DRAWN_FROM_ZOOM:
            painter.save()
            painter.scale(self.zoom, self.zoom)
            Overview(self.board, self.style).paint(painter)
            painter.restore()
            return
        tops = range(0, self.pixels.height(), _TILE_PIXELS)
        lefts = range(0, self.pixels.width(), _TILE_PIXELS)
        corners = list(product(tops, lefts))
        for done, (y, x) in enumerate(corners):
            progress(done / len(corners))
            tile = QRect(x, y, _TILE_PIXELS, _TILE_PIXELS).intersected(self.pixels)
            painter.drawImage(x, y, Drawing(self.board, self.style, tile, self.zoom).draw())

    def paint_over(self, painter: QPainter, view: Box) -> None:
        """Paint the names and pieces that lie over the terrain, with a painter that is scaled to the plane."""
        showing = self.showing
        pieces = self.pieces
        zoom = self.zoom
        self._lettering.paint(painter, self.style.tileset.colours, view)
        if showing.objectives:
            self.territory.paint(painter, view, zoom)
        if showing.orders:
            for arrow in order_arrows(self._in_view).values():
                paint_arrow(painter, self.board.grid, arrow, pieces.side_colours)
        if showing.units:
            pieces.paint_counters(painter, view, zoom)
            paint_entries(painter, self.scenario, pieces.side_colours)
        if showing.objectives:
            pieces.paint_flags(painter, view, zoom)
            self.territory.paint_small_sites(painter, view, zoom)

    def paint(self, painter: QPainter, progress: Progress) -> None:
        """Paint it all, with a painter whose units are pixels. The painter is left scaled to the plane."""
        self.paint_terrain(painter, progress)
        painter.scale(self.zoom, self.zoom)
        self.paint_over(painter, self.whole)

    def repaint(self, painter: QPainter, board: Board, area: QRect) -> None:
        """Paint some pixels again from a changed copy of the map. The painter must be clipped to them."""
        if self.zoom >= _DRAWN_FROM_ZOOM:
            painter.drawImage(area.topLeft(), Drawing(board, self.style, area, self.zoom).draw())
        painter.scale(self.zoom, self.zoom)
        if self.zoom < _DRAWN_FROM_ZOOM:
            Overview(board, self.style).paint(painter)
        self.paint_over(painter, self.whole)

    def image(self, progress: Progress = ignore_progress) -> QImage:
        image = QImage(self.pixels.size(), QImage.Format.Format_RGB32)
        image.fill(QColor("#ffffff"))
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            self.paint(painter, progress)
        return image


def zoom_within(board: Board, pixels: float) -> float:
    """The zoom, up to 100%, at which a map's longer side is so many pixels."""
    return min(pixels / max(plane.extent(board.grid)), 1)
