"""Choosing a random landscape, with a preview."""

import random
from concurrent.futures import Future
from dataclasses import replace

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QLabel, QWidget

from engine.generate.maps import Landscape, random_board
from engine.model.board import Board
from engine.model.fields import describe
from engine.model.schema import defaults
from studio.document.document import Document
from studio.render.thumbnails import thumbnail
from studio.widgets.dialogs import framed, in_background, run_dialog, wait_for
from studio.widgets.forms.nested import Group
from studio.widgets.parts import button, column, configured, label, row
from studio.workspaces.shared.records import form_context

_PREVIEW = QSize(660, 500)


class Generator:
    """It remembers the last choices, and makes one preview at a time."""

    def __init__(self, window: QWidget, document: Document) -> None:
        self._window, self._document = window, document
        self._choices = defaults(Landscape) | {"seed": random.randrange(1, 10_000)}
        self._job: tuple[Landscape, Future[tuple[Board, QImage]]] | None = None

    def _make(self, landscape: Landscape) -> "Future[tuple[Board, QImage]]":
        old, style, sharpness = self._document.board, self._document.backdrop.style, self._window.devicePixelRatioF()
        grid, survey = old.grid, old.survey

        def make() -> tuple[Board, QImage]:
            board = random_board(grid, landscape, survey)
            return board, thumbnail(board, style, _PREVIEW, sharpness)

        self._job = landscape, in_background(make)
        return self._job[1]

    def choose(self) -> Board:
        """A new map of the same size, which keeps the old one's zones and terrain types. Raises `Cancelled`."""
        form, status = Group(describe(Landscape), form_context(self._document)), label(role="muted", wrap=True)
        preview = configured(
            QLabel(), alignment=Qt.AlignmentFlag.AlignCenter, minimumSize=_PREVIEW, objectName="preview"
        )
        form.set_value(self._choices)
        form.setFixedWidth(230)
        another = button(
            "Another", lambda: form.set_value(form.value | {"seed": random.randrange(1, 10_000)}), "dice-5"
        )
        dialog = framed(
            self._window,
            "Generate a landscape",
            row(column(form, another, None, status), preview, spacing=14),
            "Use it",
        )
        self._job, shown = None, list[object]()

        def follow() -> None:
            wanted = Landscape.model_validate(form.value)
            if self._job and self._job[1].done() and self._job not in shown:
                shown[:] = [self._job]
                preview.setPixmap(QPixmap.fromImage(self._job[1].result()[1]))
            if self._job is None or (self._job[1].done() and self._job[0] != wanted):
                self._make(wanted)
            status.setText(
                "It replaces the map. Undo brings the old one back." if self._job in shown else "Generating…"
            )

        timer = QTimer(dialog, interval=40)
        timer.timeout.connect(follow)
        timer.start()
        try:
            run_dialog(dialog)
        finally:
            timer.stop()
        self._choices, wanted = form.value, Landscape.model_validate(form.value)
        future = self._job[1] if self._job and self._job[0] == wanted else self._make(wanted)
        old, board = self._document.board, wait_for(self._window, "Generating…", lambda _: future.result()[0])
        self._job = None
        return replace(board, zones=old.zones, terrain_types=old.terrain_types, unknown=old.unknown)
