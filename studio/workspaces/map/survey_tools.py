"""The tools that look, measure and name."""

import numpy as np
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from engine.edit.edits import put, remove
from engine.grid import plane
from engine.grid.hexes import Hex
from engine.grid.shapes import line
from engine.model.board import Board
from engine.model.fields import describe
from engine.model.records import Label, fresh_ids
from engine.model.terrain import WATER
from engine.model.words import counted, distance
from studio.render.ink import tint
from studio.render.patch import Box
from studio.render.quick_marks import paint_cells, paint_path, paint_region
from studio.widgets.canvas import Pointer
from studio.widgets.forms.dialog import fill_in
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.painting_tools import PaintTool
from studio.workspaces.shared.records import form_context

_CLEAR = "#7be07b"
_BLOCKED = "#ff6a5a"


def label_at(board: Board, at: Hex) -> Label:
    """The label in a hex, or else a new one with no name, in the style that suits the hex."""
    ground, cover = (board.built_in(board.entry(layer, at)) for layer in ("ground", "cover"))
    styles = {"town": cover in ("town", "city"), "woods": "woods" in cover, "water": ground in (*WATER, "marsh")}
    styles["heights"] = ground in ("hills", "mountain")
    style = next((style for style, suits in styles.items() if suits), "village")
    fresh = Label.model_validate({"id": next(fresh_ids(board.labels, "l")), "at": at, "style": style})
    return next((label for label in board.labels.values() if label.at == at), fresh)


def write_label(box: Paintbox, label: Label) -> None:
    """A label with no name is removed."""
    if box.may_change("labels"):
        named = label.name.strip()
        box.do("Label" if named else "Remove a label", put("labels", label) if named else remove("labels", [label.id]))


class Inspect(PaintTool):
    hint = "Click a hex to see it, and change it, in the Inspector"
    options = ()

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer:
            paint_cells(painter, self.grid, view, self.grid.cells([pointer.at]), tint("#ffffff", 0.15))


class Labeller(Inspect):
    hint = "Click to name a place, or to change its name  ·  drag a name to move it  ·  right click removes it"

    def __init__(self, box: Paintbox, window: QWidget) -> None:
        super().__init__(box)
        self._window = window
        self._held: Label | None = None
        self._from = Hex(0, 0)

    def _under(self, pointer: Pointer) -> Label | None:
        lettering = self.document.terrain_cache.lettering(self.document.camera.zoom)
        written = next((label for label, box in lettering.placed if box.contains(pointer.x, pointer.y)), None)
        return written or (label_at(self.document.board, pointer.at) if pointer.on_map else None)

    def press(self, pointer: Pointer) -> None:
        self._held = self._under(pointer)
        self._from = pointer.at

    def release(self, pointer: Pointer) -> None:
        label = self._held
        self._held = None
        if label and pointer.at == self._from and self.box.may_change("labels"):
            spec = describe(Label).only("name", "style")
            context = form_context(self.document)
            write_label(
                self.box, Label.model_validate(fill_in(self._window, "Label", spec, label.model_dump(), context))
            )
        elif (
            label
            and label.name
            and (to := self.grid.moved(label.at, *self.grid.between(self._from, pointer.at))) in self.grid
        ):
            write_label(self.box, label.but(at=to))

    def right_click(self, pointer: Pointer) -> None:
        if label := self._under(pointer):
            write_label(self.box, label.but(name=""))

    def cancel(self) -> None:
        self._held = None

    def caption(self, pointer: Pointer) -> str:
        return self._held.name if self._held and pointer.at != self._from else ""


class Ruler(Inspect):
    hint = "Click a hex, and point at another to measure the distance  ·  Esc clears"
    anchor: Hex | None = None

    def press(self, pointer: Pointer) -> None:
        self.anchor = pointer.at if pointer.on_map else None

    def right_click(self, pointer: Pointer) -> None:
        self.cancel()

    def cancel(self) -> None:
        self.anchor = None

    def colour(self, start: Hex, end: Hex) -> str:
        return "#ffd54a"

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        super().paint(painter, view, pointer)
        if self.anchor and pointer and pointer.on_map:
            grid = self.grid
            colour = self.colour(self.anchor, pointer.at)
            paint_cells(painter, grid, view, grid.cells(line(grid, self.anchor, pointer.at)), tint(colour, 0.22), None)
            paint_path(painter, np.array([plane.centre(grid, at) for at in (self.anchor, pointer.at)], float), colour)

    def caption(self, pointer: Pointer) -> str:
        if self.anchor is None or not pointer.on_map:
            return ""
        board = self.document.board
        hexes = self.grid.distance(self.anchor, pointer.at)
        metres = hexes * board.survey.hex_metres
        rise = board.metres(pointer.at) - board.metres(self.anchor)
        climb = f"  ·  {abs(rise):,} m {'higher' if rise > 0 else 'lower'}" if rise else ""
        return f"{counted(hexes, 'hex', 'hexes')}  ·  {distance(metres)}{climb}"


class SightProbe(Ruler):
    hint = "Click a hex to shade all that cannot be seen from it, and point at another to test the line  ·  Esc clears"

    def colour(self, start: Hex, end: Hex) -> str:
        return _BLOCKED if self.document.staff.sight_refusal(start, end) else _CLEAR

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if self.anchor and (seen := self.document.staff.field_of_view(self.anchor)) is not None:
            unseen = np.ones(self.grid.size, bool)
            unseen[seen] = False
            paint_region(painter, self.grid, view, unseen, tint("#1a2030", 0.35))
        super().paint(painter, view, pointer)

    def caption(self, pointer: Pointer) -> str:
        if self.anchor is None or not pointer.on_map:
            return ""
        verdict = self.document.staff.sight_refusal(self.anchor, pointer.at) or "In sight."
        return f"{verdict}\n{super().caption(pointer)}"
