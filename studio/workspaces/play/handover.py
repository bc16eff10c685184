"""The screen that hides a game while it passes from one human to another."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from studio.widgets.parts import button, column, label, literal, row
from studio.workspaces.play.table import Table


class Handover(QWidget):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table, self._file = table, Path()
        self.headline, self.note, self.refusal = (
            label(role="headline", wrap=True),
            label(role="muted", wrap=True),
            label(role="error"),
        )
        self.password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.password.returnPressed.connect(self._admit)
        self.ready = button("", self._admit, primary=True)
        self._folder = button("Show the file's folder", self._show_folder, "folder-open-outline")
        card = column(self.headline, self.note, self._folder, self.password, self.refusal, self.ready, spacing=12)
        card.setFixedWidth(440)
        for text in self.headline, self.note, self.refusal:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        QVBoxLayout(self).addWidget(column(None, row(None, card, None), None))

    def follow(self, written: Path | None) -> None:
        """`written` is the file that has just been made for the next player, if one has."""
        game, seat, sitting = self._table.game, self._table.awaited, self._table.sitting
        if game is None or seat is None:
            return
        name, self._file = game.scenario.seats[seat].title, written or Path()
        self.headline.setText(f"Over to {name}")
        self.note.setText(
            f"Send this file to {name}:\n{written.name}" if written else "Everybody else should look away."
        )
        self.ready.setText(literal(f"I play {name}"))
        self._folder.setVisible(written is not None)
        self.password.setVisible(sitting.kind == "file" and sitting.passwords.get(seat) != "")
        self.password.setPlaceholderText(
            "Your password" if seat in sitting.passwords else "Choose a password, or leave it empty"
        )

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._file.parent))

    def _admit(self) -> None:
        table, seat, password = self._table, self._table.awaited, self.password.text()
        self.password.clear()
        if seat is None:
            return
        if table.sitting.kind == "file" and seat not in table.sitting.passwords:
            table.sitting = table.sitting.with_password(seat, password)
        admitted = table.sitting.admits(seat, password)
        self.refusal.setText("" if admitted else "That is not this seat's password.")
        if admitted:
            table.admit(seat)
