"""The forces that go on to the next battle of a campaign."""

from engine.model.records import Formation, Unit
from engine.play.dice import Dice
from engine.rules.skirmish.schema.settings import MOST_EXPERIENCE
from engine.rules.skirmish.state.game_state import SkirmishState
from engine.rules.skirmish.state.vehicles import NOWHERE


def veterans(state: SkirmishState, dice: Dice) -> tuple[list[Formation], list[Unit]]:
    """Both sides' formations and units as they would start the next battle.

    Every repair is finished, a survivor may gain experience, and a lost unit may be replaced by one with a new crew.
    """
    rules = state.settings.carry_over
    units = []
    for id, unit in state.scenario.units.items():
        vehicle = state.vehicles.get(id)
        # One roll for each unit, so that the rate of replacement does not change who gains experience.
        roll = dice.roll(100)
        if vehicle is None or vehicle.cell == NOWHERE:
            units.append(unit)
        elif vehicle.status == "lost":
            if roll <= rules.replacement:
                units.append(unit.but(leader=None).with_data(experience=0))
        elif roll <= rules.promotion:
            units.append(unit.with_data(experience=min(vehicle.experience + 1, MOST_EXPERIENCE)))
        else:
            units.append(unit)
    return list(state.scenario.formations.values()), units
