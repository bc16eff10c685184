"""A referee that is made of a state and a table of order handlers."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, Generic, NamedTuple

from engine.model.board import Board
from engine.model.fields import Data
from engine.play.chronicle import Chronicle
from engine.play.events import Event
from engine.play.kernel import verdict
from engine.play.kernel.state import State
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.play.orders import END_TURN, Decision, Order
from engine.play.referee import Outcome, Referee
from engine.play.victory.reports import VictoryReport
from engine.play.victory.situation import share_lost


def never_refused(state: object, order: Order) -> None:
    """The refusal for an order that is legal whenever the decision offers it."""


class Handler(NamedTuple):
    """What the rules do with one kind of order. Both functions are given the state and the order."""

    refusal: Callable[[Any, Any], str | None]
    """Why it may not be given, judged only on what the deciding seat knows. It changes nothing."""
    apply: Callable[[Any, Any], Iterable[Event] | None]
    """Carries it out, and yields its events if it has any."""


class StandardReferee(Referee, Generic[State]):
    """A subclass gives `orders`, `handlers`, the abstract methods, and any referee's `view` and `random_order`."""

    ends_early = True
    orders: ClassVar[tuple[type[Order], ...]]
    """The same as its ruleset's."""
    handlers: ClassVar[Mapping[type[Order], Handler]]
    announces_grade: ClassVar[bool] = True
    """Whether the event `end` says how great the victory was."""

    def __init_subclass__(cls) -> None:
        """Fail as the ruleset is loaded, rather than in mid-game, if an order has been forgotten."""
        super().__init_subclass__()
        unmatched = set(cls.orders).symmetric_difference(cls.handlers)
        if unmatched:
            kinds = ", ".join(sorted(form.kind for form in unmatched))
            raise TypeError(f"The orders and handlers of {cls.__name__} differ in: {kinds}.")

    def __init__(self, state: State) -> None:
        self.state = state
        self._outcome: Outcome | None = None

    @abstractmethod
    def open_game(self) -> Iterable[Event]:
        """Run up to the first decision."""

    @abstractmethod
    def pending(self) -> Decision:
        """What a game that is not over is waiting for."""

    @abstractmethod
    def result(self) -> Outcome:
        """The outcome of a game that is over, leaving aside any goals. `GameState.outcome` fills in its tables."""

    def trigger_host(self) -> StandardTriggerHost[State] | None:
        """The game as its scenario's triggers and goals see it. Rules with none can have neither."""
        return None

    def after_choice(self) -> Iterable[Event]:
        """Whatever follows the answer to one of the scenario's questions, whose effects may have changed much."""
        self.state.end_if_destroyed()
        return ()

    def after_order(self, order: Order) -> Iterable[Event]:
        """Whatever follows every order, such as firing the triggers."""
        return ()

    def before_end(self) -> Iterable[Event]:
        """Whatever comes just before the end is announced."""
        return ()

    def handled(self) -> object:
        """What the handlers are given as their first argument."""
        return self.state

    @property
    def chronicle(self) -> Chronicle:
        return self.state.chronicle

    def begin(self) -> Iterator[Event]:
        yield from self.open_game()
        if self.state.ending:
            yield from self._announce_end()

    def snapshot(self) -> Data:
        return self.state.snapshot()

    def restore(self, snapshot: Data) -> None:
        self.state.restore(snapshot)

    def decision(self) -> Decision | None:
        return None if self.state.ending else self.pending()

    def refusal(self, order: Order) -> str | None:
        return self.handlers[type(order)].refusal(self.handled(), order)

    def apply(self, order: Order) -> Iterator[Event]:
        state = self.state
        events = list(self.handlers[type(order)].apply(self.handled(), order) or ())
        events += self.after_order(order)
        if state.scenario.goals:
            self._note_kills(events)
        if state.special.fixed.still and order.kind == END_TURN and not state.ending:
            events += self._host().free_formations()
        if state.ending:
            events += self._announce_end()
        return iter(events)

    def _note_kills(self, events: list[Event]) -> None:
        """Remember the units that their enemy has seen destroyed, since his goals may name them."""
        state = self.state
        for event in events:
            if event.kind == "destroyed":
                unit = state.scenario.units[event.facts["unit"]]
                enemy = state.sides.index(state.scenario.enemy_of(state.scenario.side_of(unit) or ""))
                if any(event.seen_by(seat) for seat in state.side_seats[enemy]):
                    state.special.history.seen_destroyed.append(unit.id)

    def _host(self) -> StandardTriggerHost[State]:
        host = self.trigger_host()
        assert host is not None, "A ruleset whose schema has `goals` needs a trigger host."
        return host

    def choice(self) -> Decision | None:
        state = self.state
        if not state.special.questions or state.ending:
            return None
        question = state.special.questions[0]
        return question.decision(state.scenario, state.side_seats[state.sides.index(question.side)][0])

    def choose(self, option: int) -> Iterator[Event]:
        yield from self._host().answer(option)
        yield from self.after_choice()
        if self.state.ending:
            yield from self._announce_end()

    def advised_option(self) -> int:
        return self._host().advised_option()

    def victory(self, seat: str | None) -> VictoryReport:
        return verdict.report(self._host(), self.view(seat), seat) if self.state.scenario.goals else VictoryReport()

    def share_lost(self, side: str) -> float:
        host = self.trigger_host()
        return share_lost([host.status(unit.id) for unit in self.state.scenario.units_of_side(side)]) if host else 0

    def changed_board(self) -> Board | None:
        return self.state.board if self.state.special.ground.changes else None

    def end_early(self, cause: str, winner: str | None) -> Iterator[Event]:
        self.state.end(cause, winner)
        yield from self._announce_end()

    def has_units(self, side: str) -> bool:
        return self.state.has_units(self.state.sides.index(side))

    @contextmanager
    def without_orders(self) -> Iterator[None]:
        standing = self.state.standing
        self.state.standing = standing.blank
        try:
            yield
        finally:
            self.state.standing = standing

    def outcome(self) -> Outcome | None:
        return self._final_outcome() if self.state.ending else None

    def _final_outcome(self) -> Outcome:
        if self._outcome is None:
            self._outcome = verdict.judged(self._host(), self.result()) if self.state.scenario.goals else self.result()
        return self._outcome

    def _announce_end(self) -> Iterator[Event]:
        yield from self.before_end()
        result = self._final_outcome()
        facts = {"winner": result.winner, "grade": result.grade, "cause": result.cause}
        if not self.announces_grade and not self.state.scenario.goals:
            del facts["grade"]
        yield self.state.public("end", facts)
