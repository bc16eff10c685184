"""Commands that choose, fade and remove the tracing image."""

from PySide6.QtWidgets import QWidget

from engine.formats.imports import kind_of
from engine.model.board import Tracing
from engine.model.fields import describe
from studio.document.document import Document
from studio.importers.choosing import import_map
from studio.widgets.commands import Command
from studio.widgets.dialogs import file_to_open
from studio.widgets.forms.dialog import edit_in_dialog
from studio.workspaces.map.commands.whole_map import change_map
from studio.workspaces.map.tracing import TracingLayer
from studio.workspaces.shared.records import form_context

_FILE_KINDS = "Images and VASSAL modules (*.png *.jpg *.jpeg *.bmp *.gif *.webp *.vmod)"


class TracingCommands:
    """A VASSAL module may be chosen in place of an image, and then brings its own grid with it."""

    def __init__(self, window: QWidget, document: Document, layer: TracingLayer) -> None:
        self._window = window
        self._document = document
        self._layer = layer

    def commands(self) -> list[Command]:
        has_image = self._layer.has_image
        return [
            Command("load_tracing", "Choose a tracing image…", self._load, icon="image-outline", menu="Map/4"),
            Command("fade_tracing", "Tracing image's opacity…", self._fade, menu="Map/4", enabled=has_image),
            Command("drop_tracing", "Remove the tracing image", self._remove, menu="Map/4", enabled=has_image),
        ]

    def _load(self) -> None:
        path = file_to_open(self._window, "Choose an image to trace", _FILE_KINDS)
        if kind_of(path) == "vassal":
            board = import_map(self._window, self._document.tilesets, "vassal", [path])
            change_map(self._window, self._document, "Trace a VASSAL board", board)
        else:
            self._layer.load(path)
            self._document.said.emit("To line it up with the hexes, choose Map › Align the tracing image.")

    def _fade(self) -> None:
        if tracing := self._layer.tracing:
            spec = describe(Tracing).only("opacity")
            edited = edit_in_dialog(
                self._window, "Tracing image", spec, tracing.model_dump(), form_context(self._document)
            )
            self._document.do("Fade the tracing image", self._layer.edit(Tracing.model_validate(edited)))

    def _remove(self) -> None:
        self._document.do("Remove the tracing image", self._layer.edit(None))
