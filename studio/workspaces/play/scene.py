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
from studio.render.counters import counter_image, strong
from studio.render.effects import paint_action, paint_smoke, paint_trails, point_along
from studio.render.ink import pen, tint
from studio.render.patch import Box, muddied
from studio.render.pieces import Pieces, hex_outline, paint_silhouette
from studio.render.quick_marks import paint_region
from studio.render.shading import paint_caption, paint_figures, paint_front, paint_key, paint_shading, paint_step_arrow
from studio.render.side_colours import SideColours
from studio.render.terrain_cache import TerrainCache
from studio.render.territory import Territory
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
        self._document = document
        self._table = table
        self.terrain_cache = TerrainCache(document.board.copy(), document.terrain_cache.style)
        self.switches = SWITCHES.keys() - {"formation", "heights", "edges"}
        self.glance = ""
        self.overlays: dict[str, bool] = {}
        """The ruleset's overlays that have been switched, either way."""
        self.shadings: dict[str, Shading] = {}
        self.unit: str | None = None
        self.company = frozenset[str]()
        self.country = ""
        """The other units that are selected with it, and the country in hand."""
        self.pieces: Pieces | None = None
        self.smoke: dict[Hex, bool] = {}
        """Each smoked hex, and whether it is burning."""
        self.fog: Mask | None = None
        self._side_colours = SideColours(document.scenario)
        self.territory = document.territory
        self.sites: Sequence[Site] = ()
        self._bridges: Mapping[tuple[Hex, int], bool] = {}

    def show_map(self) -> None:
        """That of the game or, until one starts, of the scenario as it stands."""
        scenario = self._table.game.scenario if self._table.game else self._document.scenario
        self._side_colours = SideColours(scenario)
        self._bridges = {}
        self.territory = Territory(scenario, ruleset_named(scenario.ruleset).staff(scenario))
        self.terrain_cache.show(scenario.board.copy(), self._document.terrain_cache.style)
        self.match_style()

    def match_style(self) -> None:
        own = self.terrain_cache.style
        theirs = self._document.terrain_cache.style
        view = self._table.view
        hidden = frozenset(
            layer for switch, layer in (("names", "labels"), ("villages", "villages")) if switch not in self.switches
        )
        tileset = muddied(theirs.tileset) if view and view.map_changes().mud else theirs.tileset
        style = replace(own, tileset=tileset, grid=theirs.grid, numbers=theirs.numbers, heights=False, hidden=hidden)
        if style != own and (view or not self._table.game):
            self.terrain_cache.restyle(style)

    def shows(self, overlay: str) -> bool:
        known = (self._table.game.ruleset if self._table.game else self._document.ruleset).overlays.get(overlay)
        return known is not None and self.overlays.get(overlay, known.on)

    def shade(self) -> None:
        """Ask again for the overlays that are on."""
        game = self._table.game
        view = self._table.view
        wanted = [id for id in (game.ruleset.overlays if game else ()) if self.shows(id) or id == "front"]
        self.shadings = {id: view.shading(id, self.unit or "", self.country) for id in wanted} if view else {}
        marked = view.sites() if view else None
        self.sites = [
            *(self.territory.sites if marked is None else marked),
            *(site for shading in self._shown for site in shading.sites),
        ]

    @property
    def _shown(self) -> list[Shading]:
        return [shading for id, shading in self.shadings.items() if self.shows(id) and self.glance != "terrain"]

    def _follow_bridges(self, view: View) -> None:
        assert self._table.game is not None
        board = self._table.game.scenario.board
        drawn = self.terrain_cache.board
        if (bridges := view.map_changes().bridges) == self._bridges or board.grid != drawn.grid:
            return
        touched = board.grid.cells(
            one for at, side in (*bridges, *self._bridges) for one in (at, board.grid.neighbour(at, side))
        )
        self._bridges = bridges
        for layer in BRIDGES:
            drawn.layers[layer][:] = board.layers[layer]
            for (at, side), whole in bridges.items():
                drawn.set_edges(layer, board.grid.cells([at]), np.array([side]), whole == (layer == "bridge"))
        self.terrain_cache.repaint(Change(frozenset(BRIDGES), touched))

    def follow(self) -> None:
        game = self._table.game
        view = self._table.view
        animation = self._table.animation
        if not animation.beats:
            self.shade()
        if game is None or view is None:
            self.pieces = None if game else self._document.pieces
            self.fog = None
            self.smoke = {}
            return
        board = game.scenario.board
        counters = view.counters() if animation.counters is None else animation.counters
        counters = counters if "spent" in self.switches else [replace(counter, spent=False) for counter in counters]
        self._follow_bridges(view)
        self.match_style()
        self.pieces = Pieces(board.grid, self._side_colours, counters, view.flags())
        self.fog = None if (seen := view.in_sight()) is None else ~seen
        to_come = {Hex(*beat.event.facts["at"]) for beat in animation.beats if beat.event.kind == "smoke"}
        changes = view.map_changes()
        self.smoke = {at: at in changes.fires for at in changes.smoke if at not in to_come}
        works = board.flat("works").copy()
        drawn = self.terrain_cache.board.flat("works")
        for at, entries in changes.works.items():
            works[board.grid.cell(at)] = sum(map(works_bit, entries))
        if len(works) == len(drawn) and len(changed := np.flatnonzero(works != drawn)):
            drawn[changed] = works[changed]
            self.terrain_cache.repaint(Change(frozenset(["works"]), changed))

    def paint_ground(self, painter: QPainter, box: Box) -> None:
        board = self.terrain_cache.board
        view = self._table.view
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
        grid = self.terrain_cache.board.grid
        zoom = self._document.camera.zoom
        table = self._table
        pieces = self.pieces
        if pieces is None or self.glance == "terrain":
            return
        for at, burning in self.smoke.items():
            paint_smoke(painter, grid, at, burning)
        if not table.animation.beats:
            paint_trails(painter, grid, table.animation.events)
        chosen = next(
            (counter for stack in pieces.stacks.values() for counter in stack if counter.id == self.unit), None
        )
        if chosen and table.view and (route := table.view.route(chosen.id)):
            paint_arrow(painter, grid, Arrow(chosen.side, (chosen.at, *route)), self._side_colours, bold=True)
        if chosen and chosen.formation and "formation" in self.switches:
            for at in (
                at
                for at, stack in pieces.stacks.items()
                if any(counter.formation == chosen.formation for counter in stack)
            ):
                painter.strokePath(hex_outline(grid, at), pen("#35e06a", 4))
        if self.glance == "silhouettes":
            for at, stack in pieces.stacks.items():
                top = chosen if chosen and chosen in stack else stack[-1]
                paint_silhouette(painter, *plane.centre(grid, at), top.face, self._side_colours.counter(top))
        elif "units" in self.switches:
            pieces.paint_counters(painter, box, zoom, [self.unit or ""])
        if "flags" in self.switches:
            pieces.paint_flags(painter, box, zoom)
        self.territory.paint_small_sites(painter, box, zoom, self.sites)
        for shading in self._shown:
            paint_figures(painter, grid, box, zoom, shading.figures)
            for side, hexes in () if table.animation.beats else shading.arrows:
                paint_step_arrow(painter, grid, hexes, strong(self._side_colours.side(side)))
        self._paint_action(painter)
        paint_key(painter, zoom, ((area.name, area.tone) for one in self._shown for area in one.areas))
        if table.game and table.animation.beats and (event := table.animation.beats[0].event).kind == "combat":
            paint_caption(painter, zoom, table.game.ruleset.narrate(event, table.game.scenario))

    def paint_small_front(self, painter: QPainter, box: Box) -> None:
        if "small_front" in self.switches and (front := self.shadings.get("front", Shading()).front):
            paint_front(painter, self.terrain_cache.board.grid, box, front, 1.3 / painter.transform().m11())

    def _paint_action(self, painter: QPainter) -> None:
        grid = self.terrain_cache.board.grid
        animation = self._table.animation
        tracers = "tracers" in self.switches
        for event in () if animation.beats else animation.events:
            paint_action(painter, grid, event.facts, tracers)
        if not animation.beats:
            return
        event = animation.beats[0].event
        progress = animation.progress
        scale = painter.transform().m11()
        if mover := animation.mover:
            image = counter_image(
                mover.face, self._side_colours.counter(mover), self._side_colours.band_of(mover), scale
            )
            x, y = point_along(grid, event.facts["path"], progress)
            size = image.width() / scale
            painter.drawImage(QRectF(x - size / 2, y - size / 2, size, size), image)
        if event.kind == "smoke" and event.facts.get("laid", True):
            paint_smoke(painter, grid, Hex(*event.facts["at"]), event.facts["cause"] == "fire", progress)
        paint_action(painter, grid, event.facts, tracers, progress)
