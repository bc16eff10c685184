"""The strip of paper that carries a seat's dispatches."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from studio.workspaces.play.table import Table

_MOST_SHOWN = 4


class DispatchStrip(QLabel):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table
        self.setObjectName("telex")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setMinimumWidth(40)
        self.hide()

    def follow(self) -> None:
        """It has those that have come since the seat's last order was given, and waits for an animation to end."""
        table = self._table
        game = self._table.shown
        seat = self._table.viewing_seat
        lines = []
        if game and seat and table.view and not table.animation.beats:
            last = next((place for place in reversed(range(len(game.moves))) if game.moves[place].seat == seat), 0)
            events = game.events[game.moves[last - 1].events if last else 0 :]
            lines = [
                game.ruleset.narrate(event, game.scenario) for event in events if event.facts.get("addressed") == seat
            ]
            lines = [f"From HQ to {game.scenario.seats[seat].title}"] * bool(lines) + lines[-_MOST_SHOWN:]
        self.setText("\n".join(lines).upper())
        self.setVisible(bool(lines))
