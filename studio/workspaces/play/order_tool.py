"""Giving orders on the map: select a unit, point to see what it would do, and click to confirm."""

from collections.abc import Callable, Iterable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QGuiApplication, QPainter
from PySide6.QtWidgets import QMenu, QWidget

from engine.grid import plane
from engine.grid.hexes import Hex
from engine.model.scenario import Scenario
from engine.play.aids import Advice, Asset, Engagement
from engine.play.orders import Order
from engine.play.overlays import Site
from engine.play.views import Counter, Preview, View
from studio.render.ink import pen, tint
from studio.render.patch import Box
from studio.render.pieces import SELECTED, hex_outline
from studio.render.quick_marks import paint_cells, paint_path, paint_region
from studio.render.shading import paint_figures
from studio.widgets.canvas import Pointer, Tool
from studio.widgets.parts import literal
from studio.workspaces.play.scene import Scene
from studio.workspaces.play.table import Table

Give = Callable[[Order, str, Hex | None], None]
"""Gives an order, with a warning to confirm first if any, and the hex that was pointed at if one was."""

_FRIENDLY = "#ffffff"
_HOSTILE = "#ff6a5a"


def site_name(scenario: Scenario, site: Site) -> str:
    return scenario.markers[site.id].title if site.id in scenario.markers else site.kind


class OrderTool(Tool):
    hint = (
        "Click a unit  ·  point at a hex to see what it would do, "
        "and click to do it  ·  right click for more  ·  Shift+click joins a stack"
    )

    def __init__(self, parent: QWidget, table: Table, scene: Scene, chosen: Callable[[], None], give: Give) -> None:
        self._parent = parent
        self._table = table
        self._scene = scene
        self._chosen = chosen
        self._give = give
        self.at: Hex | None = None
        """The hex that is selected, if no unit is."""
        self._previews: dict[Hex, list[Preview]] = {}
        self._reach: list[Hex] | None = None
        self.target: Hex | None = None
        """The hex for which an attack is being assembled."""
        self.chosen = frozenset[str]()
        self.in_hand = ""
        """The picks of that attack, and the title of an asset that is being placed."""
        self.pointed_out: Hex | None = None
        self.advice: dict[Hex, Advice] | None = None
        self.advice_in_hand: Advice | None = None
        self._advised_at = -1
        table.moved.connect(self._forget)

    @property
    def unit(self) -> str | None:
        return self._scene.unit

    @property
    def _view(self) -> View | None:
        """That of the human who is to act."""
        game = self._table.game
        seat = self._table.human_to_act
        return game.view(seat).together(sorted(self._scene.company)) if game and seat else None

    @property
    def country(self) -> str:
        game = self._table.game
        seat = self._table.human_to_act
        own = game.scenario.seats[seat].countries if game and seat else ()
        return self._scene.country if self._scene.country in own else next(iter(own), "")

    @property
    def engagement(self) -> Engagement | None:
        view = self._view
        return view.engagement(self.target, self.country, self.chosen) if view and self.target else None

    @property
    def _asset(self) -> Asset | None:
        assets = view.assets(self.country) if self.in_hand and (view := self._view) else []
        return next((asset for asset in assets if asset.title == self.in_hand and asset.left), None)

    def _forget(self) -> None:
        """Advice holds only until the next order."""
        self._previews = {}
        self._reach = None
        game = self._table.game
        if game is None or len(game.moves) != self._advised_at or not self._table.human_to_act:
            self.advice = self.advice_in_hand = None
        self.target, self.in_hand = self.target if self.engagement else None, self.in_hand if self._asset else ""

    def _changed(self) -> None:
        self._forget()
        self._chosen()

    def select(self, unit: str | None, at: Hex | None = None) -> None:
        game = self._table.game
        scene = self._scene
        country = (
            game.scenario.country_of(game.scenario.units[unit])
            if game and unit in game.scenario.units and unit
            else None
        )
        seat = game.scenario.seats.get(self._table.viewing_seat or "") if game else None
        scene.country = country if country and seat and country in seat.countries else scene.country
        scene.unit = unit
        scene.company = frozenset()
        self.at = at
        self.target = None
        self.in_hand = ""
        self._changed()

    def take_along(self, units: Iterable[str]) -> None:
        self._scene.company = frozenset(units)
        self._changed()

    def switch_country(self, country: str) -> None:
        self._scene.country = country
        self.advice = None
        self.advice_in_hand = None
        self.select(None)

    def hold(self, asset: str) -> None:
        """Take up an asset to place, or put it down."""
        self.in_hand = "" if asset == self.in_hand else asset
        self.target = None
        self._changed()

    def engage(self, at: Hex, units: Iterable[str]) -> None:
        self.target = at
        self.pointed_out = None
        self.enlist(frozenset(units))

    def enlist(self, picks: frozenset[str]) -> None:
        self.chosen = picks
        self._changed()

    def disengage(self) -> None:
        self.target = None
        self._changed()

    def attack(self) -> None:
        if (engagement := self.engagement) and not engagement.refusal:
            self.target = None
            self._give(engagement.order, "", None)

    def consult(self) -> None:
        """Switch the advisor on or off."""
        game = self._table.game
        view = self._view
        if game and view:
            self.advice = {advice.at: advice for advice in view.advice(self.country)} if self.advice is None else None
            self._advised_at = len(game.moves)
            self.advice_in_hand = None
            self.target = None
            self._changed()

    def follow_advice(self) -> None:
        if advice := self.advice_in_hand:
            if advice.approach:
                self._give(advice.approach, "", None)
            self.advice = self.advice_in_hand = None
            self.engage(advice.at, advice.units)

    def _stack(self, at: Hex) -> list[Counter]:
        return self._scene.pieces.stacks.get(at, []) if self._scene.pieces else []

    def _offered(self, at: Hex) -> list[Preview]:
        if at not in self._previews:
            view = self._view
            asset = self._asset
            grid = self._scene.terrain_cache.board.grid
            if asset:
                legal = at in grid and asset.legal()[grid.cell(at)]
                self._previews[at] = (
                    [Preview(asset.place(at), f"Place: {asset.title.lower()}", hostile=True)] if legal else []
                )
            else:
                self._previews[at] = view.previews(self.unit or "", at) if view and not self.target else []
        return self._previews[at]

    def _on_click(self, at: Hex) -> Preview | None:
        """A click on another counter selects it, unless the order would be an attack or Shift is held."""
        first = next((preview for preview in self._offered(at) if preview.casual), None)
        joining = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier
        return first if first and (first.hostile or joining or not self._stack(at)) else None

    def _act(self, preview: Preview, at: Hex) -> None:
        if preview.engages:
            self.engage(at, [self.unit or "", *self._scene.company])
        else:
            self._give(preview.order, preview.warning, at)

    def press(self, pointer: Pointer) -> None:
        self._table.animation.finish()
        picks = (
            {pick.id for pick in engagement.picks if pick.at == pointer.at}
            if (engagement := self.engagement)
            else set()
        )
        if picks:
            self.enlist(self.chosen - picks if picks <= self.chosen else self.chosen | picks)
        elif self.advice and pointer.at in self.advice:
            self.advice_in_hand = self.advice[pointer.at]
            self._changed()
        elif preview := self._on_click(pointer.at):
            self._act(preview, pointer.at)
        elif stack := [counter.id for counter in self._stack(pointer.at)]:
            self.select(stack[stack.index(self.unit) - 1 if self.unit in stack else -1])
        else:
            self.select(None, pointer.at if pointer.on_map else None)

    def double_click(self, pointer: Pointer) -> None:
        """A double click must not give an order twice."""
        if not self._on_click(pointer.at):
            self.press(pointer)

    def right_click(self, pointer: Pointer) -> None:
        if previews := self._offered(pointer.at):
            menu = QMenu(self._parent)
            for preview in previews:
                menu.addAction(literal(preview.text)).triggered.connect(
                    lambda _=False, one=preview: self._act(one, pointer.at)
                )
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(QCursor.pos())

    def confirm(self) -> None:
        self.attack()

    def escape(self) -> None:
        if self._scene.glance or self.target or self.in_hand or self.advice is not None:
            self._scene.glance = ""
            self.in_hand = ""
            self.target = None
            self.advice = None
            self.advice_in_hand = None
            self._changed()
        else:
            self.select(None)

    def paint_reach(self, painter: QPainter, view: Box) -> None:
        game = self._table.game
        seat = self._table.human_to_act
        grid = self._scene.terrain_cache.board.grid
        if asset := self._asset:
            paint_region(painter, grid, view, asset.legal(), tint("#ffffff", 0.3), "#ffffff")
        elif (
            self.unit and not (self._scene.glance or self._table.animation.beats or self.target) and (own := self._view)
        ):
            self._reach = own.reach(self.unit) if self._reach is None else self._reach
            paint_cells(painter, grid, view, grid.cells(self._reach), tint("#ffffff", 0.28))
        if game and game.decision and seat:
            paint_cells(painter, grid, view, grid.cells(game.decision.hexes), tint(SELECTED, 0.4), SELECTED)
        if self.at:
            painter.strokePath(hex_outline(grid, self.at), pen(SELECTED, 3))

    def _paint_plans(self, painter: QPainter, view: Box) -> None:
        """The attack that is being assembled, or the advisor's."""
        grid = self._scene.terrain_cache.board.grid
        advice = self.advice_in_hand
        pieces = self._scene.pieces
        target, units = (advice.at, set(advice.units)) if advice else (self.target, set(self.chosen))
        for path in advice.paths if advice else ():
            paint_path(painter, plane.centres(grid, *np.array(path).T), SELECTED)
        if target and pieces:
            taking_part = [at for at, stack in pieces.stacks.items() if any(counter.id in units for counter in stack)]
            for at, colour in (
                *((at, SELECTED) for at in taking_part),
                (target, _HOSTILE),
                *[(self.pointed_out or target, _FRIENDLY)] * bool(self.pointed_out),
            ):
                painter.strokePath(hex_outline(grid, at), pen(colour, 4.5))
        figures = {at: (one.odds, one.tone) for at, one in (self.advice or {}).items()}
        paint_figures(painter, grid, view, min(painter.transform().m11(), 1), figures, bold=True)

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        self._paint_plans(painter, view)
        if pointer and (preview := self._on_click(pointer.at)):
            colour = _HOSTILE if preview.hostile else _FRIENDLY
            grid = self._scene.terrain_cache.board.grid
            if preview.beyond:
                paint_path(painter, plane.centres(grid, *np.array(preview.beyond).T), _HOSTILE, dashed=True)
            if preview.path:
                paint_path(painter, plane.centres(grid, *np.array(preview.path).T), colour)
            paint_cells(painter, grid, view, grid.cells(preview.path[-1:] or [pointer.at]), tint(colour, 0.25), colour)

    def caption(self, pointer: Pointer) -> str:
        """What a click would do, who is in the hex, and what the selected unit can make of it."""
        game = self._table.game
        view = self._table.view
        preview = self._on_click(pointer.at)
        lines = [preview.text] if preview else []
        if game and view:
            for counter in reversed(self._stack(pointer.at)):
                face = counter.face
                status = [text for _, text in view.report(counter.id)[:1]]
                name = game.scenario.units[counter.id].title if counter.id in game.scenario.units else face.label
                strength = [f"{face.strength} × {face.label}"] * bool(face.strength and face.pieces)
                lines.append("  ·  ".join([counter.alias or name, *strength, *status]))
            for site in (site for site in self._scene.sites if site.at == pointer.at):
                lines.append("  ·  ".join(filter(None, [site_name(game.scenario, site), site.note])))
            lines.append((self._view or view).aim(self.unit, pointer.at) if self.unit and not self.target else "")
            lines += [f"{advice.grade} odds" for advice in (self.advice or {}).values() if advice.at == pointer.at]
        return "\n".join(filter(None, lines))
