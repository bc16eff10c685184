"""A running tactical game."""

from collections.abc import Iterable, Iterator

from engine.model.records import Formation, Unit
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.referee import StandardReferee
from engine.play.orders import Decision, Order
from engine.play.referee import Outcome
from engine.rules.tactical.ai.player import choose_order
from engine.rules.tactical.ai.skills import SKILLS
from engine.rules.tactical.mechanics import turns
from engine.rules.tactical.mechanics.decisions import pending
from engine.rules.tactical.mechanics.handlers import HANDLERS, Acting
from engine.rules.tactical.mechanics.refusals import refusal
from engine.rules.tactical.mechanics.trigger_host import TacticalTriggerHost
from engine.rules.tactical.mechanics.veterans import veterans
from engine.rules.tactical.mechanics.victory import concede, outcome
from engine.rules.tactical.schema.orders import ORDERS, Rest, UnitOrder
from engine.rules.tactical.state.game_state import TacticalState
from engine.rules.tactical.view.view import TacticalView

_UNIT_ORDERS = frozenset(form for form in ORDERS if issubclass(form, UnitOrder))
"""Looking a type up here is several times quicker than `isinstance` on a pydantic model."""


class TacticalReferee(StandardReferee[TacticalState]):
    """Runs a game. It keeps each seat's view, and the routes planned on it, until an order changes something."""

    orders = ORDERS
    handlers = HANDLERS

    def __init__(self, state: TacticalState) -> None:
        super().__init__(state)
        self._views: dict[str | None, TacticalView] = {}
        self._decision: Decision | None = None
        self._acting: Acting | None = None

    def open_game(self) -> Iterator[Event]:
        return turns.open_game(self.state)

    def pending(self) -> Decision:
        # An order to a unit never changes it, and it is asked for after every order.
        if self._decision is None:
            self._decision = pending(self.state)
        return self._decision

    def handled(self) -> Acting:
        if self._acting is None:
            self._acting = Acting(self.state, self.view(self.pending().seat).planner)
        return self._acting

    def refusal(self, order: Order) -> str | None:
        # Every handler's refusal comes to this, and it is asked of every order.
        return refusal(self.handled().planner, order)

    def apply(self, order: Order) -> Iterator[Event]:
        # Nothing follows from resting, which is half of all orders, and the views still hold.
        if type(order) is Rest:
            self.handlers[Rest].apply(self.handled(), order)
            return iter(())
        return super().apply(order)

    def after_order(self, order: Order) -> Iterable[Event]:
        self._drop_views()
        if type(order) in _UNIT_ORDERS:
            return turns.check_triggers_and_end(self.state) if self.state.turn else ()
        self._decision = None
        return turns.run_to_decision(self.state)

    def trigger_host(self) -> TacticalTriggerHost:
        return TacticalTriggerHost(self.state)

    def after_choice(self) -> Iterable[Event]:
        self._drop_views()
        self._decision = None
        return [*turns.check_triggers_and_end(self.state), *turns.run_to_decision(self.state)]

    def _drop_views(self) -> None:
        self._acting = None
        self._views.clear()

    def end_early(self, cause: str, winner: str | None) -> Iterator[Event]:
        concede(self.state, winner)
        self._drop_views()
        return super().end_early(cause, winner)

    def result(self) -> Outcome:
        return outcome(self.state)

    def veterans(self, dice: Dice) -> tuple[list[Formation], list[Unit]]:
        return veterans(self.state, dice)

    def random_order(self, dice: Dice) -> Order:
        decision = self.pending()
        return choose_order(self.view(decision.seat), decision, SKILLS["random"], dice)

    def view(self, seat: str | None) -> TacticalView:
        if seat not in self._views:
            self._views[seat] = TacticalView(self.state, seat)
        return self._views[seat]
