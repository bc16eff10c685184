"""A theater game as its triggers see it."""

from collections.abc import Collection, Iterator

from engine.model.triggers import Effect
from engine.play.events import Event
from engine.play.kernel.trigger_host import StandardTriggerHost
from engine.play.triggers import concerned
from engine.rules.theater.schema.events import UnitFacts
from engine.rules.theater.state.game_state import TheaterState


class TheaterTriggerHost(StandardTriggerHost[TheaterState]):
    """Answers the triggers' questions, and releases and withdraws units for them."""

    def holds(self, side: str, cells: Collection[int]) -> bool:
        return self.state.ownership.holds(self.state.sides.index(side), cells)

    def has_entered(self, side: str, cells: Collection[int]) -> bool:
        return not self.state.entered[self.state.sides.index(side)].isdisjoint(cells)

    def share_lost(self, side: str) -> float:
        number = self.state.sides.index(side)
        return self.state.now.value_lost[number] / max(self.state.starting_values[number], 1)

    def affect_units(self, effect: Effect) -> Iterator[Event]:
        state = self.state
        for unit in concerned(state.scenario, effect):
            division = state.divisions.get(unit.id)
            if division is None:
                continue
            if effect.release and division.status == "waiting":
                division.due = state.turn
            elif effect.withdraw and division.status in ("waiting", "reserve", "active"):
                state.unstack(division)
                division.status = "withdrawn"
                division.plot = ()
                yield state.private("withdraw", UnitFacts(unit=division.id), to=state.audience(division.side))
