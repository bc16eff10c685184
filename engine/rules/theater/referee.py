"""Runs a theater game."""

from collections.abc import Iterator

from engine.model.records import Formation, Unit
from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.leaving import Leave
from engine.play.kernel.referee import StandardReferee
from engine.play.orders import Decision, Option, Order
from engine.play.referee import Outcome, Stock
from engine.rules.theater.ai.random_player import random_order
from engine.rules.theater.mechanics import politics, turns, veterans, victory
from engine.rules.theater.mechanics.handlers import HANDLERS
from engine.rules.theater.mechanics.trigger_host import TheaterTriggerHost
from engine.rules.theater.schema.orders import (
    ORDERS,
    Allot,
    Deploy,
    Directive,
    EndGame,
    EndTurn,
    Invade,
    Plot,
    Special,
    Travel,
)
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.view.view import TheaterView

_UNLISTED = tuple(
    Option(form.kind, form, listed=False) for form in (Travel, Plot, Deploy, Leave, Directive, Allot, Special)
)
_ENDINGS = (
    Option("End the game", EndGame, warning="The game will end now, and be judged as it stands."),
    Option("End your orders", EndTurn),
)
_KINDS_REMEMBERED = 10


class TheaterReferee(StandardReferee[TheaterState]):
    """Asks each seat in turn for its orders, and resolves the turn once all have ended theirs."""

    orders = ORDERS
    handlers = HANDLERS
    announces_grade = False

    def open_game(self) -> Iterator[Event]:
        yield from turns.begin(self.state)
        self.state.entered = [set(), set()]

    def pending(self) -> Decision:
        state = self.state
        invasions = []
        for country in politics.invadable(state, state.now.side):
            name = state.scenario.countries[country].title
            warning = f"{name} will join the enemy at once."
            invasions.append(Option(f"Invade {name}", Invade, {"country": country}, warning=warning))
        return Decision(state.seat, "orders", "Travel now, and plot your attacks.", (*_UNLISTED, *invasions, *_ENDINGS))

    def apply(self, order: Order) -> Iterator[Event]:
        # The computer tells from these how far it has got with its turn.
        if not isinstance(order, Travel | Plot | Deploy | Leave):
            now = self.state.now
            now.orders_given = [*now.orders_given, order.kind][-_KINDS_REMEMBERED:]
        yield from super().apply(order)

    def after_order(self, order: Order) -> Iterator[Event]:
        yield from self.trigger_host().fire()
        self.state.entered = [set(), set()]
        self.state.end_if_destroyed()

    def trigger_host(self) -> TheaterTriggerHost:
        return TheaterTriggerHost(self.state)

    def result(self) -> Outcome:
        return victory.outcome(self.state)

    def veterans(self, dice: Dice) -> tuple[list[Formation], list[Unit]]:
        return veterans.veterans(self.state, dice)

    def stocks(self) -> list[Stock]:
        return veterans.stocks(self.state)

    def random_order(self, dice: Dice) -> Order:
        return random_order(self.view(self.state.seat).knowledge, dice)

    def view(self, seat: str | None) -> TheaterView:
        return TheaterView(self.state, seat)
