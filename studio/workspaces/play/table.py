"""A game at the table: who plays each seat, whose eyes it is seen through, and which moment of it is on show."""

import time
from collections.abc import Iterable
from dataclasses import replace
from itertools import takewhile

from PySide6.QtCore import QObject, QTimer, Signal

from engine.play.campaign.model import Progress
from engine.play.events import Event
from engine.play.game import Game, GameRecord
from engine.play.orders import IllegalOrder, Order
from engine.play.ruleset import Level
from engine.play.sitting import Sitting
from engine.play.undo import undo_refusal
from engine.play.views import Counter, View
from studio.workspaces.play.animation import Animation
from studio.workspaces.play.computer import Computer

PACES = {"Slow": 900, "Normal": 400, "Fast": 120, "Instant": 0}
"""About the milliseconds for which a shot is shown."""

UMPIRE = ""
_FRAME_SECONDS = 0.03
_LINGER = 4
"""Paces."""


class Table(QObject):
    moved = Signal()
    """The game, the moment on show, or who is to act has changed."""
    leaving = Signal()
    """The game is about to be put away."""
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.game: Game | None = None
        self._earlier: Game | None = None
        self.sitting = Sitting()
        self.campaign: Progress | None = None
        self.pace = PACES["Normal"]
        self.paused = False
        self.replaying = False
        self.viewpoint: str | None = None
        """The seat or `UMPIRE` whose view is asked for in a test game, or None for that of whoever is playing."""
        self.present: str | None = None
        """The human who has the screen."""
        self.animation = Animation()
        self.reason = ""
        self.takes_paper = True
        """Whether a game with a human in it stops for each edition of its newspaper."""
        self._read: dict[str | None, Event] = {}
        self._undoable: list[int] = []
        self._begun: str | None = None
        self._seeking_combat = self.proposing = self.blanked = False
        self._stepping = self._skipping = self._lingering = False
        self._computer = Computer()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._advance)
        self._computer.answered.connect(lambda: self._timer.isActive() or self._timer.start(0))
        self._computer.failed.connect(self._fail)

    @property
    def shown(self) -> Game | None:
        """The game at the moment that is on show."""
        return self._earlier or self.game

    @property
    def is_test(self) -> bool:
        return self.sitting.kind == "test"

    @property
    def has_secrets(self) -> bool:
        """Whether a match is under way."""
        return self.game is not None and self.game.decision is not None and not self.is_test

    def moments(self) -> list[int]:
        """The numbers of moves after which the viewer knows that something had happened, from 0 to the present."""
        game = self.game
        viewing_seat = self.viewing_seat
        assert game is not None
        if not self.has_secrets:
            return list(range(len(game.moves) + 1))
        moments = [0]
        events_before = game.checkpoints[0].events
        for number, move in enumerate(game.moves, start=1):
            if move.seat == viewing_seat or self._seen(game.events[events_before : move.events]):
                moments.append(number)
            events_before = move.events
        moments[-1] = len(game.moves)
        return moments

    @property
    def humans(self) -> list[str]:
        return [seat for seat in (self.game.scenario.seats if self.game else ()) if self.sitting.level(seat) is None]

    @property
    def _announces(self) -> bool:
        """Whether a lone human is told of each turn before it begins."""
        formal = self.game is not None and self.game.ruleset.style.formal and not self.is_test
        return formal and len(self.humans) == 1 and not self.animation.beats

    @property
    def awaited(self) -> str | None:
        """The seat whose player must take the screen, or whose turn must be acknowledged, before anything is shown."""
        humans = self.humans
        decision = self.game.decision if self.game else None
        if self.blanked and self.game:
            return self.viewing_seat or next(iter(self.game.scenario.seats))
        if decision and (self.sitting.bid or (self._announces and decision.seat != self._begun)):
            return decision.seat
        if self.viewpoint is not None or len(humans) < 2 or self._lingering:
            return None
        if decision and decision.seat in humans:
            return decision.seat if decision.seat != self.present else None
        return None if self.present in humans else min(humans, key=lambda seat: self.sitting.watched.get(seat, 0))

    @property
    def viewing_seat(self) -> str | None:
        """The seat whose view is shown, or None for the umpire's."""
        if self.viewpoint is not None:
            return self.viewpoint or None
        return self.present if self.present in self.humans else next(iter(self.humans), None)

    @property
    def view(self) -> View | None:
        return self.shown.view(self.viewing_seat) if self.shown and not self.awaited else None

    @property
    def human_to_act(self) -> str | None:
        held = self._earlier or self._lingering or self.awaited or self.unread
        decision = self.game.decision if self.game and not held else None
        return decision.seat if decision and decision.seat in self.humans else None

    @property
    def _reader(self) -> str | None:
        """Players at one screen read the paper together."""
        return self.present if self.sitting.kind == "file" else None

    @property
    def unread(self) -> Event | None:
        """The edition of the newspaper that the game is waiting on."""
        game = self.game
        by_file = self.sitting.kind == "file"
        if game is None or self._earlier or not (self.takes_paper and self.humans) or (by_file and self.awaited):
            return None
        recent = takewhile(lambda event: event.turn >= game.events[-1].turn - 1, reversed(game.events))
        latest = next((event for event in recent if event.kind == "news"), None) if game.ruleset.has_newspaper else None
        return None if latest == self._read.get(self._reader) else latest

    def put_paper_down(self) -> None:
        if edition := self.unread:
            self._read[self._reader] = edition
        self._timer.start(0)
        self.moved.emit()

    def record(self) -> GameRecord:
        assert self.game is not None
        watched = {self.present: len(self.game.moves)} if self.present else {}
        sitting = self.sitting.but(watched=self.sitting.watched | watched)
        return replace(self.game.record(), sitting=sitting, campaign=self.campaign)

    def start(
        self,
        game: Game | None,
        sitting: Sitting | None = None,
        campaign: Progress | None = None,
        proposing: bool = False,
    ) -> None:
        """With no game, the players stay seated for a test. `proposing` says that a bid has just been made here."""
        if self.game:
            self.leaving.emit()
        self.game = game
        self.campaign = campaign
        self.present = None
        self._undoable = []
        self.sitting = sitting or Sitting(players=self.sitting.players)
        self.viewpoint = None
        self.paused = False
        self._read = {}
        self._begun = None
        self.proposing = proposing
        self.blanked = False
        self._rethink()

    def seat(self, seat: str, level: Level | None) -> None:
        """Give a seat to the computer or, with None, to a human."""
        self.present = self.viewing_seat
        self.sitting = self.sitting.but(players=self.sitting.players | {seat: level or "human"})
        self._undoable = []
        self._rethink()

    def look_through(self, viewpoint: str | None) -> None:
        self.viewpoint = viewpoint
        self.animation.clear()
        self.moved.emit()

    def blank(self, blanked: bool) -> None:
        """Hide the game from whoever has walked in, or show it again."""
        self.blanked = blanked
        self.animation.finish()
        self._timer.start(0)
        self.moved.emit()

    def admit(self, seat: str) -> None:
        """Give the screen to a human, who is first shown what he may see of all that he has missed."""
        assert self.game is not None
        if self.blanked:
            self.blank(False)
            return
        if len(self.humans) == 1:
            self._begun = seat
            self._rethink()
            return
        self.sitting = self.record().sitting
        self.present = seat
        self._undoable = []
        missed_from = self.sitting.watched.get(seat, 0)
        events = self.game.moves[missed_from - 1].events if 0 < missed_from <= len(self.game.moves) else 0
        if (
            self.pace
            and self.sitting.replay
            and any("at" in seen.facts or "path" in seen.facts for seen in self._seen(self.game.events[events:]))
        ):
            self.replay(missed_from)
        else:
            self._rethink()

    def answer_bid(self, seat: str) -> None:
        """The opponent takes a seat. If that does not move first, the game goes back to the proposer."""
        assert self.game is not None
        self.sitting = self.sitting.with_sides_chosen(seat, next(id for id in self.game.scenario.seats if id != seat))
        self.present = None if self.awaited == seat else seat
        self.proposing = False
        self._rethink()

    @property
    def can_go_back(self) -> bool:
        """Whether the player at the screen has just ended his turn, and seen nothing since."""
        last = self.game.moves[-1] if self.game and self.game.moves and self.awaited and not self.blanked else None
        return last is not None and last.seat == self.present and last.order.kind == "end_turn"

    def go_back(self) -> None:
        assert self.game is not None
        self.game = self.game.rewound_to(len(self.game.moves) - 1)
        self._rethink()

    def pause(self, paused: bool) -> None:
        self.paused = paused
        self._timer.start(0)
        self.moved.emit()

    def step(self) -> None:
        """Show the next order that does something, and pause."""
        self._stepping = True
        self.replaying = self._earlier is not None
        self.pause(True)

    def step_to_combat(self) -> None:
        """Go on until an order has been fought out, and pause."""
        self._seeking_combat = True
        self.step()

    def replay_opponent(self) -> None:
        """From the start of the last run of orders that were not the viewer's own."""
        assert self.game is not None
        theirs = [move.seat != self.viewing_seat for move in self.game.moves]
        end = next((place for place in reversed(range(len(theirs))) if theirs[place]), 0)
        self.replay(next((place + 1 for place in reversed(range(end)) if not theirs[place]), 0))

    def skip(self) -> None:
        """Cut short whatever is being shown, and hurry on to a human's next decision or the next turn."""
        self.animation.finish()
        if self.replaying:
            self._earlier = None
            self.replaying = False
        else:
            self._skipping = not self.human_to_act
        self.pause(False)

    def give(self, orders: Iterable[Order]) -> None:
        """A human's orders, as one step for undo. Shots are shown before any hand-over. Raises `IllegalOrder`."""
        game = self.game
        assert game is not None
        self.present, mark, before = (
            self.present or self.viewing_seat,
            len(game.moves),
            game.view(self.viewing_seat).counters(),
        )
        go = game.decision, len(game.checkpoints)
        events = [event for order in orders for event in game.apply(order)]
        earlier = self._undoable if self.is_test or not game.ruleset.style.formal else []
        self._undoable = [*earlier, mark] if go == (game.decision, len(game.checkpoints)) else []
        self.paused = False
        self._rethink(quietly=True)
        self._lingering = bool(self.pace and self.awaited) and any("kills" in event.facts for event in events)
        showing = 0 if self.awaited else self._show(game, before, events, self.pace)
        self._timer.start(showing + _LINGER * self.pace * self._lingering)
        self.moved.emit()

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable and self.sitting.undo and self.human_to_act)

    def undo(self) -> None:
        """Raises `IllegalOrder`."""
        assert self.game is not None
        if reason := undo_refusal(self.game, self._undoable[-1], strict=not self.is_test):
            raise IllegalOrder(reason)
        self.game = self.game.rewound_to(self._undoable.pop())
        self._rethink()

    def scrub(self, moves: int) -> None:
        """Show the game as it was after some moves. It waits meanwhile."""
        assert self.game is not None
        self._earlier = self.game.rewound_to(moves) if moves < len(self.game.moves) else None
        self.replaying = False
        self.reason = ""
        self.animation.clear()
        self._timer.start(0)
        self.moved.emit()

    def replay(self, moves: int) -> None:
        self.scrub(moves)
        self.replaying = self._earlier is not None
        self.pause(False)

    def play_on_from_here(self) -> None:
        """In a test game, forget all that came after the moment on show."""
        self.game = self.shown
        self._undoable = []
        self.paused = False
        self._rethink()

    def shut(self) -> None:
        self.start(None)
        self._computer.stop()

    def _fail(self, message: str) -> None:
        self.pause(True)
        self.failed.emit(message)

    def _rethink(self, quietly: bool = False) -> None:
        self._earlier = None
        self.reason = ""
        self.replaying = self._stepping = self._skipping = self._lingering = self._seeking_combat = False
        self._computer.forget()
        self.animation.clear()
        self._timer.start(0)
        if not quietly:
            self.moved.emit()

    def _seen(self, events: Iterable[Event]) -> list[Event]:
        viewing_seat = self.viewing_seat
        return [seen for event in events if (seen := event.seen_by(viewing_seat))]

    def _show(self, game: Game, before: list[Counter], events: list[Event], pace: int) -> int:
        """Animate some events, and return how long that takes."""
        return self.animation.play(
            game.scenario, before, game.view(self.viewing_seat).counters() if pace else [], self._seen(events), pace
        )

    def _next_order(self) -> Order | None:
        """The one that was given, in a replay, or else the computer's."""
        game = self.game
        earlier = self._earlier
        if game and earlier and len(earlier.moves) < game.faithful_from:
            following = min(
                checkpoint.moves for checkpoint in game.checkpoints if checkpoint.moves > len(earlier.moves)
            )
            self._earlier = game.rewound_to(following) if following < len(game.moves) else None
            return None
        if game and earlier:
            return game.moves[len(earlier.moves)].order
        return self._computer.orders.popleft() if self._computer.orders else None

    def _advance(self) -> None:
        game = self.game
        deadline = time.monotonic() + _FRAME_SECONDS
        delay = None
        if (
            self._lingering
            or self.unread
            or (game and game.ruleset.style.formal and self.animation.beats and not self.paused)
        ):
            self._lingering = False
            self.animation.finish()
            self.moved.emit()
        if (
            game is None
            or self.unread
            or self.awaited
            or (self.paused and not self._stepping)
            or (self._earlier and not self.replaying)
        ):
            return
        while delay is None and time.monotonic() < deadline and (shown := self.shown) and shown.decision:
            seat = shown.decision.seat
            viewing_seat = self.viewing_seat
            pace = self.pace * (not self._skipping)
            turns = len(shown.checkpoints)
            if (order := self._next_order()) is None:
                delay = 3 * self.pace if self.replaying else None
                break
            before = shown.view(viewing_seat).counters() if pace else []
            events = shown.apply(order)
            self._skipping &= len(shown.checkpoints) == turns or bool(self.humans)
            if self._seen(events) and (pace or self._stepping):
                self._seeking_combat &= not any("kills" in event.facts for event in self._seen(events))
                self.reason = order.reason if viewing_seat in (None, seat) else ""
                self._stepping = self._seeking_combat
                delay = self._show(shown, before, events, pace)
            if self.unread:
                delay = delay or 0
            if self._earlier and len(shown.moves) == len(game.moves):
                self._earlier = None
                break
        was_replaying = self.replaying
        self.replaying = self.replaying and self._earlier is not None
        if delay is not None or was_replaying or self._computer.orders:
            self._timer.start(delay or 0)
        elif game.decision and (levels := self._levels()).get(game.decision.seat):
            self._computer.ask(game, levels)
        else:
            self._skipping = False
        self.moved.emit()

    def _levels(self) -> dict[str, Level]:
        seats = self.game.scenario.seats if self.game else ()
        return {seat: level for seat in seats if (level := self.sitting.level(seat))}
