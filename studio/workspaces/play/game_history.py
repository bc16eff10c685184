"""The game in play, the moment of it that is on show, and the ways of going back in it."""

from collections.abc import Callable
from enum import Enum, auto

from engine.play.commander.plan import AdoptPlan, Plan
from engine.play.events import Event
from engine.play.game import Game
from engine.play.orders import IllegalOrder, Order
from engine.play.undo import undo_refusal


class HistoryChange(Enum):
    REWOUND = auto()
    """The game itself has lost some moves."""
    SCRUBBED = auto()
    """Another moment is on show, and the game is as it was."""


class GameHistory:
    """Holds the game, and an earlier moment of it while the player looks back.

    Going back puts another `Game` in the place of `game`, so do not keep one from call to call.
    """

    def __init__(self, changed: Callable[[HistoryChange], None]) -> None:
        self._changed = changed
        self.game: Game | None = None
        self._earlier: Game | None = None
        self._undo_points: list[int] = []
        """The number of moves that the game had before each step that can be undone."""

    def begin(self, game: Game | None) -> None:
        """Take up another game, or none."""
        self.game = game
        self._earlier = None
        self.forget_undo()

    @property
    def shown(self) -> Game | None:
        """The game at the moment that is on show."""
        return self._earlier or self.game

    @property
    def is_looking_back(self) -> bool:
        return self._earlier is not None

    def events_since(self, moves: int) -> list[Event]:
        """All that has happened after some number of moves. For 0, or more moves than there are, it is everything."""
        assert self.game is not None
        if 0 < moves <= len(self.game.moves):
            return self.game.events[self.game.moves[moves - 1].events :]
        return list(self.game.events)

    def moments(self) -> list[int]:
        """The numbers of moves at which the game can be shown, from 0 to the present. A plan makes no moment."""
        assert self.game is not None
        moves = self.game.moves
        moments = [0, *(number for number, move in enumerate(moves, start=1) if not move.is_plan)]
        moments[-1] = len(moves)
        return moments

    def plan_shown(self, seat: str) -> Plan | None:
        """The plan that the computer follows for a seat from the moment on show. It is that seat's secret."""
        shown = self.shown
        if self.game is None or shown is None:
            return None
        for move in self.game.moves[len(shown.moves) : len(shown.moves) + 1]:
            if move.seat == seat and isinstance(move.order, AdoptPlan):
                return move.order.plan
        return shown.plan(seat)

    def moments_known_to(self, seat: str | None) -> list[int]:
        """The numbers of moves after which a seat knows that something had happened, from 0 to the present."""
        game = self.game
        assert game is not None
        moments = [0]
        events_before = game.checkpoints[0].events
        for number, move in enumerate(game.moves, start=1):
            events = game.events[events_before : move.events]
            if (move.seat == seat and not move.is_plan) or any(event.seen_by(seat) for event in events):
                moments.append(number)
            events_before = move.events
        moments[-1] = len(game.moves)
        return moments

    def start_of_opponents_turn(self, seat: str | None) -> int:
        """The number of moves before the last run of orders that were not a seat's own."""
        assert self.game is not None
        moves = self.game.moves
        count = len(moves)
        while count and moves[count - 1].seat == seat:
            count -= 1
        while count and moves[count - 1].seat != seat:
            count -= 1
        return count

    def scrub(self, moves: int) -> None:
        """Show the game as it was after some moves. It waits meanwhile. Raises `BadInput` if its record is damaged."""
        self._look_at(moves)
        self._changed(HistoryChange.SCRUBBED)

    def _look_at(self, moves: int) -> None:
        assert self.game is not None
        self._earlier = self.game.rewound_to(moves) if moves < len(self.game.moves) else None

    def return_to_present(self) -> None:
        self._earlier = None

    def next_recorded_order(self) -> Order | None:
        """The order that was given at the earlier moment on show.

        A turn that was played under other rules cannot be played again. The next turn is then put on show instead,
        and the answer is None.
        """
        assert self.game is not None
        assert self._earlier is not None
        moves = len(self._earlier.moves)
        if moves < self.game.faithful_from:
            self._look_at(min(checkpoint.moves for checkpoint in self.game.checkpoints if checkpoint.moves > moves))
            return None
        return self.game.moves[moves].order

    @property
    def has_undo(self) -> bool:
        return bool(self._undo_points)

    def add_undo_point(self, moves: int) -> None:
        """Let one undo go back to when the game had some number of moves."""
        self._undo_points.append(moves)

    def forget_undo(self) -> None:
        self._undo_points = []

    def undo(self, strict: bool) -> None:
        """Take back the last step, but if `strict` not past a roll or a sighting. Raises `IllegalOrder`."""
        assert self.game is not None
        if reason := undo_refusal(self.game, self._undo_points[-1], strict):
            raise IllegalOrder(reason)
        self._rewind(self.game.rewound_to(self._undo_points.pop()))

    def go_back(self) -> None:
        """Take back the last move, whatever it was."""
        assert self.game is not None
        self._rewind(self.game.rewound_to(len(self.game.moves) - 1))

    def play_on_from_here(self) -> None:
        """Forget all that came after the moment on show."""
        self.forget_undo()
        self._rewind(self.shown)

    def _rewind(self, game: Game | None) -> None:
        self.game = game
        self._earlier = None
        self._changed(HistoryChange.REWOUND)
