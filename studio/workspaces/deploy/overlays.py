"""What the rules say of the deployment, shaded over the map: sight, reach, possession and their own overlays."""

from collections.abc import Callable
from concurrent.futures import Future

import numpy as np
from PySide6.QtGui import QColor, QPainter

from engine.grid.hexes import Mask
from engine.model.possession import possession
from engine.model.records import Unit
from engine.play.overlays import Shading
from studio.document.document import Document
from studio.render.counters import strong
from studio.render.ink import tint
from studio.render.patch import Box
from studio.render.quick_marks import paint_region
from studio.render.shading import paint_figures, paint_key, paint_shading
from studio.widgets.background import in_background
from studio.workspaces.deploy.selection import Selection

OVERLAYS = {
    "none": "No overlay",
    "sight": "What the selected units see",
    "side_sight": "What their whole side sees",
    "reach": "Reach in 1 (green), 2 and 3 turns",
    "possession": "Possession",
}
_TURNS = ("#35c46a", "#f0d040", "#f08a30")
_SHADE = "#1a2030"
_MOST_TRACED = 12

Tints = list[tuple[Mask, QColor, str | None]]
"""Each area with its fill and its edge."""


class Overlays:
    """Shadings are worked out on another thread, from a copy of the scenario, and kept until something changes."""

    def __init__(self, document: Document, selection: Selection, ready: Callable[[], object]) -> None:
        self._document = document
        self._selection = selection
        self._ready = ready
        self.kind = "none"
        self._job: Future[Tints | Shading] | None = None
        self._stale = True
        self._shown: Tints | Shading = []
        document.changed.connect(self.forget)
        selection.changed.connect(self.forget)

    def forget(self) -> None:
        self._stale = True

    def choose(self, kind: str) -> None:
        self.kind = kind
        self._stale = True
        self._shown = []

    def shading(self) -> Tints | Shading | None:
        """None while it is out of date."""
        if self._job and self._job.done():
            self._shown = self._job.result()
            self._job = None
        if self._stale and self._job is None:
            self._stale, self._job = False, in_background(self._work())
            self._job.add_done_callback(lambda _: self._ready())
        return None if self._job else self._shown

    def _work(self) -> Callable[[], Tints | Shading]:
        document = self._document
        kind = self.kind
        scenario = self._document.scenario.copy()
        staff = document.ruleset.staff(scenario)
        size = scenario.board.grid.size
        side_colours = document.pieces.side_colours
        chosen = self._selection.units
        sides = {scenario.side_of(unit) for unit in chosen} or set(list(scenario.sides)[:1])

        def placed(wanted: Callable[[Unit], bool]) -> list[Unit]:
            return list(filter(wanted, scenario.on_map()))

        def work() -> Tints | Shading:
            if kind not in OVERLAYS:
                return staff.shading(kind, chosen[0].id if chosen else "")
            ids = {unit.id for unit in chosen}
            if kind == "possession":
                owners = possession(scenario)
                return [
                    (owners == place, tint(strong(side_colours.side(id)), 0.28), side_colours.side(id))
                    for place, id in enumerate(scenario.sides)
                ]
            if kind == "reach":
                turns = np.full(size, len(_TURNS) + 1)
                for unit in placed(lambda unit: unit.id in ids)[:_MOST_TRACED]:
                    reach = staff.reach_by_turn(unit, len(_TURNS)) or {}
                    turns[list(reach)] = np.minimum(turns[list(reach)], list(reach.values()))
                return [(turns == turn, tint(colour, 0.38), None) for turn, colour in enumerate(_TURNS, start=1)]
            unseen = np.ones(size, bool)
            for unit in placed(lambda unit: unit.id in ids if kind == "sight" else scenario.side_of(unit) in sides):
                if (seen := staff.sight_of(unit)) is not None:
                    unseen[seen] = False
            return [] if unseen.all() else [(unseen, tint(_SHADE, 0.38), None)]

        return work

    def paint(self, painter: QPainter, view: Box) -> None:
        grid = self._document.board.grid
        if self.kind != "none":
            self.shading()
        if isinstance(self._shown, Shading):
            paint_shading(painter, grid, view, self._document.camera.zoom, self._shown)
            return
        for member, fill, edge in self._shown:
            if len(member) == grid.size:
                paint_region(painter, grid, view, member, fill, edge)

    def paint_over(self, painter: QPainter, view: Box) -> None:
        if isinstance(shown := self._shown, Shading):
            paint_figures(painter, self._document.board.grid, view, self._document.camera.zoom, shown.figures)
            paint_key(painter, self._document.camera.zoom, ((area.name, area.tone) for area in shown.areas))
