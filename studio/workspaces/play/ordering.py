"""Giving orders on the map: select a unit, point to see what it would do, and click to confirm."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QCursor, QPainter
from PySide6.QtWidgets import QMenu, QWidget

from engine.grid import plane
from engine.grid.hexes import Hex
from engine.play.orders import Order
from engine.play.views import Counter, Preview
from studio.render.ink import pen, tint
from studio.render.patch import Box
from studio.render.pieces import SELECTED, hex_outline
from studio.render.wet_paint import paint_cells, paint_path
from studio.widgets.canvas import Pointer, Tool
from studio.widgets.parts import literal
from studio.workspaces.play.scene import Scene
from studio.workspaces.play.table import Table

Give = Callable[[Order, str, Hex | None], None]
"""Gives an order, with a warning to confirm first if any, and the hex that was pointed at if one was."""

_FRIENDLY, _HOSTILE = "#ffffff", "#ff6a5a"


class Ordering(Tool):
    hint = "Click a unit  ·  point at a hex to see what it would do, and click to do it  ·  right click for more"

    def __init__(self, parent: QWidget, table: Table, scene: Scene, chosen: Callable[[], None], give: Give) -> None:
        self._parent, self._table, self._scene, self._chosen, self._give = parent, table, scene, chosen, give
        self.at: Hex | None = None
        """The hex that is selected, if no unit is."""
        self._previews: dict[Hex, list[Preview]] = {}
        self._reach: list[Hex] | None = None
        table.moved.connect(self._forget)

    @property
    def unit(self) -> str | None:
        return self._scene.unit

    def _forget(self) -> None:
        self._previews, self._reach = {}, None

    def select(self, unit: str | None, at: Hex | None = None) -> None:
        self._scene.unit, self.at = unit, at
        self._forget()
        self._chosen()

    def _stack(self, at: Hex) -> list[Counter]:
        return self._scene.pieces.stacks.get(at, []) if self._scene.pieces else []

    def _offered(self, at: Hex) -> list[Preview]:
        game, seat = self._table.game, self._table.human_to_act
        if at not in self._previews:
            self._previews[at] = game.view(seat).previews(self.unit or "", at) if game and seat else []
        return self._previews[at]

    def _on_click(self, at: Hex) -> Preview | None:
        """A click on another counter selects it, unless the order would be an attack."""
        first = next(iter(self._offered(at)), None)
        return first if first and (first.hostile or not self._stack(at)) else None

    def press(self, pointer: Pointer) -> None:
        self._table.reel.finish()
        if preview := self._on_click(pointer.at):
            self._give(preview.order, preview.warning, pointer.at)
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
                    lambda _=False, one=preview: self._give(one.order, one.warning, pointer.at)
                )
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(QCursor.pos())

    def escape(self) -> None:
        if self._scene.glance:
            self._scene.glance = ""
            self._chosen()
        else:
            self.select(None)

    def paint_reach(self, painter: QPainter, view: Box) -> None:
        game, seat, grid = self._table.game, self._table.human_to_act, self._scene.backdrop.board.grid
        if game and seat and self.unit and not self._scene.glance and not self._table.reel.beats:
            self._reach = game.view(seat).reach(self.unit) if self._reach is None else self._reach
            paint_cells(painter, grid, view, grid.cells(self._reach), tint("#ffffff", 0.28))
        if game and game.decision and seat:
            paint_cells(painter, grid, view, grid.cells(game.decision.hexes), tint(SELECTED, 0.4), SELECTED)
        if self.at:
            painter.strokePath(hex_outline(grid, self.at), pen(SELECTED, 3))

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer and (preview := self._on_click(pointer.at)):
            colour, grid = _HOSTILE if preview.hostile else _FRIENDLY, self._scene.backdrop.board.grid
            if preview.path:
                paint_path(painter, plane.centres(grid, *np.array(preview.path).T), colour)
            paint_cells(painter, grid, view, grid.cells(preview.path[-1:] or [pointer.at]), tint(colour, 0.25), colour)

    def caption(self, pointer: Pointer) -> str:
        """What a click would do, who is in the hex, and what the selected unit can make of it."""
        game, view, preview = self._table.game, self._table.view, self._on_click(pointer.at)
        lines = [preview.text] if preview else []
        if game and view:
            for counter in reversed(self._stack(pointer.at)):
                face, status = counter.face, [text for _, text in view.report(counter.id)[:1]]
                name = game.scenario.units[counter.id].title if counter.id in game.scenario.units else face.label
                strength = [f"{face.strength} × {face.label}"] * bool(face.strength and face.pieces)
                lines.append("  ·  ".join([counter.alias or name, *strength, *status]))
            for site in (site for site in self._scene.sites if site.at == pointer.at):
                lines.append("  ·  ".join(filter(None, [game.scenario.markers[site.id].title, site.note])))
            lines.append(view.aim(self.unit, pointer.at) if self.unit else "")
        return "\n".join(filter(None, lines))
