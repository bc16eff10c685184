"""A tactical game as its triggers see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.rules.tactical.battle import Battle
from engine.rules.tactical.victory import end


class TacticalStage:
    def __init__(self, battle: Battle) -> None:
        self._battle = battle

    @property
    def turn(self) -> int:
        return self._battle.turn

    @property
    def over(self) -> bool:
        return bool(self._battle.ending)

    def holds(self, side: str, cells: Collection[int]) -> bool:
        """It has a unit or an objective there, and the enemy has neither."""
        battle = self._battle
        present = {troop.side for troop in battle.troops.values() if troop.cell in cells}
        held = {battle.holders[id] for id, (cell, _) in battle.objectives.items() if cell in cells} - {None}
        return present | held == {battle.sides.index(side)}

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return any(cell in cells for cell in self._battle.entered[self._battle.sides.index(side)])

    def share_lost(self, side: str) -> float:
        number = self._battle.sides.index(side)
        return self._battle.lost[number] / self._battle.totals[number]

    def enact(self, effect: Effect) -> Iterator[Event]:
        battle = self._battle
        if effect.release:
            self._release(effect.release.formation)
        elif effect.withdraw:
            yield from self._withdraw(effect.withdraw.formation)
        elif effect.orders:
            battle.standing.change(effect.orders)
        elif effect.weather:
            battle.set_weather(battle.field.environment.model_dump() | effect.weather.to)
            for troop in battle.troops.values():
                battle.look(troop)
            yield battle.event("weather", battle.field.environment.model_dump(mode="json"))
        elif effect.end:
            battle.victor = effect.end.winner
            yield from end(battle, "A trigger has ended the game.")

    def _release(self, id: str) -> None:
        """A reinforcement arrives as soon as it can, and a formation that is being held is free to move."""
        battle = self._battle
        for formation in battle.scenario.formations_under(id):
            if formation.id in battle.due:
                battle.due[formation.id] = battle.turn
        battle.standing.release(id, battle.turn)

    def _withdraw(self, id: str) -> Iterator[Event]:
        """Its units leave at once, and count neither as losses nor as exits."""
        battle = self._battle
        leaving = {formation.id for formation in battle.scenario.formations_under(id)}
        battle.departed |= {one.id: [one.pieces, one.carriers] for one in battle.reserve if one.formation in leaving}
        battle.reserve = [troop for troop in battle.reserve if troop.formation not in leaving]
        for troop in [troop for troop in battle.troops.values() if troop.formation in leaving]:
            battle.depart(troop)
            yield battle.local("withdraw", {}, troop)
