"""The units, aircraft and supplies that go on to the next battle of a campaign."""

from engine.model.records import Formation, Unit
from engine.play.dice import Dice
from engine.play.referee import Stock
from engine.rules.theater.schema.equipment import MOST_EXPERIENCE, Holding, SubUnit
from engine.rules.theater.state.game_state import TheaterState
from engine.rules.theater.state.units import Division, SubUnitState


def _refit(design: SubUnit, sub_unit: SubUnitState, chance: float, dice: Dice) -> SubUnit:
    """A sub-unit with what it has left, and a chance to replace each item lost. It is as ready as it began."""
    equipment = []
    for holding, left in zip(design.equipment, sub_unit.counts, strict=True):
        count = left + dice.hits(holding.count - left, chance)
        if count:
            equipment.append(Holding(type=holding.type, count=count))
    return design.model_copy(update={"equipment": tuple(equipment)})


def _veteran(state: TheaterState, division: Division, dice: Dice) -> Unit | None:
    """A unit as it goes on, or None if nothing is left. One that is raised again has no experience and no leader."""
    rules = state.settings.carry_over
    unit = state.scenario.units[division.id]
    if division.exact_value == division.full_value:
        return unit
    sub_units = []
    for design, sub_unit in zip(division.kind.sub_units, division.sub_units, strict=True):
        refitted = _refit(design, sub_unit, rules.replacement / 100, dice)
        if refitted.equipment:
            sub_units.append(refitted.model_dump(mode="json"))
    if not sub_units:
        return None
    if division.status == "lost":
        return unit.but(leader=None).with_data(sub_units=sub_units, experience=0)
    experience = division.kind.experience
    if dice.chance(rules.seasoning / 100):
        experience = min(experience + 1, MOST_EXPERIENCE)
    return unit.with_data(sub_units=sub_units, experience=experience)


def veterans(state: TheaterState, dice: Dice) -> tuple[list[Formation], list[Unit]]:
    """Both sides' formations and units. A neutral's stay in their country, even if it has joined the war."""
    scenario = state.scenario
    formations = [formation for formation in scenario.formations.values() if scenario.side_of(formation)]
    units = []
    for division in state.divisions.values():
        if scenario.countries[division.country].side and (unit := _veteran(state, division, dice)):
            units.append(unit)
    return formations, units


def stocks(state: TheaterState) -> list[Stock]:
    """What is left of each side's stockpile, special forces and missiles, and of each type of its aircraft."""
    now = state.now
    left = []
    for side, id in enumerate(state.sides):
        for field, figures in ("stockpile", now.stockpiles), ("teams", now.teams), ("missiles", now.missiles):
            left.append(Stock(id, "sides", id, field, figures[side]))
        left += [Stock(id, "aircraft", wing.id, "count", wing.count) for wing in state.air_force(side)]
    return left
