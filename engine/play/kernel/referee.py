"""A referee that is made of a state and a table of order handlers."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from engine.model.fields import Data
from engine.play.chronicle import Chronicle
from engine.play.events import Event
from engine.play.kernel.state import GameState
from engine.play.orders import Decision, Order
from engine.play.referee import Outcome, Referee

State = TypeVar("State", bound=GameState)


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

    @abstractmethod
    def open_game(self) -> Iterable[Event]:
        """Run up to the first decision."""

    @abstractmethod
    def pending(self) -> Decision:
        """What a game that is not over is waiting for."""

    @abstractmethod
    def result(self) -> Outcome:
        """The outcome of a game that is over. `GameState.outcome` fills in its tables."""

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
        yield from self.handlers[type(order)].apply(self.handled(), order) or ()
        yield from self.after_order(order)
        if self.state.ending:
            yield from self._announce_end()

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
        return self.result() if self.state.ending else None

    def _announce_end(self) -> Iterator[Event]:
        yield from self.before_end()
        result = self.result()
        facts = {"winner": result.winner, "grade": result.grade, "cause": result.cause}
        if not self.announces_grade:
            del facts["grade"]
        yield self.state.public("end", facts)
