"""Runs a skirmish."""

from collections.abc import Iterator

from engine.play.dice import Dice
from engine.play.events import Event
from engine.play.kernel.referee import StandardReferee
from engine.play.orders import Decision, Order
from engine.play.referee import Outcome
from engine.rules.skirmish.ai.player import choose_order
from engine.rules.skirmish.ai.skills import SKILLS
from engine.rules.skirmish.mechanics import capture, decisions, press, turns
from engine.rules.skirmish.mechanics.handlers import HANDLERS
from engine.rules.skirmish.mechanics.trigger_host import SkirmishTriggerHost
from engine.rules.skirmish.schema.orders import ORDERS
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.view.view import SkirmishView


class SkirmishReferee(StandardReferee[SkirmishState]):
    """Takes each country through its turn, and asks the others about their casualties and the yard."""

    orders = ORDERS
    handlers = HANDLERS
    announces_grade = False

    def open_game(self) -> Iterator[Event]:
        return turns.begin(self.state)

    def pending(self) -> Decision:
        return decisions.pending(self.state)

    def after_order(self, order: Order) -> Iterator[Event]:
        """See whether the war is decided, and fire the triggers. Both wait until a duel's reports are settled."""
        state = self.state
        if state.turn and not state.casualties and not state.ending:
            capture.end_if_decided(state)
            yield from self.trigger_host().fire()
        state.entered.clear()

    def trigger_host(self) -> SkirmishTriggerHost:
        return SkirmishTriggerHost(self.state)

    def before_end(self) -> Iterator[Event]:
        yield press.edition(self.state, self.state.turn)

    def result(self) -> Outcome:
        return capture.outcome(self.state)

    def random_order(self, dice: Dice) -> Order:
        decision = self.pending()
        return choose_order(self.view(decision.seat), decision, SKILLS["random"], dice)

    def view(self, seat: str | None) -> SkirmishView:
        return SkirmishView(self.state, seat)
