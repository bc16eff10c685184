"""A skirmish as its triggers and goals see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.play.victory.situation import UnitStatus
from engine.rules.skirmish.mechanics import effects
from engine.rules.skirmish.state.game_state import SkirmishState


class SkirmishTriggerHost(StandardTriggerHost[SkirmishState]):
    """Answers the questions of triggers and goals, and passes on what the triggers do."""

    def holds(self, side: str, cells: Collection[int]) -> bool:
        """Whether a side has a unit in a place, and the enemy has none."""
        occupants = self.state.occupants
        return {occupants[cell].side for cell in occupants.keys() & cells} == {side}

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return side == self.state.side and not self.state.entered.isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        return self.state.firepower_lost[side] / self.state.starting_firepower[side]

    def status(self, unit: str) -> UnitStatus:
        vehicle = self.state.vehicles.get(unit)
        if vehicle is None:
            # It is a neutral's, or was never placed.
            return UnitStatus("waiting", -1, 0, 0)
        firepower = self.state.type_of(vehicle).firepower
        if vehicle.status == "lost":
            return UnitStatus("destroyed", -1, 0, firepower)
        if vehicle.status == "active":
            return UnitStatus("active", vehicle.cell, firepower, firepower)
        return UnitStatus("gone" if vehicle.status == "gone" else "waiting", -1, firepower, firepower)

    def holder(self, objective: str) -> str | None:
        return self.state.holders[objective]

    def scores(self) -> list[int]:
        return list(self.state.scores().values())

    def share_seen_lost(self, side: str) -> float:
        return self.share_lost(side)

    def is_spotted(self, unit: str) -> bool:
        return unit not in self.state.concealment.units

    def points_at_stake(self) -> float:
        """Half of a side's firepower, and the objectives."""
        state = self.state
        objectives = sum(objective.value or 0 for objective in state.scenario.objectives.values())
        return max(state.starting_firepower.values()) / 2 + objectives

    def affect_units(self, effect: Effect) -> Iterator[Event]:
        return effects.carry_out(self.state, effect)

    def ground_changed(self, effect: Effect, cells: list[int]) -> Iterator[Event]:
        return effects.clear_closed_ground(self.state, cells)

    def end_game(self, winner: str | None) -> None:
        """End the war. If the trigger names no winner, the goals decide or, with none, the points."""
        scores = self.state.scores()
        leaders = [side for side, points in scores.items() if points == max(scores.values())]
        if not winner and not self.state.scenario.goals and len(leaders) == 1:
            winner = leaders[0]
        self.state.end("A trigger has ended the war.", winner)
