"""Running a game at a pace that can be watched: the computer's orders, replays, pausing, stepping and skipping."""

import time
from enum import Enum, auto

from PySide6.QtCore import QObject, QTimer, Signal

from engine.play.events import Event
from engine.play.game import Game
from engine.play.orders import Order
from engine.play.views import Counter
from studio.workspaces.play.animation import Animation, place_of
from studio.workspaces.play.briefing_reader import BriefingReader
from studio.workspaces.play.computer import Computer
from studio.workspaces.play.game_history import GameHistory
from studio.workspaces.play.news_reader import NewsReader
from studio.workspaces.play.seating import Seating

PACES = {"Slow": 900, "Normal": 400, "Fast": 120, "Instant": 0}
"""About the milliseconds for which a shot is shown."""

_FRAME_SECONDS = 0.03
"""How long orders that show nothing are applied for, before the window gets its turn."""
_PACES_BEFORE_HAND_OVER = 4
_PACES_FOR_OLD_TURN = 3
"""How long a replay shows each turn that it cannot play again."""


class PlaybackMode(Enum):
    """How far the player has asked the game to go."""

    NORMAL = auto()
    STEP = auto()
    """To the next order that shows something, even though the game is paused."""
    TO_COMBAT = auto()
    """Likewise, but to the next order that is fought out."""
    SKIP = auto()
    """With no animation, to a human's next decision or, if there are no humans, to the next turn."""


def _has_fighting(game: Game, events: list[Event]) -> bool:
    return any(game.ruleset.depict(event).kills is not None for event in events)


class Playback(QObject):
    """Applies each order that no human gives, and waits for its animation before the next."""

    changed = Signal()
    """The game has gone on, or what is shown of it has changed."""

    def __init__(
        self, history: GameHistory, seating: Seating, news: NewsReader, briefing: BriefingReader, computer: Computer
    ) -> None:
        super().__init__()
        self._history = history
        self._seating = seating
        self._news = news
        self._briefing = briefing
        self._computer = computer
        self.animation = Animation()
        self.pace = PACES["Normal"]
        self.paused = False
        self.replaying = False
        self.reason = ""
        """Why the computer gave the order that was last shown, if the viewer may know."""
        self._mode = PlaybackMode.NORMAL
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        computer.answered.connect(self._advance_when_free)

    def carry_on(self) -> None:
        """Look at once for anything to do, and have the window catch up."""
        self._timer.start(0)
        self.changed.emit()

    def restart(self) -> None:
        """Carry on from the present, after a change that puts all that was planned or on show out of date."""
        self._reset()
        self.carry_on()

    def _reset(self) -> None:
        self._history.return_to_present()
        self._seating.hand_over_delayed = False
        self._mode = PlaybackMode.NORMAL
        self._computer.forget()
        self.stop_showing()

    def stop_showing(self) -> None:
        """End any replay or animation, and take its marks off the map."""
        self.replaying = False
        self.reason = ""
        self.animation.clear()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self.carry_on()

    def step(self) -> None:
        """Show the next order that does something, and pause."""
        self._step(PlaybackMode.STEP)

    def step_to_combat(self) -> None:
        """Go on until an order has been fought out, and pause."""
        self._step(PlaybackMode.TO_COMBAT)

    def _step(self, mode: PlaybackMode) -> None:
        self._mode = mode
        self.replaying = self._history.is_looking_back
        self.pause(True)

    def skip(self) -> None:
        """Cut short whatever is being shown, and hurry on to a human's next decision or the next turn."""
        self.animation.finish()
        self._mode = PlaybackMode.NORMAL
        if self.replaying:
            self._history.return_to_present()
            self.replaying = False
        elif not self._seating.waits_for_human:
            self._mode = PlaybackMode.SKIP
        self.pause(False)

    def replay(self, moves: int) -> None:
        """Show the game again, from when it had some number of moves."""
        self._history.scrub(moves)
        self.replaying = self._history.is_looking_back
        self.pause(False)

    def replay_opponent(self) -> None:
        """Show again the last run of orders that were not the viewer's own."""
        self.replay(self._history.start_of_opponents_turn(self._seating.viewing_seat))

    def show_missed_moves(self) -> None:
        """Replay for a player who has just taken the screen all that he has missed, if he may see any of it."""
        game = self._history.game
        seat = self._seating.present
        assert game is not None
        assert seat is not None
        moves = self._seating.moves_watched(seat)
        if self.pace and self._seating.sitting.replay:
            missed = self._seating.seen(self._history.events_since(moves))
            if any(place_of(game.ruleset.depict(event)) for event in missed):
                self.replay(moves)
                return
        self.restart()

    def show_humans_orders(self, game: Game, before: list[Counter], events: list[Event]) -> None:
        """Act out what a human's orders have just done. If they end his turn, only fighting delays the hand-over."""
        seating = self._seating
        self.paused = False
        self._reset()
        delay = 0
        if self.pace and seating.awaited and _has_fighting(game, events):
            seating.hand_over_delayed = True
            delay += _PACES_BEFORE_HAND_OVER * self.pace
        if not seating.awaited:
            delay += self._animate(game, before, seating.seen(events), self.pace)
        self._timer.start(delay)
        self.changed.emit()

    def _animate(self, game: Game, before: list[Counter], seen: list[Event], pace: int) -> int:
        """Start to act out some events, and return the milliseconds that it will take."""
        after = game.view(self._seating.viewing_seat).counters() if pace else []
        return self.animation.play(game, before, after, seen, pace)

    def _advance_when_free(self) -> None:
        if not self._timer.isActive():
            self._timer.start(0)

    @property
    def _is_stepping(self) -> bool:
        return self._mode in (PlaybackMode.STEP, PlaybackMode.TO_COMBAT)

    def _advance(self) -> None:
        """Apply whatever orders are ready, and arrange what happens next."""
        self._end_animation_before_page_changes()
        game = self._history.game
        if game is None or self._is_held():
            return
        delay = self._apply_orders(game)
        was_replaying = self.replaying
        if not self._history.is_looking_back:
            self.replaying = False
        levels = self._seating.computer_levels
        if delay is not None:
            self._timer.start(delay)
        elif was_replaying or self._computer.orders:
            self._timer.start(0)
        elif game.decision and game.decision.seat in levels:
            self._computer.ask(game, levels)
        elif self._mode is PlaybackMode.SKIP:
            self._mode = PlaybackMode.NORMAL
        self.changed.emit()

    def _end_animation_before_page_changes(self) -> None:
        """The newspaper and the hand-over screen both wait for the animation, whose time is now up."""
        game = self._history.game
        announces_turns = game is not None and game.ruleset.style.formal
        holds_up_announcement = announces_turns and self.animation.is_running and not self.paused
        if self._seating.hand_over_delayed or self._news.unread or holds_up_announcement:
            self._seating.hand_over_delayed = False
            self.animation.finish()
            self.changed.emit()

    def _is_held(self) -> bool:
        """Whether the game must wait for the player to do something."""
        if self._news.unread or self._seating.awaited or self._briefing.is_open:
            return True
        if self.paused and not self._is_stepping:
            return True
        return self._history.is_looking_back and not self.replaying

    def _apply_orders(self, game: Game) -> int | None:
        """Apply orders for up to a frame. If one is to be looked at, stop there and return for how long."""
        deadline = time.monotonic() + _FRAME_SECONDS
        while time.monotonic() < deadline:
            shown = self._history.shown
            if shown is None or shown.decision is None:
                break
            order = self._next_order()
            if order is None:
                return _PACES_FOR_OLD_TURN * self.pace if self.replaying else None
            delay = self._apply(shown, order)
            if self._history.is_looking_back and len(shown.moves) == len(game.moves):
                self._history.return_to_present()
                return delay
            if delay is not None:
                return delay
        return None

    def _next_order(self) -> Order | None:
        """The order that was given, in a replay, or else the computer's, if it has one ready."""
        if self._history.is_looking_back:
            return self._history.next_recorded_order()
        return self._computer.orders.popleft() if self._computer.orders else None

    def _apply(self, game: Game, order: Order) -> int | None:
        """Apply one order. Returns the milliseconds to wait after it, or None if there is nothing to look at."""
        assert game.decision is not None
        seat = game.decision.seat
        viewing_seat = self._seating.viewing_seat
        is_skipping = self._mode is PlaybackMode.SKIP
        pace = 0 if is_skipping else self.pace
        turns_before = len(game.checkpoints)
        before = game.view(viewing_seat).counters() if pace else []
        seen = self._seating.seen(game.apply(order))
        if is_skipping and len(game.checkpoints) != turns_before and not self._seating.humans:
            self._mode = PlaybackMode.NORMAL
        if not seen or not (pace or self._is_stepping):
            return 0 if self._news.unread else None
        if self._mode is not PlaybackMode.TO_COMBAT or _has_fighting(game, seen):
            self._mode = PlaybackMode.NORMAL
        self.reason = order.reason if viewing_seat in (None, seat) else ""
        return self._animate(game, before, seen, pace)
