"""Choosing a board of a VASSAL module, with a preview of its picture under our hexes."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QComboBox, QWidget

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
from studio.render.geometry import closed_corners
from studio.render.ink import path_of, pen
from studio.widgets.account_view import AccountView
from studio.widgets.dialogs import dialog_around, enable_going_ahead, run_dialog, wait_for
from studio.widgets.parts import WidgetHolder, column, configured, label, named, row
from studio.widgets.preview import Magnifiable

_LONGEST_SIDE = 3000
_MOST_HEXES_DRAWN = 20_000
_HASH_DIGITS = 8
_INK = "#d01818"


@dataclass(frozen=True)
class _ReadBoard:
    """A board of a module: its blank map, the file of its picture, and the two together."""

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
        picture_width = original.width() * tracing.scale
        picture_height = original.height() * tracing.scale * tracing.stretch
        painter.drawImage(QRectF(tracing.x, tracing.y, picture_width, picture_height), original)
        painter.setPen(pen(_INK, 1.5))
        painter.setFont(font(SANS, 14))
        corners = closed_corners(board.grid)
        for cell in range(min(board.grid.size, _MOST_HEXES_DRAWN)):
            at = board.grid.hex(cell)
            x, y = plane.centre(board.grid, at)
            painter.drawPath(path_of([corners + (x, y)]))
            painter.drawText(QRectF(x - 30, y, 60, 24), Qt.AlignmentFlag.AlignCenter, board.number(at))
    return image


def _read_board(module: Module, board: ModuleBoard) -> _ReadBoard:
    """Read a board. Its picture is to go in the designer's folder, named for its content so as to replace no other."""
    with errors_from(module.path):
        picture = board.picture.read()
    name = f"{file_name(module.path.stem)} {hashlib.sha256(picture).hexdigest()[:_HASH_DIGITS]}{board.picture.suffix}"
    imported = import_board(module, board, user_folder() / "tracings" / name)
    return _ReadBoard(imported, picture, _preview(imported.board, picture))


class VassalDialog(WidgetHolder):
    """The content of the dialog: a list of the module's boards, and a preview of the one that is chosen."""

    def __init__(self, parent: QWidget, module: Module) -> None:
        super().__init__()
        self._module = module
        self.chosen: _ReadBoard | None = None
        self.boards = named(QComboBox(), "Board")
        self.boards.addItems([board.name for board in module.boards])
        self.preview = Magnifiable()
        self.preview.setMinimumSize(700, 380)
        self.preview.setToolTip("Hold the button down to look closer.")
        self.summary = label(role="strong")
        self.account = configured(AccountView(), minimumHeight=90, maximumHeight=130)
        self.hold(column(row(label("Board", "muted"), self.boards, None, self.summary), self.preview, self.account))
        self.dialog = dialog_around(parent, f"Trace a board of {module.path.name}", self, "Import")
        self.boards.activated.connect(self._show_board)
        self._show_board()

    def _show_board(self) -> None:
        module = self._module
        board = module.boards[self.boards.currentIndex()]
        try:
            self.chosen = wait_for(
                self, f"Reading {board.name}…", lambda _: _read_board(module, board), cancellable=False
            )
        except BadInput as failure:
            self.chosen = None
            self.preview.show_image(QImage(), str(failure))
            self.summary.clear()
            self.account.clear()
        else:
            grid = self.chosen.imported.board.grid
            self.preview.show_image(self.chosen.preview)
            self.summary.setText(f"{grid.columns} × {counted(grid.rows, 'hex', 'hexes')}")
            self.account.show_accounts(self.chosen.imported.accounts)
        enable_going_ahead(self.dialog, self.chosen is not None)


def choose_board(parent: QWidget, path: Path) -> Board:
    """A blank map over one of a module's boards, whose picture is saved for tracing. Raises `Cancelled`."""
    module = wait_for(parent, f"Opening {path.name}…", lambda _: read_module(path))
    content = VassalDialog(parent, module)
    run_dialog(content.dialog)
    assert content.chosen
    board = content.chosen.imported.board
    assert board.survey.tracing
    picture = Path(board.survey.tracing.file)
    with errors_from(picture.parent):
        picture.parent.mkdir(parents=True, exist_ok=True)
    write_whole(picture, content.chosen.picture, backups=0)
    return board
