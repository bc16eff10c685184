"""The computer's answer to any decision."""

from collections.abc import Collection

from engine.grid.hexes import Hex
from engine.play.commander.plan import Plan
from engine.play.dice import Dice
from engine.play.orders import Decision, Order
from engine.rules.skirmish.ai.division import Division
from engine.rules.skirmish.ai.duties import duty
from engine.rules.skirmish.ai.headquarters import gate_stakes, perils
from engine.rules.skirmish.ai.opposition import Opposition
from engine.rules.skirmish.ai.random_player import random_order
from engine.rules.skirmish.ai.skills import Skill, for_divisions
from engine.rules.skirmish.mechanics.knowledge import SkirmishKnowledge
from engine.rules.skirmish.schema.orders import Announce, AnnounceAll, EndTurn, Fire, Move, Return
from engine.rules.skirmish.state.vehicles import Vehicle
from engine.rules.skirmish.view.view import SkirmishView


def _return_order(knowledge: SkirmishKnowledge, skill: Skill, exits: tuple[Hex, ...]) -> Order:
    """Bring a unit out at a threatened gate, or else as near as may be to the enemy's headquarters."""
    cells = [knowledge.grid.cell(at) for at in exits]
    stakes = gate_stakes(perils(knowledge, skill, Opposition(knowledge, cells)))
    routes = [knowledge.ground.any_unit.moves_to(cell) for cell in knowledge.enemy_headquarters.values()]
    best = max(cells, key=lambda cell: (stakes.get(cell, 0), -min(route.from_cell(cell) for route in routes)))
    return Return(to=knowledge.grid.hex(best), reason="It is needed at the front, or else at the gate.")


def _in_the_open(knowledge: SkirmishKnowledge, division: str) -> list[Vehicle]:
    """A division's units in the field. One that has entered a headquarters stays there, and risks no duel."""
    return [vehicle for vehicle in knowledge.units_of(division) if vehicle.cell not in knowledge.installation_at]


def _next_move(knowledge: SkirmishKnowledge, skill: Skill, plan: Plan | None) -> Move | None:
    """Divisions move one after another. Starting from the last that has moved spares asking the earlier ones again."""
    divisions = knowledge.divisions_in_turn
    moves = [knowledge.moves_of(division) for division in divisions]
    latest = max((place for place, (left, granted) in enumerate(moves) if left < granted), default=0)
    for place in *range(latest, len(divisions)), *range(latest):
        units = _in_the_open(knowledge, divisions[place]) if moves[place].left else []
        if units and (move := Division(knowledge, skill, plan, units).next_move()):
            return move
    return None


def _shots(
    knowledge: SkirmishKnowledge, skill: Skill, plan: Plan | None, division: str, firers: Collection[str]
) -> list[Fire]:
    units = _in_the_open(knowledge, division)
    return Division(knowledge, skill, plan, units).shots(firers) if units else []


def _end_of_movement(knowledge: SkirmishKnowledge, skill: Skill, plan: Plan | None) -> Order:
    """Announce fire. Several divisions name only the units that mean to, or each would be asked again at every shot."""
    able = [vehicle for vehicle in knowledge.commanded_units if knowledge.can_fire(vehicle)]
    if able and len(knowledge.divisions_in_turn) == 1:
        # An announced unit may hold its fire, so it can wait to see how the first duels go.
        return AnnounceAll()
    firers = {vehicle.id for vehicle in able}
    announced = [vehicle.id for vehicle in able if knowledge.can_capture(vehicle)]
    for division in dict.fromkeys(vehicle.division for vehicle in able):
        announced += [shot.unit for shot in _shots(knowledge, skill, plan, division, firers)]
    if not announced:
        return EndTurn()
    return Announce(units=tuple(announced), reason="They have something worth firing on.")


def _fire_order(knowledge: SkirmishKnowledge, skill: Skill, plan: Plan | None, decision: Decision) -> Order:
    firers = set(decision.options[0].choices["unit"])
    for division in dict.fromkeys(vehicle.division for vehicle in knowledge.announced_units if vehicle.id in firers):
        if shots := _shots(knowledge, skill, plan, division, firers):
            return shots[0]
    return EndTurn()


def choose_order(view: SkirmishView, decision: Decision, skill: Skill, dice: Dice) -> Order:
    """The next order of the deciding seat, at any level."""
    knowledge = view.knowledge
    if order := duty(knowledge, decision, None if skill.plays_at_random else view.plan):
        return order
    if skill.plays_at_random:
        return random_order(knowledge, decision, dice)
    if decision.kind in ("repair", "rebuild"):
        # The first option gives the unit up, and any other saves it.
        option = decision.options[-1]
        return option.form(**option.given, reason="A unit is always worth saving.")
    if decision.kind == "return":
        return _return_order(knowledge, skill, decision.hexes)
    skill = for_divisions(skill, len(knowledge.divisions_in_turn))
    if decision.kind == "move":
        return _next_move(knowledge, skill, view.plan) or _end_of_movement(knowledge, skill, view.plan)
    return _fire_order(knowledge, skill, view.plan, decision)
