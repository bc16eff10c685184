"""Everything that Play draws over the map, and the switches that say what."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.edit.edits import Change
from engine.grid import plane
from engine.grid.hexes import Hex, Mask
from engine.model.terrain import works_bit
from engine.play.views import Site
from engine.rules.registry import ruleset_named
from studio.document.document import Document
from studio.render.backdrop import Backdrop
from studio.render.counters import counter_image
from studio.render.ink import tint
from studio.render.patch import Box
from studio.render.pieces import Arrow, Livery, Pieces, paint_arrow
from studio.render.silhouettes import paint_silhouette
from studio.render.territory import Territory
from studio.render.wet_paint import paint_region
from studio.workspaces.play.effects import paint_action, paint_smoke, paint_trails, point_along
from studio.workspaces.play.table import Table

SWITCHES = {
    "tracers": "Shot tracers",
    "flags": "Objective flags",
    "fog": "Shade what cannot be seen",
    "centring": "Follow the action",
    "heights": "Shade low ground dark",
    "edges": "Scroll at the map's edge",
}
GLANCES = {
    "silhouettes": ("Silhouettes", "S", "tank"),
    "terrain": ("Terrain alone", "T", "layers-off-outline"),
    "sight": ("The unit's field of view", "V", "eye-outline"),
}
"""Views that last until the next order, or Escape."""

_SHADE = "#1a2030"


class Scene:
    def __init__(self, document: Document, table: Table) -> None:
        self._document, self._table = document, table
        self.backdrop = Backdrop(document.board.copy(), document.backdrop.style)
        self.switches, self.glance = {"tracers", "flags", "fog", "centring"}, ""
        self.unit: str | None = None
        self.pieces: Pieces | None = None
        self.smoke: dict[Hex, bool] = {}
        """Each smoked hex, and whether it is burning."""
        self.fog: Mask | None = None
        self._livery, self.territory = Livery(document.scenario), document.territory
        self.sites: Sequence[Site] = ()

    def show_map(self) -> None:
        """That of the game or, until one starts, of the scenario as it stands."""
        scenario = self._table.game.scenario if self._table.game else self._document.scenario
        self._livery = Livery(scenario)
        self.territory = Territory(scenario, ruleset_named(scenario.ruleset).staff(scenario))
        self.backdrop.show(scenario.board.copy(), self._document.backdrop.style)
        self.match_style()

    def match_style(self) -> None:
        own, theirs = self.backdrop.style, self._document.backdrop.style
        if (style := replace(own, grid=theirs.grid, numbers=theirs.numbers, heights=False, hidden=frozenset())) != own:
            self.backdrop.restyle(style)

    def follow(self) -> None:
        game, view, reel = self._table.game, self._table.view, self._table.reel
        self.sites = (view and view.sites()) or self.territory.sites
        if game is None or view is None:
            self.pieces, self.fog, self.smoke = None if game else self._document.pieces, None, {}
            return
        board = game.scenario.board
        counters = view.counters() if reel.counters is None else reel.counters
        self.pieces = Pieces(board.grid, self._livery, counters, view.flags())
        self.fog = None if (seen := view.in_sight()) is None else ~seen
        to_come = {Hex(*beat.event.facts["at"]) for beat in reel.beats if beat.event.kind == "smoke"}
        self.smoke = {at: at in view.fires() for at in view.smoke() if at not in to_come}
        works, drawn = board.flat("works").copy(), self.backdrop.board.flat("works")
        for at, entries in view.works().items():
            works[board.grid.cell(at)] = sum(map(works_bit, entries))
        if len(works) == len(drawn) and len(changed := np.flatnonzero(works != drawn)):
            drawn[changed] = works[changed]
            self.backdrop.repaint(Change(frozenset(["works"]), changed))

    def paint_ground(self, painter: QPainter, box: Box) -> None:
        board, view = self.backdrop.board, self._table.view
        self.territory.paint(painter, box, self._document.camera.zoom, self.sites)
        if "heights" in self.switches:
            top = int(board.flat("level").max())
            for level in range(1, top + 1):
                paint_region(painter, board.grid, box, board.flat("level") < level, tint(_SHADE, 0.6 / (top + 1)))
        unseen = self.fog if "fog" in self.switches and self.glance != "terrain" else None
        if self.glance == "sight" and view and (cells := view.field_of_view(self.unit or "")) is not None:
            unseen = np.ones(board.grid.size, bool)
            unseen[cells] = False
        if unseen is not None:
            paint_region(painter, board.grid, box, unseen, tint(_SHADE, 0.5 if self.glance == "sight" else 0.3))

    def paint_pieces(self, painter: QPainter, box: Box) -> None:
        grid, zoom, table, pieces = self.backdrop.board.grid, self._document.camera.zoom, self._table, self.pieces
        if pieces is None or self.glance == "terrain":
            return
        for at, burning in self.smoke.items():
            paint_smoke(painter, grid, at, burning)
        if not table.reel.beats:
            paint_trails(painter, grid, table.reel.events)
        chosen = next((one for stack in pieces.stacks.values() for one in stack if one.id == self.unit), None)
        if chosen and table.view and (route := table.view.route(chosen.id)):
            paint_arrow(painter, grid, Arrow(chosen.side, (chosen.at, *route)), self._livery, bold=True)
        if self.glance == "silhouettes":
            for at, stack in pieces.stacks.items():
                top = chosen if chosen and chosen in stack else stack[-1]
                paint_silhouette(painter, *plane.centre(grid, at), top.face, self._livery.counter(top))
        else:
            pieces.paint_counters(painter, box, zoom, [self.unit or ""])
        if "flags" in self.switches:
            pieces.paint_flags(painter, box, zoom)
        self._paint_action(painter)

    def _paint_action(self, painter: QPainter) -> None:
        grid, reel, tracers = self.backdrop.board.grid, self._table.reel, "tracers" in self.switches
        for event in () if reel.beats else reel.events:
            paint_action(painter, grid, event.facts, tracers)
        if not reel.beats:
            return
        event, progress, scale = reel.beats[0].event, reel.progress, painter.transform().m11()
        if mover := reel.mover:
            image = counter_image(mover.face, self._livery.counter(mover), self._livery.band(mover.formation), scale)
            (x, y), size = point_along(grid, event.facts["path"], progress), image.width() / scale
            painter.drawImage(QRectF(x - size / 2, y - size / 2, size, size), image)
        if event.kind == "smoke" and event.facts.get("laid", True):
            paint_smoke(painter, grid, Hex(*event.facts["at"]), event.facts["cause"] == "fire", progress)
        paint_action(painter, grid, event.facts, tracers, progress)
