"""Who plays each seat, and whose eyes the game is seen through."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from engine.model.records import Seat
from engine.model.scenario import Scenario
from engine.play.ruleset import LEVELS, LEVELS_IN_WORDS, Level
from studio.widgets.parts import configured, label, named, tip
from studio.workspaces.play.seating import UMPIRE, Seating

COMPUTER_PLAYERS = {str(level): f"Computer, {level}" for level in LEVELS}

_LEVEL_AT_INDEX: tuple[Level | None, ...] = (None, *LEVELS)
_HUMAN_INDEX = 0
_LONGEST_LABEL = 20
_LONGEST_CHOICE = 24


class Seats(QWidget):
    """The Players section of the Game panel. In a test game, any of it can be changed at any moment."""

    def __init__(self, seating: Seating) -> None:
        super().__init__()
        self._seating = seating
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.boxes: dict[str, QComboBox] = {}
        """The choice of player for each seat."""

    def refill(self, scenario: Scenario, is_in_play: bool) -> None:
        """List the seats of another game or, if it is not in play, of the editor's scenario."""
        while self._layout.rowCount():
            self._layout.removeRow(0)
        self.boxes = {}
        for seat in scenario.seats.values():
            self.boxes[seat.id] = self._player_box(seat)
            self._layout.addRow(label(seat.title[:_LONGEST_LABEL]), self.boxes[seat.id])
        self.viewpoint = configured(self._viewpoint_box(scenario), enabled=is_in_play)
        self._layout.addRow(label("Seen by"), self.viewpoint)
        is_test = self._seating.is_test
        self.setEnabled(is_test)
        self.setToolTip("" if is_test else "In a match, the players and what they see are fixed.")

    def follow(self) -> None:
        """Catch up with who has the screen."""
        for seat, box in self.boxes.items():
            box.setItemText(_HUMAN_INDEX, self._human_title(seat))

    def _human_title(self, seat: str) -> str:
        """What to call a seat's human player. In a match of several, only whoever has the screen is “You”."""
        seating = self._seating
        if seating.is_test or len(seating.humans) < 2 or seat == seating.present:
            return "You"
        person = seating.sitting.people.get(seat)
        return person.name[:_LONGEST_CHOICE] if person and person.name else "Human"

    def _player_box(self, seat: Seat) -> QComboBox:
        box = named(QComboBox(), f"Who plays {seat.title}")
        box.addItems([self._human_title(seat.id), *COMPUTER_PLAYERS.values()])
        box.setCurrentIndex(_LEVEL_AT_INDEX.index(self._seating.sitting.level(seat.id)))
        box.setToolTip(tip(LEVELS_IN_WORDS) if self._seating.is_test else "")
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
