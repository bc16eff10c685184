"""What a generated form needs from the open scenario: its records, its ruleset's choices, and a way to pick a hex."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from engine.grid.hexes import Hex
from engine.model.fields import Spec, describe
from studio.document.document import Document
from studio.render.ink import pen
from studio.render.patch import Box
from studio.render.pieces import SELECTED, Pieces, hex_outline
from studio.render.terrain_cache import TerrainCache
from studio.widgets.camera import Camera
from studio.widgets.canvas import MapCanvas, Pointer, Tool
from studio.widgets.dialogs import run_dialog
from studio.widgets.forms.base import Context
from studio.widgets.parts import label


class _PickingTool(Tool):
    """Accepts its dialog when a hex is clicked."""

    def __init__(self, dialog: QDialog, terrain_cache: TerrainCache) -> None:
        self._dialog = dialog
        self._board = terrain_cache.board
        self.picked = Hex(0, 0)

    def release(self, pointer: Pointer) -> None:
        if pointer.on_map:
            self.picked = pointer.at
            self._dialog.accept()

    def paint(self, painter: QPainter, view: Box, pointer: Pointer | None) -> None:
        if pointer and pointer.on_map:
            painter.strokePath(hex_outline(self._board.grid, pointer.at), pen(SELECTED, 3))

    def caption(self, pointer: Pointer) -> str:
        return self._board.number(pointer.at) if pointer.on_map else ""


def hex_picker(
    terrain_cache: TerrainCache, camera: Camera, pieces: Callable[[], Pieces]
) -> Callable[[QWidget, str], Hex]:
    """A function that asks for a hex in a window of its own, so that it works from any form. It raises `Cancelled`."""

    def pick(parent: QWidget, title: str) -> Hex:
        view_size = camera.size
        dialog = QDialog(parent.window())
        dialog.setWindowTitle(title)
        tool = _PickingTool(dialog, terrain_cache)
        canvas = MapCanvas(terrain_cache, camera)
        canvas.tool = tool
        canvas.overlays.append(lambda painter, view: pieces().paint_counters(painter, view, camera.zoom))
        layout = QVBoxLayout(dialog)
        layout.addWidget(label("Click a hex. Ctrl and the wheel zoom, and the middle button or Space pans.", "muted"))
        layout.addWidget(canvas, 1)
        dialog.resize(900, 640)
        try:
            run_dialog(dialog)
        finally:
            camera.size = view_size  # The camera is shared, and the dialog's canvas has given it its own size.
        return tool.picked

    return pick


def form_context(document: Document, choices: Mapping[str, Mapping[str, str]] | None = None) -> Context:
    """The context for a form about whichever scenario is open. `choices` gives what some fields offer, by name."""
    picker = hex_picker(document.terrain_cache, document.camera, lambda: document.pieces)

    def environment() -> Spec:
        return describe(document.ruleset.schema.environment)

    return Context(lambda: document.scenario, picker, choices or {}, environment)


def rule_choices(document: Document) -> dict[str, dict[str, str]]:
    """What the ruleset offers for the fields that every ruleset shares."""
    schema = document.ruleset.schema
    nations = document.ruleset.catalogue.nations
    return {
        "stance": {stance: stance.capitalize() for stance in schema.stances},
        "nation": {key: nations[key].title for key in sorted(nations, key=lambda key: nations[key].title)},
        "when": dict.fromkeys(schema.conditions, ""),
        "then": dict.fromkeys(schema.effects, ""),
    }
