"""An operational game as its triggers see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.play.triggers import concerned
from engine.rules.operational.mechanics import exposure
from engine.rules.operational.state.game_state import OperationalState


class OperationalTriggerHost(StandardTriggerHost[OperationalState]):
    def holds(self, side: str, cells: Collection[int]) -> bool:
        return self.state.ownership.holds(self.state.sides.index(side), cells)

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return side == self.state.sides[self.state.now.side] and not self.state.entered.isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        number = self.state.sides.index(side)
        raised = sum(regiment.raised.points for regiment in self.state.regiments.values() if regiment.side == number)
        return self.state.now.lost[number] / max(raised, 1)

    def affect_units(self, effect: Effect) -> Iterator[Event]:
        state = self.state
        for unit in concerned(state.scenario, effect):
            regiment = state.regiments.get(unit.id)
            if regiment is None:
                continue
            if effect.release and regiment.state == "waiting":
                regiment.due = state.turn
            elif effect.withdraw and regiment.state in ("waiting", "active"):
                if regiment.state == "active":
                    yield exposure.about(state, "withdraw", regiment, {})
                state.take_off(regiment, withdrawn=True)
