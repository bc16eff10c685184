"""A skirmish as its triggers see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.rules.skirmish.war import War


class SkirmishStage:
    def __init__(self, war: War) -> None:
        self._war = war

    @property
    def turn(self) -> int:
        return self._war.day

    @property
    def over(self) -> bool:
        return bool(self._war.ending)

    def holds(self, side: str, cells: Collection[int]) -> bool:
        """It has a unit there, and the enemy has none."""
        return {one.side for cell, one in self._war.occupants.items() if cell in cells} == {side}

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return side == self._war.side and not self._war.entered.isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        return self._war.firepower(side, "lost") / self._war.firepower(side)

    def enact(self, effect: Effect) -> Iterator[Event]:
        war = self._war
        war.standing.obey(effect, war.day)
        if effect.end:
            scores = war.scores()
            leaders = [side for side, points in scores.items() if points == max(scores.values())]
            war.ending, war.victor = (
                "A trigger has ended the war.",
                effect.end.winner or leaders[0] * (len(leaders) == 1),
            )
        yield from ()
