"""A skirmish as its triggers see it."""

from collections.abc import Collection

from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.rules.skirmish.state.game_state import SkirmishState


class SkirmishTriggerHost(StandardTriggerHost[SkirmishState]):
    """Answers the triggers' questions, and ends the war for them."""

    def holds(self, side: str, cells: Collection[int]) -> bool:
        """Whether a side has a unit in a place, and the enemy has none."""
        occupants = self.state.occupants
        return {occupants[cell].side for cell in occupants.keys() & cells} == {side}

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return side == self.state.side and not self.state.entered.isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        return self.state.firepower_lost[side] / self.state.starting_firepower[side]

    def end_game(self, winner: str | None) -> None:
        """End the war. If the trigger names no winner, the side that leads on points wins."""
        scores = self.state.scores()
        leaders = [side for side, points in scores.items() if points == max(scores.values())]
        if not winner and len(leaders) == 1:
            winner = leaders[0]
        self.state.end("A trigger has ended the war.", winner)
