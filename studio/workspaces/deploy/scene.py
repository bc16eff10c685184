"""All that Deploy paints over the terrain."""

from collections.abc import Mapping

from PySide6.QtGui import QPainter

from engine.play.overlays import Site
from studio.document.document import Document
from studio.render.arrows import Arrow, order_arrows, paint_arrow
from studio.render.counters import deepened
from studio.render.geometry import hex_centres
from studio.render.ink import pen
from studio.render.patch import Box
from studio.render.pieces import SELECTED, hex_outline, paint_entries
from studio.render.plans import PlanOverlay
from studio.render.quick_marks import paint_path
from studio.render.regions import Regions
from studio.workspaces.deploy.overlays import Overlays
from studio.workspaces.deploy.selection import Selection
from studio.workspaces.deploy.victory.marks import GoalMarks

_MOST_ARROWS = 40
"""With more than this they would hide the map, so only the selected formations' are shown."""


class Scene:
    """Paints the overlay, zones, orders, counters and flags, and marks what is selected."""

    def __init__(self, document: Document, selection: Selection, overlays: Overlays) -> None:
        self._document = document
        self._selection = selection
        self._overlays = overlays
        self._regions = Regions()
        self._arrows: Mapping[str, Arrow] | None = None
        """Each formation's orders, or None until they are next painted."""
        self._selected_formations: set[str] = set()
        self.goal_marks: GoalMarks | None = None
        """For what is selected on the Victory page, while that is shown."""
        self.plan_overlay: PlanOverlay | None = None
        """Likewise for the Plans page. It takes the place of the orders."""
        document.changed.connect(self._regions.notice)

    def forget_orders(self) -> None:
        self._arrows = None

    def follow_selection(self) -> None:
        self._selected_formations = {formation.id for formation in self._selection.formations}

    def paint(self, painter: QPainter, view: Box) -> None:
        document = self._document
        zoom = document.camera.zoom
        self._overlays.paint_under_counters(painter, view)
        document.territory.paint(painter, view, zoom)
        paint_entries(painter, document.scenario, document.pieces.side_colours)
        self._paint_other_entries(painter)
        self._regions.paint_zones(painter, view, document.scenario, zoom)
        if self.goal_marks:
            self.goal_marks.paint(painter, view)
            document.pieces.paint_counters(painter, view, zoom, self.goal_marks.unit_ids)
            self.goal_marks.paint_rings(painter, zoom)
        elif self.plan_overlay:
            self.plan_overlay.paint_under_counters(painter, zoom)
            document.pieces.paint_counters(painter, view, zoom, self._selection.unit_ids)
            self.plan_overlay.paint_over_counters(painter, zoom)
        else:
            self._paint_orders(painter)
            document.pieces.paint_counters(painter, view, zoom, self._selection.unit_ids)
        document.pieces.paint_flags(painter, view, zoom)
        document.territory.paint_small_sites(painter, view, zoom)
        document.territory.paint_small_sites(painter, view, zoom, self._minefields())
        self._overlays.paint_over_counters(painter, view)
        self._outline_selected_hexes(painter)

    def _minefields(self) -> list[Site]:
        scenario = self._document.scenario
        return [
            Site("", at, "mines", "Hidden mines", owner=side.id)
            for side in scenario.sides.values()
            for at in side.minefields
            if at in scenario.board.grid
        ]

    def _paint_other_entries(self, painter: QPainter) -> None:
        """Join a selected reinforcement's first entry hex to its others."""
        scenario = self._document.scenario
        grid = scenario.board.grid
        for formation in scenario.formations.values():
            arrival = formation.arrival
            if arrival is None:
                continue
            colour = deepened(self._document.pieces.side_colours.side(scenario.side_of(formation)))
            for at in arrival.other_entries:
                if arrival.entry and formation.id in self._selected_formations:
                    paint_path(painter, hex_centres(grid, [arrival.entry, at]), colour, dashed=True)

    def _paint_orders(self, painter: QPainter) -> None:
        document = self._document
        if self._arrows is None:
            self._arrows = order_arrows(document.scenario)
        shows_all = len(self._arrows) <= _MOST_ARROWS
        for formation_id, arrow in self._arrows.items():
            is_selected = formation_id in self._selected_formations
            if is_selected or shows_all:
                paint_arrow(painter, document.board.grid, arrow, document.pieces.side_colours, bold=is_selected)

    def _outline_selected_hexes(self, painter: QPainter) -> None:
        scenario = self._document.scenario
        for table in "objectives", "markers":
            for id in self._selection.ids(table):
                at = scenario.table(table)[id].at
                painter.strokePath(hex_outline(scenario.board.grid, at), pen(SELECTED, 3))
