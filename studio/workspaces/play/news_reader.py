"""Which edition of a game's newspaper its players have yet to read."""

from collections.abc import Callable

from engine.play.events import Event
from engine.play.game import Game
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.seating import Seating

_EDITION = "news"


def editions(game: Game) -> list[Event]:
    """Every edition so far, the earliest first."""
    return [event for event in game.events if event.kind == _EDITION]


def _current_edition(game: Game) -> Event | None:
    """The latest edition, if it came out this turn or last."""
    for event in reversed(game.events):
        if event.turn < game.events[-1].turn - 1:
            break
        if event.kind == _EDITION:
            return event
    return None


class NewsReader:
    """Holds a game with a human in it at each new edition, until the paper is put down."""

    def __init__(self, history: GameHistory, seating: Seating, changed: Callable[[], None]) -> None:
        self._history = history
        self._seating = seating
        self._changed = changed
        self.takes_paper = True
        """Whether the players want each edition brought to them."""
        self._last_read: dict[str | None, Event] = {}

    def begin(self) -> None:
        """Forget what was read of another game."""
        self._last_read = {}

    @property
    def _reader(self) -> str | None:
        """The seat that is reading, or None for players at one screen, who read together."""
        return self._seating.present if self._seating.is_by_file else None

    @property
    def unread(self) -> Event | None:
        """The edition that the game is waiting on, if any."""
        game = self._history.game
        if game is None or not game.ruleset.has_newspaper or self._history.is_looking_back:
            return None
        if not self.takes_paper or not self._seating.humans:
            return None
        if self._seating.is_by_file and self._seating.awaited:
            return None
        edition = _current_edition(game)
        return None if edition == self._last_read.get(self._reader) else edition

    def put_paper_down(self) -> None:
        if edition := self.unread:
            self._last_read[self._reader] = edition
        self._changed()
