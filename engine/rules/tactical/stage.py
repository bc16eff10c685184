"""A tactical game as its triggers see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.settings import Environment


class TacticalStage(StandardTriggerHost[Battle]):
    def holds(self, side: str, cells: Collection[int]) -> bool:
        """It has a unit or an objective there, and the enemy has neither."""
        battle = self.state
        present = {troop.side for troop in battle.troops.values() if troop.cell in cells}
        held = {battle.holders[id] for id, (cell, _) in battle.objectives.items() if cell in cells} - {None}
        return present | held == {battle.sides.index(side)}

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return any(cell in cells for cell in self.state.entered[self.state.sides.index(side)])

    def share_lost(self, side: str) -> float:
        number = self.state.sides.index(side)
        return self.state.lost[number] / self.state.totals[number]

    def affect_units(self, effect: Effect) -> Iterator[Event]:
        battle = self.state
        if effect.release:
            self._release(effect.release.formation)
        elif effect.withdraw:
            yield from self._withdraw(effect.withdraw.formation)
        elif effect.weather:
            battle.weather = Environment.model_validate(battle.weather.model_dump() | effect.weather.to)
            for troop in battle.troops.values():
                battle.look(troop)
            yield battle.public("weather", battle.field.environment.model_dump(mode="json"))

    def _release(self, id: str) -> None:
        """A reinforcement arrives as soon as it can."""
        battle = self.state
        for formation in battle.scenario.formations_under(id):
            if formation.id in battle.due:
                battle.due[formation.id] = battle.turn

    def _withdraw(self, id: str) -> Iterator[Event]:
        """Its units leave at once, and count neither as losses nor as exits."""
        battle = self.state
        leaving = {formation.id for formation in battle.scenario.formations_under(id)}
        battle.departed |= {one.id: [one.pieces, one.carriers] for one in battle.reserve if one.formation in leaving}
        battle.reserve = [troop for troop in battle.reserve if troop.formation not in leaving]
        for troop in [troop for troop in battle.troops.values() if troop.formation in leaving]:
            battle.depart(troop)
            yield battle.local("withdraw", {}, troop)
