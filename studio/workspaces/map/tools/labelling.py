"""Naming places on the map."""

from PySide6.QtWidgets import QWidget

from engine.edit.edits import put, remove
from engine.grid.hexes import Hex
from engine.model.board import Board
from engine.model.fields import describe
from engine.model.records import Label, fresh_ids
from engine.model.terrain import WATER
from studio.widgets.canvas import Pointer
from studio.widgets.forms.dialog import edit_in_dialog
from studio.workspaces.map.paintbox import Paintbox
from studio.workspaces.map.tools.base import PaintTool
from studio.workspaces.shared.records import form_context


def _style_for(board: Board, at: Hex) -> str:
    """The style of lettering that suits a hex's terrain."""
    ground = board.built_in(board.entry("ground", at))
    cover = board.built_in(board.entry("cover", at))
    if cover in ("town", "city"):
        return "town"
    if cover in ("woods", "light_woods"):
        return "woods"
    if ground in (*WATER, "marsh"):
        return "water"
    if ground in ("hills", "mountain"):
        return "heights"
    return "village"


def label_at(board: Board, at: Hex) -> Label:
    """The label in a hex, or else a new one with no name, in the style that suits the hex."""
    for label in board.labels.values():
        if label.at == at:
            return label
    id = next(fresh_ids(board.labels, "l"))
    return Label.model_validate({"id": id, "at": at, "style": _style_for(board, at)})


def write_label(paintbox: Paintbox, label: Label) -> None:
    """Put a label on the map, or remove it if it has no name."""
    if not paintbox.may_change("labels"):
        return
    if label.name.strip():
        paintbox.do("Label", put("labels", label))
    else:
        paintbox.do("Remove a label", remove("labels", [label.id]))


class Labeller(PaintTool):
    """Writes, moves and removes the names of places."""

    hint = "Click to name a place, or to change its name  ·  drag a name to move it  ·  right click removes it"
    options = ()

    def __init__(self, paintbox: Paintbox, window: QWidget) -> None:
        super().__init__(paintbox)
        self._window = window
        self._held: Label | None = None
        self._pressed_at = Hex(0, 0)

    def _label_under(self, pointer: Pointer) -> Label | None:
        """The label whose lettering is under the pointer, or else that of its hex."""
        lettering = self.document.terrain_cache.lettering(self.document.camera.zoom)
        for label, bounds in lettering.placed:
            if bounds.contains(pointer.x, pointer.y):
                return label
        return label_at(self.document.board, pointer.at) if pointer.on_map else None

    def press(self, pointer: Pointer) -> None:
        self._held = self._label_under(pointer)
        self._pressed_at = pointer.at

    def release(self, pointer: Pointer) -> None:
        label = self._held
        self._held = None
        if label is None:
            return
        if pointer.at == self._pressed_at:
            self._edit(label)
        elif label.name:
            self._move(label, pointer)

    def _edit(self, label: Label) -> None:
        if self.paintbox.may_change("labels"):
            spec = describe(Label).only("name", "style")
            edited = edit_in_dialog(self._window, "Label", spec, label.model_dump(), form_context(self.document))
            write_label(self.paintbox, Label.model_validate(edited))

    def _move(self, label: Label, pointer: Pointer) -> None:
        """Move a label as far as the pointer has moved, since it may be held by lettering outside its own hex."""
        offset = self.grid.between(self._pressed_at, pointer.at)
        destination = self.grid.moved(label.at, *offset)
        if destination in self.grid:
            write_label(self.paintbox, label.but(at=destination))

    def right_click(self, pointer: Pointer) -> None:
        if label := self._label_under(pointer):
            write_label(self.paintbox, label.but(name=""))

    def cancel(self) -> None:
        self._held = None

    def caption(self, pointer: Pointer) -> str:
        if self._held and pointer.at != self._pressed_at:
            return self._held.name
        return ""
