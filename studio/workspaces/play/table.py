"""A test game at the table: who plays each seat, and the pace at which the computer's orders are shown."""

import time
from collections import deque
from concurrent.futures import Future

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from engine.play.events import Event
from engine.play.game import Game
from engine.play.orders import Order
from engine.play.ruleset import DEFAULT_LEVEL, Level
from studio.render.helper import Helper, HelperFailed
from studio.widgets.dialogs import in_background
from studio.workspaces.play.thinker import Briefing, think

PACES = {"Slow": 900, "Normal": 350, "Fast": 70, "Instant": 0}
"""The milliseconds for which each order that does something is shown."""

_FRAME_SECONDS = 0.03


class Table(QObject):
    moved = Signal()
    """The game, or who is to act in it, has changed."""
    failed = Signal(str)
    _answered = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.game: Game | None = None
        self.humans: set[str] = set()
        self.levels: dict[str, Level] = {}
        self.pace, self.paused = PACES["Normal"], False
        self.latest: list[Event] = []
        """What the last order brought about."""
        self.reason = ""
        self._thinker: Helper | None = None
        self._queue = deque[Order]()
        self._asking = self._in_step = self._stepping = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        self._answered.connect(self._take, Qt.ConnectionType.QueuedConnection)

    @property
    def human_to_act(self) -> str | None:
        decision = self.game.decision if self.game else None
        return decision.seat if decision and decision.seat in self.humans else None

    @property
    def eyes(self) -> str | None:
        """Whose view to show: the human who is to act, else the first human, else the umpire."""
        seats = self.game.scenario.seats if self.game else ()
        return self.human_to_act or next((seat for seat in seats if seat in self.humans), None)

    def start(self, game: Game | None) -> None:
        self.game, self.latest, self.reason, self.paused = game, [], "", False
        self._rethink()

    def seat(self, seat: str, level: Level | None) -> None:
        """Give a seat to the computer or, with None, to the designer."""
        self.humans = self.humans - {seat} if level else self.humans | {seat}
        self.levels[seat] = level or DEFAULT_LEVEL
        self._rethink()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._timer.start(0)
        self.moved.emit()

    def step(self) -> None:
        """Show the computer's next order that does something, and pause."""
        self._stepping = True
        self.pause(True)

    def give(self, order: Order) -> None:
        """A human's order. Raises `IllegalOrder`."""
        assert self.game is not None
        self.latest, self.reason = self.game.apply(order), ""
        self._rethink(self.pace)

    def shut(self) -> None:
        self.start(None)
        if self._thinker:
            self._thinker.stop()
            self._thinker = None

    def _rethink(self, delay: int = 0) -> None:
        """Whatever the thinker has planned no longer applies."""
        self._queue.clear()
        self._in_step = False
        self._timer.start(delay)
        self.moved.emit()

    def _advance(self) -> None:
        game, deadline, shown = self.game, time.monotonic() + _FRAME_SECONDS, False
        if game is None or (self.paused and not self._stepping):
            return
        while self._queue and not shown and time.monotonic() < deadline:
            order, seat, eyes = self._queue.popleft(), game.decision and game.decision.seat, self.eyes
            events = game.apply(order)
            if any(event.seen_by(eyes) for event in events):
                self.latest, self.reason = events, order.reason if eyes in (None, seat) else ""
                shown = bool(self.pace or self._stepping)
        self._stepping &= not shown
        if self._queue:
            self._timer.start(self.pace * shown)
        elif game.decision and not self.human_to_act:
            self._timer.start(self.pace) if shown else self._ask(game)
        self.moved.emit()

    def _ask(self, game: Game) -> None:
        if not self._asking:
            thinker = self._thinker = self._thinker or Helper()
            briefing = (
                None if self._in_step else Briefing(type(game.ruleset), game.scenario, game.seed, game.position())
            )
            levels = {
                seat: self.levels.get(seat, DEFAULT_LEVEL) for seat in game.scenario.seats if seat not in self.humans
            }
            self._asking = self._in_step = True
            in_background(lambda: thinker.call(think, briefing, levels)).add_done_callback(self._answered.emit)

    def _take(self, future: "Future[list[Order]]") -> None:
        self._asking = False
        try:
            orders = future.result()
        except HelperFailed as failure:
            if self._thinker:
                self._thinker.stop()
                self._thinker, self._in_step = None, False
                self.pause(True)
                self.failed.emit(f"The computer player stopped. Your scenario is unharmed.\n{failure}")
            return
        self._queue.extend(orders if self._in_step else ())
        self._timer.start(0)
