"""An operational game as its triggers see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.play.triggers import concerned
from engine.rules.operational import exposure
from engine.rules.operational.battle import Battle


class OperationalStage(StandardTriggerHost[Battle]):
    def holds(self, side: str, cells: Collection[int]) -> bool:
        return self.state.ownership.holds(self.state.sides.index(side), cells)

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return side == self.state.sides[self.state.now.side] and not self.state.entered.isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        number = self.state.sides.index(side)
        raised = sum(regiment.raised.points for regiment in self.state.regiments.values() if regiment.side == number)
        return self.state.now.lost[number] / max(raised, 1)

    def affect_units(self, effect: Effect) -> Iterator[Event]:
        battle = self.state
        for unit in concerned(battle.scenario, effect):
            regiment = battle.regiments.get(unit.id)
            if regiment is None:
                continue
            if effect.release and regiment.state == "waiting":
                regiment.due = battle.turn
            elif effect.withdraw and regiment.state in ("waiting", "active"):
                if regiment.state == "active":
                    yield exposure.about(battle, "withdraw", regiment, {})
                battle.take_off(regiment, withdrawn=True)
