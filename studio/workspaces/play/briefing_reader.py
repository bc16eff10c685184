"""Whether a game's briefing is open, and which players have yet to read it."""

from collections.abc import Callable

from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.seating import Seating


class BriefingReader:
    """In a match that has goals, each human is shown the briefing before he plays. The game waits while it is open."""

    def __init__(self, history: GameHistory, seating: Seating, changed: Callable[[], None]) -> None:
        self._history = history
        self._seating = seating
        self._changed = changed
        self.begin()

    def begin(self) -> None:
        """Forget what was read of another game."""
        self._read_by: set[str | None] = set()
        self._opened_by: set[str | None] = set()
        """The seats that have asked for it, and not closed it yet."""

    @property
    def is_open(self) -> bool:
        if self._history.game is None or self._seating.awaited:
            return False
        return self._seating.viewing_seat in self._opened_by or self._is_due

    @property
    def _is_due(self) -> bool:
        game = self._history.game
        seat = self._seating.viewing_seat
        if game is None or not game.scenario.goals or not self._seating.has_secrets:
            return False
        if seat is None or seat in self._read_by:
            return False
        return all(move.seat != seat for move in game.moves)

    def toggle(self) -> None:
        if self.is_open:
            self.close()
        else:
            self._opened_by.add(self._seating.viewing_seat)
            self._changed()

    def close(self) -> None:
        seat = self._seating.viewing_seat
        self._read_by.add(seat)
        self._opened_by.discard(seat)
        self._changed()
