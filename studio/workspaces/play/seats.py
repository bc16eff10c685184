"""Who plays each seat, and whose eyes the game is seen through."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QFormLayout, QVBoxLayout, QWidget

from engine.model.records import Seat
from engine.model.scenario import Scenario
from engine.play.ruleset import LEVELS, LEVELS_IN_WORDS, Level
from studio.widgets.parts import FactSheet, configured, label, named, tip
from studio.workspaces.play.seating import UMPIRE, Seating

COMPUTER_PLAYERS = {str(level): f"Computer, {level}" for level in LEVELS}

_LEVEL_AT_INDEX: tuple[Level | None, ...] = (None, *LEVELS)
_LONGEST_LABEL = 20
_LONGEST_CHOICE = 24


class Seats(QWidget):
    """The Players section of the Game panel. In a test game any of it can be changed, and in a match it is a list."""

    def __init__(self, seating: Seating) -> None:
        super().__init__()
        self._seating = seating
        self._seats: list[Seat] = []
        self._choices = QWidget()
        self._form = QFormLayout(self._choices)
        self._form.setContentsMargins(0, 0, 0, 0)
        self.boxes: dict[str, QComboBox] = {}
        """The choice of player for each seat."""
        self.players = FactSheet()
        """Who plays each seat of a match."""
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._choices)
        layout.addWidget(self.players)

    def refill(self, scenario: Scenario, is_in_play: bool) -> None:
        """List the seats of another game or, if it is not in play, of the editor's scenario."""
        while self._form.rowCount():
            self._form.removeRow(0)
        self._seats = list(scenario.seats.values())
        self.boxes = {}
        is_test = self._seating.is_test
        if is_test:
            for seat in self._seats:
                self.boxes[seat.id] = self._player_box(seat)
                self._form.addRow(label(seat.title[:_LONGEST_LABEL]), self.boxes[seat.id])
            self.viewpoint = configured(self._viewpoint_box(scenario), enabled=is_in_play)
            self._form.addRow(label("Seen by"), self.viewpoint)
        self._choices.setVisible(is_test)
        self.players.setVisible(not is_test)

    def follow(self) -> None:
        """Catch up with who has the screen."""
        self.players.show_facts([(seat.title[:_LONGEST_LABEL], self._player_of(seat.id)) for seat in self._seats])

    def _player_of(self, seat: str) -> str:
        """What to call a seat's player in a match. Of several humans, only whoever has the screen is “You”."""
        seating = self._seating
        if level := seating.sitting.level(seat):
            return COMPUTER_PLAYERS[level]
        if len(seating.humans) < 2 or seat == seating.present:
            return "You"
        person = seating.sitting.people.get(seat)
        return person.name[:_LONGEST_CHOICE] if person and person.name else "Human"

    def _player_box(self, seat: Seat) -> QComboBox:
        box = named(QComboBox(), f"Who plays {seat.title}")
        box.addItems(["You", *COMPUTER_PLAYERS.values()])
        box.setCurrentIndex(_LEVEL_AT_INDEX.index(self._seating.sitting.level(seat.id)))
        box.setToolTip(tip(LEVELS_IN_WORDS))
        box.activated.connect(partial(self._set_player, seat.id))
        return box

    def _set_player(self, seat: str, index: int) -> None:
        self._seating.set_player(seat, _LEVEL_AT_INDEX[index])

    def _viewpoint_box(self, scenario: Scenario) -> QComboBox:
        titles = {None: "Whoever is playing", UMPIRE: "The umpire"}
        for seat in scenario.seats.values():
            titles[seat.id] = seat.title[:_LONGEST_CHOICE]
        viewpoints = list(titles)
        box = named(QComboBox(), "Whose view")
        box.addItems(list(titles.values()))
        box.activated.connect(lambda index: self._seating.look_through(viewpoints[index]))
        return box
