"""What the rules say of the deployment, shaded over the map: sight, reach, possession and their own overlays."""

from concurrent.futures import Future
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QPainter

from engine.model.records import Unit
from engine.model.scenario import Scenario
from engine.play.overlays import Shading
from engine.play.ruleset import Ruleset
from engine.play.staff import Staff
from studio.document.document import Document
from studio.render.patch import Box
from studio.render.quick_marks import paint_region
from studio.render.shading import paint_figures, paint_key, paint_shading
from studio.render.side_colours import SideColours
from studio.widgets.background import BackgroundJob
from studio.workspaces.deploy.selection import Selection
from studio.workspaces.deploy.shadings import TintedArea, possession_areas, reach_areas, unseen_areas

NO_OVERLAY = "none"
_COMMON_OVERLAYS = {
    NO_OVERLAY: "No overlay",
    "sight": "What the selected units see",
    "side_sight": "What their whole side sees",
    "reach": "Reach in 1 (green), 2 and 3 turns",
    "possession": "Possession",
}

AnyShading = list[TintedArea] | Shading
"""What a common overlay shows, or one of the ruleset's own."""


def overlays_offered(ruleset: Ruleset) -> dict[str, str]:
    """The title of each overlay that Deploy has under some rules, by its id."""
    own = {id: overlay.title for id, overlay in ruleset.overlays.items() if overlay.in_deploy}
    titles = _COMMON_OVERLAYS | own
    return {id: title for id, title in titles.items() if ruleset.schema.sight or not id.endswith("sight")}


def _work_out(
    kind: str, scenario: Scenario, staff: Staff, selected: list[Unit], side_colours: SideColours
) -> AnyShading:
    if kind not in _COMMON_OVERLAYS:
        return staff.shading(kind, selected[0].id if selected else "")
    if kind == "possession":
        return possession_areas(scenario, side_colours)
    if kind == "side_sight":
        sides = {scenario.side_of(unit) for unit in selected}
        if scenario.sides and not selected:
            sides = {next(iter(scenario.sides))}
        return unseen_areas(scenario, staff, [unit for unit in scenario.on_map() if scenario.side_of(unit) in sides])
    selected_ids = {unit.id for unit in selected}
    placed = [unit for unit in scenario.on_map() if unit.id in selected_ids]
    if kind == "reach":
        return reach_areas(scenario, staff, placed)
    return unseen_areas(scenario, staff, placed)


class Overlays(QObject):
    """Paints the chosen overlay. It is worked out in the background, and kept until something changes."""

    ready = Signal()
    """There is a new shading to paint."""

    def __init__(self, document: Document, selection: Selection) -> None:
        super().__init__()
        self._document = document
        self._selection = selection
        self._kind = NO_OVERLAY
        self._shown: AnyShading = []
        self._is_outdated = True
        self._job = BackgroundJob(self)
        self._job.finished.connect(self._take)
        document.changed.connect(self._mark_outdated)
        selection.changed.connect(self._mark_outdated)

    def _mark_outdated(self) -> None:
        # Work under way is left to finish, so that the overlay keeps up with a long drag.
        self._is_outdated = True

    def choose(self, kind: str) -> None:
        self._job.drop()
        self._kind = kind
        self._shown = []
        self._is_outdated = True

    def shading(self) -> AnyShading | None:
        """The overlay's shading, or None while a newer one is being worked out."""
        self._update()
        return None if self._job.is_busy else self._shown

    def _update(self) -> None:
        """Start working the overlay out, from a copy of the scenario, if that is due."""
        if self._kind == NO_OVERLAY or self._job.is_busy or not self._is_outdated:
            return
        self._is_outdated = False
        document = self._document
        scenario = document.scenario.copy()
        staff = document.ruleset.staff(scenario)
        side_colours = document.pieces.side_colours
        self._job.start(partial(_work_out, self._kind, scenario, staff, self._selection.units, side_colours))

    def _take(self, future: "Future[AnyShading]") -> None:
        self._shown = future.result()
        self.ready.emit()

    def paint_under_counters(self, painter: QPainter, view: Box) -> None:
        self._update()
        grid = self._document.board.grid
        if isinstance(self._shown, Shading):
            paint_shading(painter, grid, view, self._document.camera.zoom, self._shown)
            return
        for area in self._shown:
            if len(area.cells) == grid.size:  # The map may have been resized since.
                paint_region(painter, grid, view, area.cells, area.fill, area.edge)

    def paint_over_counters(self, painter: QPainter, view: Box) -> None:
        shading = self._shown
        if isinstance(shading, Shading):
            zoom = self._document.camera.zoom
            paint_figures(painter, self._document.board.grid, view, zoom, shading.figures)
            paint_key(painter, zoom, [(area.name, area.tone) for area in shading.areas])
