"""The screen that hides a game while it passes from one player to another, or while a bid is answered."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl, QUrlQuery
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from engine.model.calendar import date_in_words
from engine.model.records import Seat
from engine.play.game import Game
from engine.play.option_summary import terms
from engine.play.sitting import Correspondent
from engine.play.victory.briefing import goal_sentences
from studio.widgets.parts import WidgetHolder, button, column, label, literal, named, row
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.game_saver import GameSaver
from studio.workspaces.play.seating import Seating


def _moment(game: Game) -> str:
    """The turn and any date, which every seat knows. It is empty while the players set up."""
    turn = game.view(None).turn
    if not turn:
        return ""
    words = f"{game.ruleset.turn_name} {turn}"
    date = date_in_words(game.scenario, game.ruleset.schema, turn)
    return f"{words}  ·  {date}" if date else words


def _public_goals(game: Game) -> list[str]:
    """What a player who has yet to choose a side may know of each side's goals."""
    if not game.scenario.goals:
        return []
    staff = game.ruleset.staff(game.scenario)
    return [f"{side.title}: {' '.join(goal_sentences(staff, id, ''))}" for id, side in game.scenario.sides.items()]


class Handover(QWidget):
    """Takes the place of the map while a seat is awaited.

    Once the game has passed to another computer, its next player's seat is not offered at this one.
    """

    def __init__(
        self, history: GameHistory, seating: Seating, saver: GameSaver, open_game: Callable[[], object]
    ) -> None:
        super().__init__()
        self._history = history
        self._seating = seating
        self._saver = saver
        self._turn_file = Path()
        self._address = ""
        self.headline = label(role="headline", wrap=True)
        self.moment = label(wrap=True)
        self.note = label(role="muted", wrap=True)
        self.refusal = label(role="error")
        for text in self.headline, self.moment, self.note, self.refusal:
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.password = named(QLineEdit(echoMode=QLineEdit.EchoMode.Password), "Password")
        self.password.returnPressed.connect(self._admit)
        self.ready = button("", self._admit, primary=True)
        self._send_first_button = button("", saver.send_first, "file-send-outline")
        self._side_buttons = WidgetHolder()
        self._folder_button = button("Show the file's folder", self._show_folder, "folder-open-outline")
        self._email_button = button("", self._write_email, "email-outline")
        self._elsewhere_button = button("Put the file in another folder…", saver.send_elsewhere, "folder-move-outline")
        self._back_button = button("Go back to my turn instead", saver.withhold, "undo")
        self._reply_button = button("Open the reply…", open_game, "file-import-outline")
        card = column(
            self.headline,
            self.moment,
            self.note,
            self._folder_button,
            self._email_button,
            self._elsewhere_button,
            self._back_button,
            self._reply_button,
            self.password,
            self.refusal,
            self.ready,
            self._send_first_button,
            self._side_buttons,
            spacing=12,
        )
        card.setFixedWidth(440)
        QVBoxLayout(self).addWidget(column(None, row(None, card, None), None))

    @property
    def _is_sent(self) -> bool:
        """Whether the game has passed to another computer."""
        return self._saver.awaits_reply and not self._seating.blanked

    def follow(self) -> None:
        game = self._history.game
        awaited = self._seating.awaited
        if game is None or awaited is None:
            return
        seat = game.scenario.seats[awaited]
        self.headline.setText(self._headline(seat))
        self.moment.setText("" if self._seating.blanked else _moment(game))
        self.moment.setVisible(bool(self.moment.text()))
        lines = [self._instruction(seat)]
        if self._seating.sitting.bid:
            lines += terms(game.ruleset, game.scenario)
            lines += _public_goals(game)
        self.note.setText("\n".join(line for line in lines if line))
        self._offer_seat(game, seat)
        self._offer_sending(seat)

    def _next_player(self, seat: Seat) -> Correspondent:
        """Whoever the game is passing to. His name and address are empty if they were never given."""
        sitting = self._seating.sitting
        if sitting.bid:
            _, opponent = sitting.bid
            return opponent
        return sitting.people.get(seat.id, Correspondent())

    def _headline(self, seat: Seat) -> str:
        if self._seating.blanked:
            return "The game is hidden"
        if not self._seating.sitting.bid:
            return f"Over to {seat.title}"
        return "Your bid is made" if self._is_sent else "A bid: choose your side"

    def _instruction(self, seat: Seat) -> str:
        is_bid = self._seating.sitting.bid is not None
        humans = self._seating.humans
        name = self._next_player(seat).name or ("your opponent" if is_bid else seat.title)
        if written := self._saver.written:
            return f"Send this file to {name}:\n{written.name}"
        if self._is_sent:
            return f"The file for {name} has not been written yet."
        if is_bid:
            return ""
        if seat.id not in humans:
            return "The computer plays next."
        return "Everybody else should look away." if len(humans) > 1 else ""

    def _offer_seat(self, game: Game, seat: Seat) -> None:
        """Show the controls by which the next player takes his seat or, for a bid, chooses one."""
        seating = self._seating
        sitting = seating.sitting
        is_here = not self._is_sent
        if seating.blanked:
            self.ready.setText("Show it again")
        elif seat.id in seating.humans:
            self.ready.setText(literal(f"I play {seat.title}"))
        else:
            self.ready.setText("Go on")
        self.ready.setVisible(is_here and not sitting.bid)
        if is_here and sitting.bid:
            seats = game.scenario.seats.values()
            buttons = [button(f"I take {choice.title}", partial(seating.answer_bid, choice.id)) for choice in seats]
            self._side_buttons.hold(row(*buttons))
        else:
            self._side_buttons.hold(None)
        self.password.setVisible(is_here and sitting.asks_password(seat.id))
        has_password = seat.id in sitting.passwords
        self.password.setPlaceholderText("Your password" if has_password else "Choose a password, or leave it empty")

    def _offer_sending(self, seat: Seat) -> None:
        """Show what can be done with a turn file."""
        written = self._saver.written
        self._turn_file = written or Path()
        self._address = self._next_player(seat).address
        self._folder_button.setVisible(written is not None)
        self._email_button.setText(literal(f"Write to {self._address}"))
        self._email_button.setVisible(bool(written and self._address))
        self._elsewhere_button.setVisible(self._is_sent)
        self._reply_button.setVisible(self._is_sent)
        self._send_first_button.setText(literal(f"My opponent plays {seat.title}: write his file"))
        self._send_first_button.setVisible(self._saver.may_send_first and seat.id in self._seating.humans)
        self._back_button.setVisible(written is not None and self._seating.may_go_back)

    def _show_folder(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._turn_file.parent))

    def _write_email(self) -> None:
        # The mail program cannot be made to attach the file, so the subject names it.
        query = QUrlQuery()
        query.addQueryItem("subject", self._turn_file.name)
        email = QUrl()
        email.setScheme("mailto")
        email.setPath(self._address)
        email.setQuery(query)
        QDesktopServices.openUrl(email)

    def _admit(self) -> None:
        seat = self._seating.awaited
        password = self.password.text()
        self.password.clear()
        if seat is None:
            return
        if self._seating.try_password(seat, password):
            self.refusal.clear()
            self._seating.admit(seat)
        else:
            self.refusal.setText("That is not this seat's password.")
