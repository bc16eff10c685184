"""Everything that Play draws over the map, and the switches that say what."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.edit.edits import Change
from engine.grid import plane
from engine.grid.hexes import Hex, Mask
from engine.model.terrain import BRIDGES, works_bit
from engine.play.overlays import Shading, Site
from engine.play.views import View
from engine.rules.registry import ruleset_named
from studio.document.document import Document
from studio.render.arrows import Arrow, paint_arrow
from studio.render.backdrop import Backdrop
from studio.render.counters import counter_image, strong
from studio.render.effects import paint_action, paint_smoke, paint_trails, point_along
from studio.render.ink import pen, tint
from studio.render.livery import Livery
from studio.render.patch import Box, muddied
from studio.render.pieces import Pieces, hex_outline, paint_silhouette
from studio.render.shading import paint_caption, paint_figures, paint_front, paint_key, paint_shading, paint_step_arrow
from studio.render.territory import Territory
from studio.render.wet_paint import paint_region
from studio.workspaces.play.table import Table

SWITCHES = {
    "tracers": "Shot tracers",
    "flags": "Objective flags",
    "units": "Units",
    "spent": "Shade units that have moved",
    "formation": "Outline the selected unit's formation",
    "names": "Place names",
    "villages": "Names of villages too",
    "small_units": "Units on the overview",
    "small_front": "Front line on the overview",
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
        self.switches, self.glance = SWITCHES.keys() - {"formation", "heights", "edges"}, ""
        self.overlays: dict[str, bool] = {}
        """The ruleset's overlays that have been switched, either way."""
        self.shadings: dict[str, Shading] = {}
        self.unit: str | None = None
        self.company, self.country = frozenset[str](), ""
        """The other units that are selected with it, and the country in hand."""
        self.pieces: Pieces | None = None
        self.smoke: dict[Hex, bool] = {}
        """Each smoked hex, and whether it is burning."""
        self.fog: Mask | None = None
        self._livery, self.territory = Livery(document.scenario), document.territory
        self.sites: Sequence[Site] = ()
        self._bridges: Mapping[tuple[Hex, int], bool] = {}

    def show_map(self) -> None:
        """That of the game or, until one starts, of the scenario as it stands."""
        scenario = self._table.game.scenario if self._table.game else self._document.scenario
        self._livery, self._bridges = Livery(scenario), {}
        self.territory = Territory(scenario, ruleset_named(scenario.ruleset).staff(scenario))
        self.backdrop.show(scenario.board.copy(), self._document.backdrop.style)
        self.match_style()

    def match_style(self) -> None:
        own, theirs, view = self.backdrop.style, self._document.backdrop.style, self._table.view
        hidden = frozenset(
            layer for switch, layer in (("names", "labels"), ("villages", "villages")) if switch not in self.switches
        )
        tileset = muddied(theirs.tileset) if view and view.is_muddy() else theirs.tileset
        style = replace(own, tileset=tileset, grid=theirs.grid, numbers=theirs.numbers, heights=False, hidden=hidden)
        if style != own and (view or not self._table.game):
            self.backdrop.restyle(style)

    def shows(self, overlay: str) -> bool:
        known = (self._table.game.ruleset if self._table.game else self._document.ruleset).overlays.get(overlay)
        return known is not None and self.overlays.get(overlay, known.on)

    def shade(self) -> None:
        """Ask again for the overlays that are on."""
        game, view = self._table.game, self._table.view
        wanted = [id for id in (game.ruleset.overlays if game else ()) if self.shows(id) or id == "front"]
        self.shadings = {id: view.shading(id, self.unit or "", self.country) for id in wanted} if view else {}
        marked = view.sites() if view else None
        self.sites = [
            *(self.territory.sites if marked is None else marked),
            *(site for one in self._shown for site in one.sites),
        ]

    @property
    def _shown(self) -> list[Shading]:
        return [shading for id, shading in self.shadings.items() if self.shows(id) and self.glance != "terrain"]

    def _follow_bridges(self, view: View) -> None:
        assert self._table.game is not None
        board, drawn = self._table.game.scenario.board, self.backdrop.board
        if (bridges := view.bridges()) == self._bridges or board.grid != drawn.grid:
            return
        touched = board.grid.cells(
            one for at, side in (*bridges, *self._bridges) for one in (at, board.grid.neighbour(at, side))
        )
        self._bridges = bridges
        for layer in BRIDGES:
            drawn.layers[layer][:] = board.layers[layer]
            for (at, side), whole in bridges.items():
                drawn.set_edges(layer, board.grid.cells([at]), np.array([side]), whole == (layer == "bridge"))
        self.backdrop.repaint(Change(frozenset(BRIDGES), touched))

    def follow(self) -> None:
        game, view, reel = self._table.game, self._table.view, self._table.reel
        if not reel.beats:
            self.shade()
        if game is None or view is None:
            self.pieces, self.fog, self.smoke = None if game else self._document.pieces, None, {}
            return
        board = game.scenario.board
        counters = view.counters() if reel.counters is None else reel.counters
        counters = counters if "spent" in self.switches else [replace(one, spent=False) for one in counters]
        self._follow_bridges(view)
        self.match_style()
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
        for shading in self._shown:
            paint_shading(painter, board.grid, box, self._document.camera.zoom, shading)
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
        if chosen and chosen.formation and "formation" in self.switches:
            for at in (
                at for at, stack in pieces.stacks.items() if any(one.formation == chosen.formation for one in stack)
            ):
                painter.strokePath(hex_outline(grid, at), pen("#35e06a", 4))
        if self.glance == "silhouettes":
            for at, stack in pieces.stacks.items():
                top = chosen if chosen and chosen in stack else stack[-1]
                paint_silhouette(painter, *plane.centre(grid, at), top.face, self._livery.counter(top))
        elif "units" in self.switches:
            pieces.paint_counters(painter, box, zoom, [self.unit or ""])
        if "flags" in self.switches:
            pieces.paint_flags(painter, box, zoom)
        self.territory.paint_small_sites(painter, box, zoom, self.sites)
        for shading in self._shown:
            paint_figures(painter, grid, box, zoom, shading.figures)
            for side, hexes in () if table.reel.beats else shading.arrows:
                paint_step_arrow(painter, grid, hexes, strong(self._livery.side(side)))
        self._paint_action(painter)
        paint_key(painter, zoom, ((area.name, area.tone) for one in self._shown for area in one.areas))
        if table.game and table.reel.beats and (event := table.reel.beats[0].event).kind == "combat":
            paint_caption(painter, zoom, table.game.ruleset.narrate(event, table.game.scenario))

    def paint_small_front(self, painter: QPainter, box: Box) -> None:
        if "small_front" in self.switches and (front := self.shadings.get("front", Shading()).front):
            paint_front(painter, self.backdrop.board.grid, box, front, 1.3 / painter.transform().m11())

    def _paint_action(self, painter: QPainter) -> None:
        grid, reel, tracers = self.backdrop.board.grid, self._table.reel, "tracers" in self.switches
        for event in () if reel.beats else reel.events:
            paint_action(painter, grid, event.facts, tracers)
        if not reel.beats:
            return
        event, progress, scale = reel.beats[0].event, reel.progress, painter.transform().m11()
        if mover := reel.mover:
            image = counter_image(mover.face, self._livery.counter(mover), self._livery.band_of(mover), scale)
            (x, y), size = point_along(grid, event.facts["path"], progress), image.width() / scale
            painter.drawImage(QRectF(x - size / 2, y - size / 2, size, size), image)
        if event.kind == "smoke" and event.facts.get("laid", True):
            paint_smoke(painter, grid, Hex(*event.facts["at"]), event.facts["cause"] == "fire", progress)
        paint_action(painter, grid, event.facts, tracers, progress)
