"""Runs a skirmish."""

from collections.abc import Iterator
from functools import cached_property

from engine.model.records import Formation, Unit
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
from engine.rules.skirmish.mechanics.veterans import veterans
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

    @cached_property
    def _triggers_watch_units(self) -> bool:
        """Whether any trigger waits for units to be destroyed or to exit, and so must see even the last of them go."""
        triggers = self.state.scenario.triggers.values()
        return any(
            condition.destroyed or condition.exited for trigger in triggers for condition in trigger.conditions()
        )

    def after_order(self, order: Order) -> Iterator[Event]:
        """See whether the war is decided, and fire the triggers. Both wait until a duel's reports are settled."""
        state = self.state
        if state.casualties:
            return
        if state.turn and not state.ending:
            if not self._triggers_watch_units:
                capture.end_if_decided(state)
            if state.scenario.triggers:
                yield from self.trigger_host().fire()
                yield from turns.after_effects(state)
        state.entered.clear()

    def after_choice(self) -> Iterator[Event]:
        """Begin any turn that has waited for the answer. Its reinforcements may set off more triggers."""
        state = self.state
        yield from turns.after_effects(state)
        yield from self.trigger_host().fire()
        yield from turns.after_effects(state)
        state.entered.clear()

    def trigger_host(self) -> SkirmishTriggerHost:
        return SkirmishTriggerHost(self.state)

    def before_end(self) -> Iterator[Event]:
        yield press.edition(self.state, self.state.turn, self._final_outcome().winner)

    def result(self) -> Outcome:
        return capture.outcome(self.state)

    def veterans(self, dice: Dice) -> tuple[list[Formation], list[Unit]]:
        return veterans(self.state, dice)

    def random_order(self, dice: Dice) -> Order:
        decision = self.pending()
        return choose_order(self.view(decision.seat), decision, SKILLS["random"], dice)

    def view(self, seat: str | None) -> SkirmishView:
        return SkirmishView(self.state, seat)
