"""Giving orders on the map: select a unit, point to see what it would do, and click to confirm."""

from collections.abc import Callable

import numpy as np
from PySide6.QtGui import QCursor, QPainter
from PySide6.QtWidgets import QMenu, QWidget

from engine.grid import plane
from engine.grid.hexes import Hex
from engine.play.orders import Order
from engine.play.views import Counter, Preview
from studio.render.ink import tint
from studio.render.patch import Box
from studio.render.pieces import Pieces
from studio.render.wet_paint import paint_cells, paint_path
from studio.widgets.canvas import Pointer, Tool
from studio.widgets.parts import literal
from studio.workspaces.play.table import Table

_FRIENDLY, _HOSTILE = "#ffffff", "#ff6a5a"


class Ordering(Tool):
    hint = "Click a unit  ·  point at a hex to see what it would do, and click to do it  ·  right click for more"

    def __init__(
        self,
        parent: QWidget,
        table: Table,
        pieces: Callable[[], Pieces | None],
        chosen: Callable[[], None],
        give: Callable[[Order], None],
    ) -> None:
        self._parent, self._table, self._pieces, self._chosen, self._give = parent, table, pieces, chosen, give
        self.unit: str | None = None
        self._previews: dict[Hex, list[Preview]] = {}
        self._reach: list[Hex] | None = None
        table.moved.connect(self._forget)

    def _forget(self) -> None:
        self._previews, self._reach = {}, None

    def select(self, unit: str | None) -> None:
        self.unit = unit
        self._forget()
        self._chosen()

    def _stack(self, at: Hex) -> list[Counter]:
        pieces = self._pieces()
        return pieces.stacks.get(at, []) if pieces else []

    def _offered(self, at: Hex) -> list[Preview]:
        game, seat = self._table.game, self._table.human_to_act
        if at not in self._previews:
            self._previews[at] = game.view(seat).previews(self.unit, at) if game and seat and self.unit else []
        return self._previews[at]

    def _on_click(self, at: Hex) -> Preview | None:
        """A click on another counter selects it, unless the order would be an attack."""
        first = next(iter(self._offered(at)), None)
        return first if first and (first.hostile or not self._stack(at)) else None

    def press(self, pointer: Pointer) -> None:
        if preview := self._on_click(pointer.at):
            self._give(preview.order)
        else:
            stack = [counter.id for counter in self._stack(pointer.at)]
            self.select(stack[stack.index(self.unit) - 1 if self.unit in stack else -1] if stack else None)

    def double_click(self, pointer: Pointer) -> None:
        """A double click must not give an order twice."""
        if not self._on_click(pointer.at):
            self.press(pointer)

    def right_click(self, pointer: Pointer) -> None:
        if previews := self._offered(pointer.at):
            menu = QMenu(self._parent)
            for preview in previews:
                menu.addAction(literal(preview.text)).triggered.connect(
                    lambda _=False, order=preview.order: self._give(order)
                )
            menu.aboutToHide.connect(menu.deleteLater)
            menu.popup(QCursor.pos())

    def escape(self) -> None:
        self.select(None)

    def paint_reach(self, painter: QPainter, view: Box) -> None:
        game, seat = self._table.game, self._table.human_to_act
        if game and seat and self.unit:
            self._reach = game.view(seat).reach(self.unit) if self._reach is None else self._reach
            grid = game.scenario.board.grid
            paint_cells(painter, grid, view, grid.cells(self._reach), tint("#ffffff", 0.28))

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer and (pieces := self._pieces()) and (preview := self._on_click(pointer.at)):
            colour, grid = _HOSTILE if preview.hostile else _FRIENDLY, pieces.grid
            if preview.path:
                paint_path(painter, plane.centres(grid, *np.array(preview.path).T), colour)
            paint_cells(painter, grid, view, grid.cells(preview.path[-1:] or [pointer.at]), tint(colour, 0.25), colour)

    def caption(self, pointer: Pointer) -> str:
        if preview := self._on_click(pointer.at):
            return preview.text
        units = self._table.game.scenario.units if self._table.game else {}
        return "\n".join(
            units[counter.id].title for counter in reversed(self._stack(pointer.at)) if counter.id in units
        )
