"""Choosing a board of a VASSAL module, with a preview of its picture under our hexes."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QComboBox, QPushButton, QWidget

from engine.disk.folders import user_folder
from engine.disk.names import file_name
from engine.disk.reading import errors_from
from engine.disk.saving import write_whole
from engine.formats.account import ImportedMap
from engine.formats.vassal.boards import Module, ModuleBoard, import_board, read_module
from engine.grid import plane
from engine.model.board import Board
from engine.model.limits import BadInput
from engine.model.words import counted
from studio.render.fonts import SANS, font
from studio.render.ink import path_of, pen
from studio.widgets.account_view import AccountView
from studio.widgets.dialogs import framed, run_dialog, wait_for
from studio.widgets.parts import WidgetHolder, column, configured, label, named, row
from studio.widgets.preview import Magnifiable

_LONGEST_SIDE = 3000
_MOST_HEXES_DRAWN = 20_000
_INK = "#d01818"


@dataclass(frozen=True)
class _Taken:
    imported: ImportedMap
    picture: bytes
    preview: QImage


def _preview(board: Board, picture: bytes) -> QImage:
    """The picture as it will lie, with the map's hexes and numbers on it."""
    tracing = board.survey.tracing
    assert tracing
    width, height = plane.extent(board.grid)
    zoom = min(_LONGEST_SIDE / max(width, height), 1)
    image = QImage(round(width * zoom), round(height * zoom), QImage.Format.Format_RGB32)
    image.fill("white")
    original = QImage.fromData(picture)
    if original.isNull():
        raise BadInput("The board's picture is too large to show. Make it smaller in the module.")
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(zoom, zoom)
        size = original.width() * tracing.scale, original.height() * tracing.scale * tracing.stretch
        painter.drawImage(QRectF(tracing.x, tracing.y, *size), original)
        painter.setPen(pen(_INK, 1.5))
        painter.setFont(font(SANS, 14))
        corners = plane.corners(board.grid)[np.arange(7) % 6]
        for at in map(board.grid.hex, range(min(board.grid.size, _MOST_HEXES_DRAWN))):
            x, y = plane.centre(board.grid, at)
            painter.drawPath(path_of([corners + (x, y)]))
            painter.drawText(QRectF(x - 30, y, 60, 24), Qt.AlignmentFlag.AlignCenter, board.number(at))
    return image


def _take(module: Module, board: ModuleBoard) -> _Taken:
    """The picture's place is in the designer's own folder. Its name follows its content, so it replaces no other."""
    with errors_from(module.path):
        picture = board.picture.read()
    name = f"{file_name(module.path.stem)} {hashlib.sha256(picture).hexdigest()[:8]}{board.picture.suffix}"
    imported = import_board(module, board, user_folder() / "tracings" / name)
    return _Taken(imported, picture, _preview(imported.board, picture))


class VassalDialog(WidgetHolder):
    def __init__(self, parent: QWidget, module: Module) -> None:
        super().__init__()
        self._module = module
        self.taken: _Taken | None = None
        self.boards = named(QComboBox(), "Board")
        self.boards.addItems([board.name for board in module.boards])
        self.preview = Magnifiable()
        self.preview.setMinimumSize(700, 380)
        self.preview.setToolTip("Hold the button down to look closer.")
        self.summary = label(role="strong")
        self.account = configured(AccountView(), minimumHeight=90, maximumHeight=130)
        self.hold(column(row(label("Board", "muted"), self.boards, None, self.summary), self.preview, self.account))
        self.dialog = framed(parent, f"Trace a board of {module.path.name}", self, "Import")
        self.boards.activated.connect(self._show_board)
        self._show_board()

    def _show_board(self) -> None:
        module = self._module
        board = module.boards[self.boards.currentIndex()]
        try:
            self.taken = wait_for(self, f"Reading {board.name}…", lambda _: _take(module, board), cancellable=False)
        except BadInput as failure:
            self.taken = None
            self.preview.show_image(QImage(), str(failure))
            self.summary.clear()
            self.account.clear()
        else:
            grid = self.taken.imported.board.grid
            self.preview.show_image(self.taken.preview)
            self.summary.setText(f"{grid.columns} × {counted(grid.rows, 'hex', 'hexes')}")
            self.account.show_accounts(self.taken.imported.accounts)
        if go := self.dialog.findChild(QPushButton, "primary"):
            go.setEnabled(self.taken is not None)


def choose_board(parent: QWidget, path: Path) -> Board:
    content = VassalDialog(parent, wait_for(parent, f"Opening {path.name}…", lambda _: read_module(path)))
    run_dialog(content.dialog)
    assert content.taken
    board = content.taken.imported.board
    assert board.survey.tracing
    picture = Path(board.survey.tracing.file)
    with errors_from(picture.parent):
        picture.parent.mkdir(parents=True, exist_ok=True)
    write_whole(picture, content.taken.picture, backups=0)
    return board
