"""A tactical game as its triggers see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.rules.tactical.schema.settings import Environment
from engine.rules.tactical.state.game_state import TacticalState


class TacticalTriggerHost(StandardTriggerHost[TacticalState]):
    def holds(self, side: str, cells: Collection[int]) -> bool:
        """It has a unit or an objective there, and the enemy has neither."""
        state = self.state
        present = {unit.side for unit in state.units.values() if unit.cell in cells}
        held = {state.holders[id] for id, (cell, _) in state.objectives.items() if cell in cells} - {None}
        return present | held == {state.sides.index(side)}

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return any(cell in cells for cell in self.state.entered[self.state.sides.index(side)])

    def share_lost(self, side: str) -> float:
        number = self.state.sides.index(side)
        return self.state.lost[number] / self.state.totals[number]

    def affect_units(self, effect: Effect) -> Iterator[Event]:
        state = self.state
        if effect.release:
            self._release(effect.release.formation)
        elif effect.withdraw:
            yield from self._withdraw(effect.withdraw.formation)
        elif effect.weather:
            state.weather = Environment.model_validate(state.weather.model_dump() | effect.weather.to)
            for unit in state.units.values():
                state.look(unit)
            yield state.public("weather", state.field.environment.model_dump(mode="json"))

    def _release(self, id: str) -> None:
        """A reinforcement arrives as soon as it can."""
        state = self.state
        for formation in state.scenario.formations_under(id):
            if formation.id in state.due:
                state.due[formation.id] = state.turn

    def _withdraw(self, id: str) -> Iterator[Event]:
        """Its units leave at once, and count neither as losses nor as exits."""
        state = self.state
        leaving = {formation.id for formation in state.scenario.formations_under(id)}
        state.departed |= {one.id: [one.pieces, one.carriers] for one in state.reserve if one.formation in leaving}
        state.reserve = [unit for unit in state.reserve if unit.formation not in leaving]
        for unit in [unit for unit in state.units.values() if unit.formation in leaving]:
            state.depart(unit)
            yield state.local("withdraw", {}, unit)
