"""An operational game as its triggers see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.triggers import concerned
from engine.rules.operational import exposure
from engine.rules.operational.battle import Battle


class OperationalStage:
    def __init__(self, battle: Battle) -> None:
        self._battle = battle

    @property
    def turn(self) -> int:
        return self._battle.now.turn

    @property
    def over(self) -> bool:
        return bool(self._battle.now.ending)

    def holds(self, side: str, cells: Collection[int]) -> bool:
        """It owns some of the place, and the enemy none."""
        return set(self._battle.owners[list(cells)].tolist()) - {-1} == {self._battle.sides.index(side)}

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return side == self._battle.sides[self._battle.now.side] and not self._battle.entered.isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        battle, number = self._battle, self._battle.sides.index(side)
        return battle.now.lost[number] / max(
            sum(one.raised.points for one in battle.regiments.values() if one.side == number), 1
        )

    def enact(self, effect: Effect) -> Iterator[Event]:
        battle = self._battle
        for one in filter(None, (battle.regiments.get(unit.id) for unit in concerned(battle.scenario, effect))):
            if effect.release and one.state == "waiting":
                one.due = battle.now.turn
            elif effect.withdraw and one.state in ("waiting", "active"):
                yield from [exposure.about(battle, "withdraw", one, {})] * (one.state == "active")
                battle.take_off(one, withdrawn=True)
        battle.standing.obey(effect, battle.now.turn)
        if effect.end:
            battle.now.ending, battle.now.victor = "A trigger has ended the game.", effect.end.winner
