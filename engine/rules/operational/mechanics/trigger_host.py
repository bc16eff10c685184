"""An operational game as its triggers see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.play.triggers import concerned
from engine.rules.operational.mechanics import exposure
from engine.rules.operational.schema.events import UnitFacts
from engine.rules.operational.state.game_state import OperationalState


class OperationalTriggerHost(StandardTriggerHost[OperationalState]):
    """Answers the triggers' conditions, and releases or withdraws the units that their effects name."""

    def holds(self, side: str, cells: Collection[int]) -> bool:
        return self.state.ownership.holds(self.state.sides.index(side), cells)

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return side == self.state.sides[self.state.now.side] and not self.state.entered.isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        number = self.state.sides.index(side)
        return self.state.now.value_lost[number] / max(self.state.starting_values[number], 1)

    def enact(self, effect: Effect) -> Iterator[Event]:
        yield from super().enact(effect)
        # It may have changed a formation's orders, on which the computer's plans depend.
        self.state.changed()

    def affect_units(self, effect: Effect) -> Iterator[Event]:
        state = self.state
        for unit in concerned(state.scenario, effect):
            regiment = state.regiments.get(unit.id)
            if regiment is None:
                continue
            if effect.release and regiment.status == "waiting":
                regiment.arrival_turn = state.turn
            elif effect.withdraw and regiment.status in ("waiting", "active"):
                if regiment.status == "active":
                    yield exposure.unit_event(state, "withdraw", regiment, UnitFacts(unit=regiment.id))
                state.take_off(regiment, withdrawn=True)
