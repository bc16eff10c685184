"""The screen that hides a game while it passes from one player to another, or while a bid is answered."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, QUrlQuery
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from engine.play.option_summary import terms
from studio.widgets.parts import WidgetHolder, button, column, label, literal, named, row
from studio.workspaces.play.game_saver import GameSaver
from studio.workspaces.play.table import Table


class Handover(QWidget):
    def __init__(self, table: Table, saver: GameSaver) -> None:
        super().__init__()
        self._saver = saver
        self._table = table
        self._file = Path()
        self._address = ""
        self.headline = label(role="headline", wrap=True)
        self.note = label(role="muted", wrap=True)
        self.refusal = label(role="error")
        self.password = named(QLineEdit(echoMode=QLineEdit.EchoMode.Password), "Password")
        self.password.returnPressed.connect(self._admit)
        self.ready = button("", self._admit, primary=True)
        self._sides = WidgetHolder()
        self._folder = button("Show the file's folder", self._show_folder, "folder-open-outline")
        self._write = button("", self._write_letter, "email-outline")
        self._elsewhere = button("Put the file in another folder…", saver.send_elsewhere, "folder-move-outline")
        self._back = button("Go back to my turn instead", saver.withhold, "undo")
        sending = self._folder, self._write, self._elsewhere, self._back
        parts = *sending, self.password, self.refusal, self.ready, self._sides
        card = column(self.headline, self.note, *parts, spacing=12)
        card.setFixedWidth(440)
        for text in self.headline, self.note, self.refusal:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        QVBoxLayout(self).addWidget(column(None, row(None, card, None), None))

    def follow(self) -> None:
        """Once the game has passed to another computer, its next player's seat is not offered at this one."""
        written = self._saver.written
        gone = self._saver.awaits_reply and not self._table.blanked
        table = self._table
        game = self._table.game
        seat = self._table.awaited
        sitting = self._table.sitting
        if game is None or seat is None:
            return
        person = sitting.bid[1] if sitting.bid else sitting.people.get(seat)
        title = game.scenario.seats[seat].title
        computer = sitting.level(seat) is not None
        name = (person and person.name) or ("your opponent" if sitting.bid else title)
        self._file = written or Path()
        self._address = person.address if person else ""
        note = "The computer plays next." if computer else "Everybody else should look away." * (len(table.humans) > 1)
        note = f"Send this file to {name}:\n{written.name}" if written else "" if sitting.bid else note
        if gone and not written:
            note = f"The file for {name} has not been written yet."
        bid = "Your bid is made" if gone else "A bid: choose your side"
        self.headline.setText(bid if sitting.bid else f"Over to {title}")
        self.note.setText("\n".join(filter(None, [note, *(terms(game.ruleset, game.scenario) if sitting.bid else ())])))
        self.ready.setText("Go on" if computer else literal(f"I play {title}"))
        if table.blanked:
            self.headline.setText("The game is hidden")
            self.ready.setText("Show it again")
        self.ready.setVisible(not sitting.bid and not gone)
        choices = (
            button(f"I take {one.title}", partial(table.answer_bid, id)) for id, one in game.scenario.seats.items()
        )
        self._sides.hold(row(*choices) if sitting.bid and not gone else None)
        self._folder.setVisible(written is not None)
        self._write.setText(literal(f"Write to {self._address}"))
        self._write.setVisible(bool(written and self._address))
        self._elsewhere.setVisible(gone)
        self._back.setVisible(written is not None and table.can_go_back)
        self.password.setVisible(sitting.asks_password(seat) and not gone)
        self.password.setPlaceholderText(
            "Your password" if seat in sitting.passwords else "Choose a password, or leave it empty"
        )

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._file.parent))

    def _write_letter(self) -> None:
        """The mail program cannot be made to attach the file, so the letter names it."""
        letter = QUrl()
        query = QUrlQuery()
        letter.setScheme("mailto")
        letter.setPath(self._address)
        query.addQueryItem("subject", self._file.name)
        letter.setQuery(query)
        QDesktopServices.openUrl(letter)

    def _admit(self) -> None:
        table = self._table
        seat = self._table.awaited
        password = self.password.text()
        self.password.clear()
        if seat is None:
            return
        if table.sitting.asks_password(seat) and seat not in table.sitting.passwords:
            table.sitting = table.sitting.with_password(seat, password)
        admitted = table.sitting.admits(seat, password)
        self.refusal.setText("" if admitted else "That is not this seat's password.")
        if admitted:
            table.admit(seat)
