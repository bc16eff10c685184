"""The strip of paper that carries a seat's dispatches."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from studio.workspaces.play.table import Table

_MOST_SHOWN = 4


class Telex(QLabel):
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
        table, game, seat, lines = self._table, self._table.shown, self._table.eyes, []
        if game and seat and table.view and not table.reel.beats:
            last = next((place for place in reversed(range(len(game.moves))) if game.moves[place].seat == seat), 0)
            events = game.events[game.moves[last - 1].events if last else 0 :]
            lines = [game.ruleset.narrate(one, game.scenario) for one in events if one.facts.get("addressed") == seat]
            lines = [f"From HQ to {game.scenario.seats[seat].title}"] * bool(lines) + lines[-_MOST_SHOWN:]
        self.setText("\n".join(lines).upper())
        self.setVisible(bool(lines))
