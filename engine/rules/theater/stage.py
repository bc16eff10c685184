"""A war as its triggers see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.triggers import concerned
from engine.rules.theater.war import War


class TheaterStage:
    def __init__(self, war: War) -> None:
        self._war = war

    @property
    def turn(self) -> int:
        return self._war.now.turn

    @property
    def over(self) -> bool:
        return bool(self._war.now.ending)

    def holds(self, side: str, cells: Collection[int]) -> bool:
        """It owns some of the place, and the enemy none."""
        return {self._war.sides[owner] for owner in self._war.owners[list(cells)].tolist() if owner >= 0} == {side}

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return not self._war.entered[self._war.sides.index(side)].isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        number = self._war.sides.index(side)
        left = sum(part.value for one in self._war.divisions.values() if one.side == number for part in one.parts)
        return self._war.now.lost[number] / max(left + self._war.now.lost[number], 1)

    def enact(self, effect: Effect) -> Iterator[Event]:
        war = self._war
        for one in (war.divisions.get(unit.id) for unit in concerned(war.scenario, effect)):
            if one and effect.release and one.state == "waiting":
                one.due = war.now.turn
            elif one and effect.withdraw and one.state in ("waiting", "reserve", "active"):
                war.lift(one)
                one.state, one.plot = "withdrawn", ()
                yield war.veiled("withdraw", one.side, {"unit": one.id})
        war.standing.obey(effect, war.now.turn)
        if effect.end:
            war.now.ending, war.now.victor = "A trigger has ended the game.", effect.end.winner
