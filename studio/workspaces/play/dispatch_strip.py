"""The strip of paper that carries a seat's dispatches."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from engine.play.game import Game
from studio.workspaces.play.animation import Animation
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.seating import Seating

_MOST_SHOWN = 4


def _latest_dispatches(game: Game, seat: str) -> list[str]:
    """The dispatches to a seat that came of its last order, or since."""
    first_event = 0
    for place in reversed(range(1, len(game.moves))):
        if game.moves[place].seat == seat and not game.moves[place].is_plan:
            first_event = game.moves[place - 1].events
            break
    addressed = [event for event in game.events[first_event:] if event.facts.get("addressed") == seat]
    return [game.ruleset.narrate(event, game.scenario) for event in addressed[-_MOST_SHOWN:]]


class DispatchStrip(QLabel):
    """Shows the viewing seat's latest dispatches, and is hidden while there are none."""

    def __init__(self, history: GameHistory, seating: Seating, animation: Animation) -> None:
        super().__init__()
        self._history = history
        self._seating = seating
        self._animation = animation
        self.setObjectName("telex")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setMinimumWidth(40)
        self.hide()

    def follow(self) -> None:
        game = self._history.shown
        seat = self._seating.viewing_seat
        lines = []
        # A dispatch would give away the end of an animation.
        if game and seat and self._seating.view and not self._animation.is_running:
            dispatches = _latest_dispatches(game, seat)
            if dispatches:
                lines = [f"From HQ to {game.scenario.seats[seat].title}", *dispatches]
        self.setText("\n".join(lines).upper())
        self.setVisible(bool(lines))
