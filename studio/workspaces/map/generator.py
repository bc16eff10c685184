"""Choosing a random landscape, with a preview."""

import random
from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from engine.formats.account import ImportedMap
from engine.generate.maps import Landscape, random_board
from engine.model.board import Board
from engine.model.fields import describe
from engine.model.schema import defaults
from studio.document.document import Document
from studio.widgets.dialogs import dialog_around, run_dialog
from studio.widgets.forms.nested import Group
from studio.widgets.parts import button, column, label, row
from studio.widgets.preview import MapPreview
from studio.workspaces.shared.records import form_context

_READY = "It replaces the map. Undo brings the old one back."


def _new_seed() -> int:
    """A seed that is short enough to note down."""
    return random.randrange(1, 10_000)


class LandscapeGenerator:
    """The dialog that makes a random map. It remembers the last choices."""

    def __init__(self, window: QWidget, document: Document) -> None:
        self._window = window
        self._document = document
        self._choices = defaults(Landscape) | {"seed": _new_seed()}

    def choose(self) -> Board:
        """A new map of the same size, which keeps the old one's zones and terrain types. Raises `Cancelled`."""
        old = self._document.board
        form = Group(describe(Landscape), form_context(self._document))
        form.setFixedWidth(230)
        status = label(role="muted", wrap=True)
        preview = MapPreview(self._document.tilesets, QSize(660, 500))

        def generate(choices: object) -> None:
            form.set_value(choices)
            landscape = Landscape.model_validate(choices)
            preview.want(lambda _: ImportedMap(random_board(old.grid, landscape, old.survey), []))

        def show_status() -> None:
            status.setText(_READY if preview.made else "Generating…")

        form.edited.connect(lambda: generate(form.value))
        preview.changed.connect(show_status)
        another = button("Another", lambda: generate(form.value | {"seed": _new_seed()}), "dice-5")
        content = row(column(form, another, None, status), preview, spacing=14)
        generate(self._choices)
        run_dialog(dialog_around(self._window, "Generate a landscape", content, "Use it"))
        choices = form.value
        board, _ = preview.result(self._window, "Generating…")
        self._choices = choices
        return replace(board, zones=old.zones, terrain_types=old.terrain_types, unknown=old.unknown)
