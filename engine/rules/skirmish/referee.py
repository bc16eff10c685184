"""Runs a skirmish."""

from collections.abc import Iterator

from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.referee import StandardReferee
from engine.play.orders import Decision, Order
from engine.play.referee import Outcome
from engine.rules.skirmish import capture, decisions, press, turns
from engine.rules.skirmish.computer.aimless import aimless_order
from engine.rules.skirmish.handlers import HANDLERS
from engine.rules.skirmish.orders import (
    ORDERS,
)
from engine.rules.skirmish.stage import SkirmishStage
from engine.rules.skirmish.view import SkirmishView
from engine.rules.skirmish.war import War


class SkirmishReferee(StandardReferee[War]):
    orders = ORDERS
    handlers = HANDLERS
    announces_grade = False

    def open_game(self) -> Iterator[Event]:
        return turns.begin(self.state)

    def pending(self) -> Decision:
        return decisions.pending(self.state)

    def after_order(self, order: Order) -> Iterator[Event]:
        """The war is not decided, and no trigger fires, until a duel's reports are settled."""
        war = self.state
        if war.turn and not war.casualties and not war.ending:
            capture.decide(war)
            yield from SkirmishStage(war).fire()
        war.entered.clear()

    def before_end(self) -> Iterator[Event]:
        yield press.edition(self.state, self.state.turn)

    def result(self) -> Outcome:
        return capture.outcome(self.state)

    def random_order(self, dice: Dice) -> Order:
        decision = self.pending()
        return aimless_order(self.view(decision.seat), decision, dice)

    def view(self, seat: str | None) -> SkirmishView:
        return SkirmishView(self.state, seat)
