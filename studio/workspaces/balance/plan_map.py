"""The map on which an assessment's plans are drawn."""

from PySide6.QtGui import QPainter

from engine.grid.hexes import Grid
from engine.play.design.plan_sketch import PlanSketch
from studio.document.document import Document
from studio.render.counters import deepened
from studio.render.patch import Box
from studio.render.pieces import paint_entries
from studio.render.plans import PlanOverlay
from studio.render.shading import paint_key
from studio.widgets.canvas import MapCanvas


class PlanMap(MapCanvas):
    """The scenario as it is deployed, with a plan for each side."""

    def __init__(self, document: Document) -> None:
        super().__init__(document.terrain_cache, document.camera)
        self._document = document
        self._grid = document.board.grid
        self.plans: list[tuple[str, PlanSketch]] = []
        self.overlays.append(self._paint)

    def show_plans(self, grid: Grid, plans: list[tuple[str, PlanSketch]]) -> None:
        """Draw some plans, each with its name, for as long as the map has the grid that they were made for."""
        self._grid = grid
        self.plans = plans
        self.update()

    def _plans_that_fit(self) -> list[tuple[str, PlanSketch]]:
        return self.plans if self._grid == self._document.board.grid else []

    def reveal_plans(self) -> None:
        """Bring the plans, the units and the objectives into view."""
        pieces = self._document.pieces
        planned = [at for _, sketch in self._plans_that_fit() for at in sketch.hexes]
        self.camera.reveal_all([*planned, *pieces.stacks, *(flag.at for flag in pieces.flags)])

    def _paint(self, painter: QPainter, view: Box) -> None:
        document = self._document
        pieces = document.pieces
        zoom = self.camera.zoom
        plans = self._plans_that_fit()
        overlay = PlanOverlay(document.board.grid, pieces.side_colours, [sketch for _, sketch in plans])
        document.territory.paint(painter, view, zoom)
        paint_entries(painter, document.scenario, pieces.side_colours)
        overlay.paint_under_counters(painter, zoom)
        pieces.paint_counters(painter, view, zoom)
        pieces.paint_flags(painter, view, zoom)
        document.territory.paint_small_sites(painter, view, zoom)
        overlay.paint_over_counters(painter, zoom)
        key = [(name, deepened(pieces.side_colours.side(sketch.side)).name()) for name, sketch in plans]
        paint_key(painter, zoom, key)
