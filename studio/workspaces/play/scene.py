"""Everything that Play draws over the map, and the switches that say what."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from engine.grid import plane
from engine.grid.hexes import Grid, Hex, Mask
from engine.model.scenario import Scenario
from engine.play.overlays import Shading, Site
from engine.play.ruleset import Ruleset
from engine.play.staff import Staff
from engine.play.views import Counter, MapChanges
from engine.rules.registry import ruleset_named
from studio.document.document import Document
from studio.render.arrows import Arrow, paint_arrow
from studio.render.counters import counter_image, deepened
from studio.render.effects import paint_action, paint_smoke, paint_trails, point_along
from studio.render.ink import pen, with_opacity
from studio.render.patch import Box, muddied, snowed
from studio.render.pieces import Pieces, hex_outline, paint_silhouette
from studio.render.plans import PlanOverlay
from studio.render.quick_marks import paint_region
from studio.render.shading import paint_caption, paint_figures, paint_front, paint_key, paint_shading, paint_step_arrow
from studio.render.side_colours import SideColours
from studio.render.territory import Territory
from studio.workspaces.play.animation import Animation, AnimationStep
from studio.workspaces.play.game_goals import GameGoals
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.game_map import GameMap
from studio.workspaces.play.goal_marks import goal_key, paint_goal_marks
from studio.workspaces.play.seating import Seating
from studio.workspaces.play.shown_plans import ShownPlans

SWITCHES = {
    "tracers": "Shot tracers",
    "flags": "Objective flags",
    "goals": "Ways out, and lines to keep open",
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
"""The title of each switch in the View menu."""
_OFF_AT_FIRST = {"formation", "heights", "edges"}
_LAYER_OF_SWITCH = {"names": "labels", "villages": "villages"}

_SMALL_FRONT_PIXELS = 1.3
_SHADE = "#1a2030"
_FORMATION_OUTLINE = "#35e06a"
_CLOUD_STYLES = ("smoke", "fire")


class Scene:
    """What the viewing seat sees on the map or, until a game starts, the scenario as it is deployed."""

    def __init__(self, document: Document, history: GameHistory, seating: Seating, animation: Animation) -> None:
        self._document = document
        self._history = history
        self._seating = seating
        self._animation = animation
        self._map = GameMap(document.board, document.terrain_cache.style)
        self.terrain_cache = self._map.terrain_cache
        self._side_colours = SideColours(document.scenario)

        self.switches = SWITCHES.keys() - _OFF_AT_FIRST
        """The switches that are on."""
        self.glance = ""
        """The view, if any, that lasts until the next order or Escape: `silhouettes`, `terrain` or `sight`."""
        self._switched_overlays: dict[str, bool] = {}

        self.unit: str | None = None
        """The selected unit."""
        self.companions = frozenset[str]()
        """The other units of its stack that are selected with it."""
        self.country = ""
        """The country in hand, of those that the seat commands."""

        self.pieces: Pieces | None = None
        self.territory = document.territory
        self.goals = GameGoals(history, seating)
        self.plans = ShownPlans(history, seating)
        self.plan_overlay = PlanOverlay(self.grid, self._side_colours, [])
        self._game_staff: Staff | None = None
        self.sites: Sequence[Site] = ()
        self.shadings: dict[str, Shading] = {}
        self.smoke: dict[Hex, bool] = {}
        """Each smoked hex, and whether it is burning."""
        self._fog: Mask | None = None

    @property
    def scenario(self) -> Scenario:
        """The game's scenario or, until one starts, the editor's."""
        game = self._history.game
        return game.scenario if game else self._document.scenario

    @property
    def ruleset(self) -> Ruleset:
        game = self._history.game
        return game.ruleset if game else self._document.ruleset

    @property
    def staff(self) -> Staff:
        """What answers for the ground as triggers have left it or, until a game starts, as the editor has it."""
        game = self._history.shown
        if game is None:
            return self._document.staff
        if self._game_staff is None or self._game_staff.scenario.board is not game.board:
            self._game_staff = game.ruleset.staff(replace(game.scenario, board=game.board))
        return self._game_staff

    @property
    def grid(self) -> Grid:
        return self.terrain_cache.board.grid

    def stack_at(self, at: Hex) -> list[Counter]:
        """The counters that are shown in a hex, the top one last."""
        return self.pieces.stacks.get(at, []) if self.pieces else []

    def selected_counter(self) -> Counter | None:
        """The selected unit's counter, if it is known to be on the map."""
        view = self._seating.view
        if view is None:
            return self._drawn_counter(self.unit)
        return next((counter for counter in view.counters() if counter.id == self.unit), None)

    def _drawn_counter(self, unit: str | None) -> Counter | None:
        if self.pieces is None:
            return None
        counters = (counter for stack in self.pieces.stacks.values() for counter in stack)
        return next((counter for counter in counters if counter.id == unit), None)

    def overview_pieces(self) -> Pieces | None:
        """The pieces to show on the overview."""
        return self.pieces if "small_units" in self.switches else None

    def shows_overlay(self, name: str) -> bool:
        overlay = self.ruleset.overlays.get(name)
        return overlay is not None and self._switched_overlays.get(name, overlay.on)

    def switch_overlay(self, name: str) -> None:
        self._switched_overlays[name] = not self.shows_overlay(name)

    def show_map(self) -> None:
        """Start again from the scenario's map."""
        scenario = self.scenario
        self._side_colours = SideColours(scenario)
        self.territory = Territory(scenario, ruleset_named(scenario.ruleset).staff(scenario))
        self._map.show(scenario.board, self._document.terrain_cache.style)
        self.match_style()

    def match_style(self) -> None:
        """Draw the terrain as the editor does, but for Play's own switches and any mud."""
        view = self._seating.view
        if view is None and self._history.game:
            # Nothing is shown during a hand-over, and mud that came and went would redraw the whole map twice.
            return
        editors_style = self._document.terrain_cache.style
        tileset = editors_style.tileset
        changes = view.map_changes() if view else MapChanges()
        if changes.snow:
            tileset = snowed(tileset)
        elif changes.mud:
            tileset = muddied(tileset)
        style = replace(
            self.terrain_cache.style,
            tileset=tileset,
            grid=editors_style.grid,
            numbers=editors_style.numbers,
            heights=False,
            hidden=frozenset(layer for switch, layer in _LAYER_OF_SWITCH.items() if switch not in self.switches),
        )
        if style != self.terrain_cache.style:
            self.terrain_cache.restyle(style)

    def refresh_overlays(self) -> None:
        """Ask the view again for its sites, and for the overlays that are on."""
        view = self._seating.view
        self.shadings = {}
        sites = None
        if view:
            for name, overlay in self.ruleset.overlays.items():
                if self.shows_overlay(name) or overlay.in_overview:
                    self.shadings[name] = view.shading(name, self.unit or "", self.country)
            sites = view.sites()
        if sites is None:
            sites = list(self.territory.sites)
        self.sites = [*sites, *(site for shading in self._shown_shadings for site in shading.sites)]

    @property
    def _shown_shadings(self) -> list[Shading]:
        if self.glance == "terrain":
            return []
        return [shading for name, shading in self.shadings.items() if self.shows_overlay(name)]

    def follow(self) -> None:
        """Catch up with the game, or with the step that its animation has reached."""
        game = self._history.shown
        view = self._seating.view
        self.goals.follow()
        if not self._animation.is_running:
            self.refresh_overlays()
        self.plan_overlay = PlanOverlay(self.grid, self._side_colours, self.plans.sketches())
        if game is None or view is None:
            self.pieces = None if game else self._document.pieces
            self._fog = None
            self.smoke = {}
            return
        counters = self._animation.counters
        if counters is None:
            counters = view.counters()
        if "spent" not in self.switches:
            counters = [replace(counter, spent=False) for counter in counters]
        board = game.board
        changes = view.map_changes()
        self._map.follow(board, changes)
        self.match_style()
        self.pieces = Pieces(board.grid, self._side_colours, counters, view.flags())
        in_sight = view.in_sight()
        self._fog = None if in_sight is None else ~in_sight
        self._follow_smoke(changes)

    def _follow_smoke(self, changes: MapChanges) -> None:
        """Smoke that the animation has yet to lay is left out."""
        to_come = {step.depiction.at for step in self._animation.steps if step.depiction.style in _CLOUD_STYLES}
        self.smoke = {at: at in changes.fires for at in changes.smoke if at not in to_come}

    def paint_ground(self, painter: QPainter, box: Box) -> None:
        """Paint what goes under the counters."""
        zoom = self._document.camera.zoom
        self.territory.paint(painter, box, zoom, self.sites)
        for shading in self._shown_shadings:
            paint_shading(painter, self.grid, box, zoom, shading)
        if "heights" in self.switches:
            self._paint_low_ground(painter, box)
        unseen = self._unseen_cells()
        if unseen is not None:
            opacity = 0.5 if self.glance == "sight" else 0.3
            paint_region(painter, self.grid, box, unseen, with_opacity(_SHADE, opacity))
        if self._shows_goals:
            paint_goal_marks(painter, self.grid, box, self.goals, self._side_colours)

    @property
    def _shows_goals(self) -> bool:
        return "goals" in self.switches and self.glance != "terrain"

    def _paint_low_ground(self, painter: QPainter, box: Box) -> None:
        """Each level gets one coat of shade more than the level above it."""
        levels = self.terrain_cache.board.flat("level")
        top = int(levels.max())
        coat = with_opacity(_SHADE, 0.6 / (top + 1))
        for level in range(1, top + 1):
            paint_region(painter, self.grid, box, levels < level, coat)

    def _unseen_cells(self) -> Mask | None:
        """The cells to shade as out of sight: the selected unit's sight at a glance, or else the seat's."""
        view = self._seating.view
        if self.glance == "sight" and view:
            seen = view.field_of_view(self.unit or "")
            if seen is not None:
                unseen = np.ones(self.grid.size, bool)
                unseen[seen] = False
                return unseen
        if "fog" in self.switches and self.glance != "terrain":
            return self._fog
        return None

    def paint_pieces(self, painter: QPainter, box: Box) -> None:
        """Paint the counters, and all that goes around and over them."""
        pieces = self.pieces
        if pieces is None or self.glance == "terrain":
            return
        zoom = self._document.camera.zoom
        step = self._animation.step
        for at, burning in self.smoke.items():
            paint_smoke(painter, self.grid, at, burning)
        if step is None:
            paint_trails(painter, self.grid, self._animation.marks)
        self.plan_overlay.paint_under_counters(painter, zoom)
        selected = self._drawn_counter(self.unit)
        if selected:
            self._paint_route(painter, selected)
            self._paint_formation_outline(painter, pieces, selected)
        if self.glance == "silhouettes":
            self._paint_silhouettes(painter, pieces, selected)
        elif "units" in self.switches:
            pieces.paint_counters(painter, box, zoom, [self.unit or ""])
        if "flags" in self.switches:
            pieces.paint_flags(painter, box, zoom)
        self.territory.paint_small_sites(painter, box, zoom, self.sites)
        self.plan_overlay.paint_over_counters(painter, zoom)
        self._paint_figures_and_arrows(painter, box, zoom)
        if step:
            self._paint_step(painter, step)
        else:
            for depiction in self._animation.marks:
                paint_action(painter, self.grid, depiction, "tracers" in self.switches)
        key = [(area.name, area.tone) for shading in self._shown_shadings for area in shading.areas]
        if self._shows_goals:
            key += goal_key(self.goals, self._side_colours)
        paint_key(painter, zoom, key)
        if step and step.depiction.style == "combat":
            paint_caption(painter, zoom, self.ruleset.narrate(step.event, self.scenario))

    def _paint_route(self, painter: QPainter, counter: Counter) -> None:
        view = self._seating.view
        if view and (route := view.route(counter.id)):
            paint_arrow(painter, self.grid, Arrow(counter.side, (counter.at, *route)), self._side_colours, bold=True)

    def _paint_formation_outline(self, painter: QPainter, pieces: Pieces, selected: Counter) -> None:
        if not selected.formation or "formation" not in self.switches:
            return
        for at, stack in pieces.stacks.items():
            if any(counter.formation == selected.formation for counter in stack):
                painter.strokePath(hex_outline(self.grid, at), pen(_FORMATION_OUTLINE, 4))

    def _paint_silhouettes(self, painter: QPainter, pieces: Pieces, selected: Counter | None) -> None:
        for at, stack in pieces.stacks.items():
            top = selected if selected and selected in stack else stack[-1]
            paint_silhouette(painter, *plane.centre(self.grid, at), top.face, self._side_colours.counter(top))

    def _paint_figures_and_arrows(self, painter: QPainter, box: Box, zoom: float) -> None:
        for shading in self._shown_shadings:
            paint_figures(painter, self.grid, box, zoom, shading.figures)
            if not self._animation.is_running:
                for side, hexes in shading.arrows:
                    paint_step_arrow(painter, self.grid, hexes, deepened(self._side_colours.side(side)))

    def _paint_step(self, painter: QPainter, step: AnimationStep) -> None:
        """Paint the moving counter, growing cloud or shot of the step that is being acted out."""
        depiction = step.depiction
        progress = self._animation.progress
        if mover := self._animation.mover:
            scale = painter.transform().m11()
            colours = self._side_colours
            image = counter_image(mover.face, colours.counter(mover), colours.band_of(mover), scale)
            x, y = point_along(self.grid, depiction.path, progress)
            size = image.width() / scale
            painter.drawImage(QRectF(x - size / 2, y - size / 2, size, size), image)
        if depiction.at and depiction.style in _CLOUD_STYLES:
            paint_smoke(painter, self.grid, depiction.at, depiction.style == "fire", progress)
        paint_action(painter, self.grid, depiction, "tracers" in self.switches, progress)

    def paint_on_minimap(self, painter: QPainter, box: Box) -> None:
        """Paint the front line, if the rules have one."""
        if "small_front" not in self.switches:
            return
        for name, shading in self.shadings.items():
            if not self.ruleset.overlays[name].in_overview or not shading.front:
                continue
            paint_front(painter, self.grid, box, shading.front, _SMALL_FRONT_PIXELS / painter.transform().m11())
