"""What is left of the forces for the next scenario of a campaign."""

from engine.model.records import Formation, Unit
from engine.play.dice import Dice
from engine.rules.operational.schema.definitions import Definition
from engine.rules.operational.schema.settings import CarryOver
from engine.rules.operational.state.game_state import OperationalState
from engine.rules.operational.state.units import Regiment


def _seasoned_quality(regiment: Regiment, rules: CarryOver, dice: Dice) -> str:
    """A unit's quality after the battle. A combat unit that has come through it on the map may have improved."""
    quality = regiment.kind.quality
    has_served = regiment.cell >= 0 and regiment.status != "lost" and regiment.kind.role == "combat"
    if has_served and quality == "substandard" and dice.chance(rules.to_standard / 100):
        return "standard"
    if has_served and quality == "standard" and dice.chance(rules.to_elite / 100):
        return "elite"
    return quality


def _steps_replaced(regiment: Regiment, rules: CarryOver, dice: Dice) -> int:
    """How many steps a unit gets back. Those that it lacked before the battle are no losses of this one."""
    chance = rules.replacement / 100
    lacked_before = len(regiment.setup.defence) - regiment.setup.starting_steps
    lost = regiment.full_steps - regiment.steps - lacked_before
    replaced = [dice.chance(chance) for _ in range(lost)]
    # A destroyed unit needs its first step, as a cadre, to get any.
    if regiment.status == "lost" and not (rules.rebuild and replaced and replaced[0]):
        return 0
    return sum(replaced)


def _veteran(unit: Unit, regiment: Regiment, steps: int, quality: str) -> Unit:
    """A unit's record as it goes on, as whatever type it has turned into."""
    if regiment.evolved:
        new_type = regiment.kind.model_dump(mode="json", include=set(Definition.model_fields))
        unit = unit.with_data(**new_type, evolution=None, later_evolutions=[])
    if regiment.status == "lost":
        unit = unit.but(leader=None)
    return unit.with_data(steps=None if steps == regiment.full_steps else steps, quality=quality)


def veterans(state: OperationalState, dice: Dice) -> tuple[list[Formation], list[Unit]]:
    """Both sides' formations, and their units with their losses, replacements and experience."""
    scenario = state.scenario
    rules = state.settings.carry_over
    # Experience is rolled for first, so that it does not depend on how much is replaced.
    qualities = {id: _seasoned_quality(regiment, rules, dice) for id, regiment in state.regiments.items()}
    units = []
    for id, unit in scenario.units.items():
        if regiment := state.regiments.get(id):
            if steps := regiment.steps + _steps_replaced(regiment, rules, dice):
                units.append(_veteran(unit, regiment, steps, qualities[id]))
        elif scenario.side_of(unit):
            # It has sat this battle out.
            units.append(unit)
    formations = [formation for side in state.sides for formation in scenario.formations_of_side(side)]
    return formations, units
