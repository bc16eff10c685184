"""A skirmish as its triggers see it."""

from collections.abc import Collection

from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.rules.skirmish.state.game_state import SkirmishState


class SkirmishTriggerHost(StandardTriggerHost[SkirmishState]):
    def holds(self, side: str, cells: Collection[int]) -> bool:
        """It has a unit there, and the enemy has none."""
        return {vehicle.side for cell, vehicle in self.state.occupants.items() if cell in cells} == {side}

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return side == self.state.side and not self.state.entered.isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        return self.state.firepower(side, "lost") / self.state.firepower(side)

    def end_game(self, winner: str | None) -> None:
        """If the trigger names no winner, the side that leads on points wins."""
        scores = self.state.scores()
        leaders = [side for side, points in scores.items() if points == max(scores.values())]
        if not winner and len(leaders) == 1:
            winner = leaders[0]
        self.state.end("A trigger has ended the war.", winner)
