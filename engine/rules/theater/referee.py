"""Runs a theater game."""

from collections.abc import Iterator

from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.referee import StandardReferee
from engine.play.orders import Decision, Option, Order
from engine.play.referee import Outcome
from engine.rules.theater import politics, turns
from engine.rules.theater.computer.player import choose_order
from engine.rules.theater.computer.skills import SKILLS
from engine.rules.theater.handlers import HANDLERS
from engine.rules.theater.orders import (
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
from engine.rules.theater.stage import TheaterStage
from engine.rules.theater.view import TheaterView
from engine.rules.theater.war import War

_UNLISTED = tuple(Option(form.kind, form, listed=False) for form in (Travel, Plot, Deploy, Directive, Allot, Special))
_ENDINGS = (
    Option("End the game", EndGame, warning="The game will end now, with the victory level as it stands."),
    Option("End your orders", EndTurn),
)
_KINDS_REMEMBERED = 10


class TheaterReferee(StandardReferee[War]):
    orders = ORDERS
    handlers = HANDLERS
    announces_grade = False

    def open_game(self) -> Iterator[Event]:
        yield from turns.begin(self.state)
        self.state.entered = [set(), set()]

    def pending(self) -> Decision:
        war = self.state
        neutrals = {id: war.scenario.countries[id].title for id in politics.invadable(war, war.now.side)}
        invasions = [
            Option(f"Invade {name}", Invade, {"country": id}, warning=f"{name} will join the enemy at once.")
            for id, name in neutrals.items()
        ]
        return Decision(war.seat, "orders", "Travel now, and plot your attacks.", (*_UNLISTED, *invasions, *_ENDINGS))

    def apply(self, order: Order) -> Iterator[Event]:
        # The computer tells from these how far it has got with its turn.
        if not isinstance(order, Travel | Plot | Deploy):
            now = self.state.now
            now.given = [*now.given, order.kind][-_KINDS_REMEMBERED:]
        yield from super().apply(order)

    def after_order(self, order: Order) -> Iterator[Event]:
        yield from TheaterStage(self.state).fire()
        self.state.entered = [set(), set()]
        self.state.end_if_destroyed()

    def result(self) -> Outcome:
        return politics.outcome(self.state)

    def random_order(self, dice: Dice) -> Order:
        return choose_order(self.state, SKILLS["random"], dice)

    def view(self, seat: str | None) -> TheaterView:
        return TheaterView(self.state, seat)
