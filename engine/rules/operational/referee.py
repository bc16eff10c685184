"""Runs an operational game."""

from collections.abc import Iterator

from engine.model.records import Formation, Unit
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.referee import StandardReferee
from engine.play.orders import Decision, Option, Order
from engine.play.referee import Outcome
from engine.rules.operational.ai.random_player import random_order
from engine.rules.operational.mechanics import hidden_mines, turns, veterans, victory
from engine.rules.operational.mechanics.handlers import HANDLERS
from engine.rules.operational.mechanics.trigger_host import OperationalTriggerHost
from engine.rules.operational.schema.orders import ORDERS, EndTurn
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.turn_state import NO_AIM
from engine.rules.operational.view.view import OperationalView

_OPTIONS = (
    *(Option(form.kind, form, listed=False) for form in ORDERS if form is not EndTurn),
    Option("End the turn", EndTurn),
)


class OperationalReferee(StandardReferee[OperationalState]):
    """Each seat in turn gives any orders that it likes, until it ends its turn."""

    orders = ORDERS
    handlers = HANDLERS

    def open_game(self) -> Iterator[Event]:
        return turns.begin(self.state)

    def pending(self) -> Decision:
        return Decision(self.state.seat, "turn", "Move, attack and place your assets, in any order.", _OPTIONS)

    def apply(self, order: Order) -> Iterator[Event]:
        # A march's aim lasts only until the next order.
        self.state.now.aim = NO_AIM
        yield from super().apply(order)

    def after_order(self, order: Order) -> Iterator[Event]:
        return self._settle()

    def after_choice(self) -> Iterator[Event]:
        self.state.changed()
        yield from turns.resume(self.state)
        yield from self._settle()

    def _settle(self) -> Iterator[Event]:
        """Find any mines that units stand in, fire the triggers, and end the game if a side has nothing left."""
        yield from hidden_mines.find_under_units(self.state)
        yield from self.trigger_host().fire()
        self.state.entered.clear()
        self.state.end_if_destroyed()

    def trigger_host(self) -> OperationalTriggerHost:
        return OperationalTriggerHost(self.state)

    def result(self) -> Outcome:
        return victory.outcome(self.state)

    def veterans(self, dice: Dice) -> tuple[list[Formation], list[Unit]]:
        return veterans.veterans(self.state, dice)

    def random_order(self, dice: Dice) -> Order:
        return random_order(self.view(self.state.seat).knowledge, dice)

    def view(self, seat: str | None) -> OperationalView:
        return OperationalView(self.state, seat)
