"""Who plays each seat, and whose eyes the game is seen through."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from engine.model.scenario import Scenario
from engine.play.ruleset import LEVELS
from studio.widgets.parts import configured, label, named
from studio.workspaces.play.table import UMPIRE, Table

PLAYERS = {"human": "You"} | {str(level): f"Computer, {level}" for level in LEVELS}


class Seats(QWidget):
    """In a test game, any of it can be changed at any moment."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table
        self._layout = QFormLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.boxes: dict[str, QComboBox] = {}

    def refill(self, scenario: Scenario) -> None:
        table = self._table
        while self._layout.rowCount():
            self._layout.removeRow(0)
        self.boxes = {id: named(QComboBox(), f"Who plays {seat.title}") for id, seat in scenario.seats.items()}
        for id, box in self.boxes.items():
            box.addItems(list(PLAYERS.values()))
            box.setCurrentText(PLAYERS[table.sitting.level(id) or "human"])
            box.activated.connect(lambda index, id=id: table.seat(id, LEVELS[index - 1] if index else None))
            self._layout.addRow(label(scenario.seats[id].title[:20]), box)
        viewpoints = {None: "Whoever is playing", UMPIRE: "The umpire"} | {
            id: seat.title[:24] for id, seat in scenario.seats.items()
        }
        self.viewing_seat = configured(named(QComboBox(), "Whose view"), enabled=table.game is not None)
        self.viewing_seat.addItems(list(viewpoints.values()))
        self.viewing_seat.activated.connect(lambda index: table.look_through(list(viewpoints)[index]))
        self._layout.addRow(label("Seen by"), self.viewing_seat)
        self.setEnabled(table.is_test)
        self.setToolTip("" if table.is_test else "In a match, the players and what they see are fixed.")
